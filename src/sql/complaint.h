// SQLite's errors as weft's: the place, the cause, and what to do. Each returns false.
#pragma once

#include "sql/query.h"

// `place` and `statement` point into the script.
bool complain_at(const char *script, const char *place, const char *cause, struct error *error);
bool complain_of_statement(const struct query *query, const char *statement, struct error *error);

bool complain_of_row(const struct query *query, size_t rows_before, struct error *error);
