// Runs a user's SQL. It may be several statements, of which the last alone gives rows. It can
// change no file.
#pragma once

#include <sqlite3.h>

#include "base/error.h"
#include "sql/model.h"
#include "table/row_stream.h"

// The model must outlive the connection, which must be closed either way.
bool query_connect(sqlite3 **connection, struct sql_model *model, struct error *error);

// What must be kept as the trace is read.
struct query_needs {
    bool has_arguments, has_frames;
};

// Tries the SQL's first statement on tables without rows, so that a mistake is found before a long
// read and not after it.
bool query_rehearse(const char *script, struct query_needs *needs, struct error *error);

// Runs every statement but the last, which it returns. NULL is a failure.
sqlite3_stmt *query_prepare(sqlite3 *connection, const char *script, struct error *error);

// Does not end the stream.
bool query_write_rows(sqlite3_stmt *statement, const struct trace *trace, struct row_stream *stream,
                      struct error *error);
