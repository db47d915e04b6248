// What weft adds to SQLite: the model's tables, and two functions.
#pragma once

#include <sqlite3.h>

#include "sql/model.h"

#define ARGUMENT_FUNCTION "arg"

// The model must outlive the connection. These return SQLite's status.
int functions_create(sqlite3 *connection, struct sql_model *model);
int virtual_tables_create(sqlite3 *connection, struct sql_model *model);

// A text must last as long as the statement does.
void virtual_table_give(sqlite3_context *context, struct cell cell);

// A null cell unless the value is a number.
static inline struct cell cell_of_sql_number(sqlite3_value *value) {
    int type = sqlite3_value_type(value);
    return type == SQLITE_INTEGER ? cell_of_integer(sqlite3_value_int64(value))
           : type == SQLITE_FLOAT ? cell_of_real(sqlite3_value_double(value))
                                  : NULL_CELL;
}
