// What weft adds to SQLite's functions: arg(span_id, key) and percentile(value, percent).
#pragma once

#include <sqlite3.h>

#include "sql/model.h"

#define ARGUMENT_FUNCTION "arg"

// Returns SQLite's status.
int functions_create(sqlite3 *connection, struct sql_model *model);
