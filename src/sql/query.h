// Runs a user's SQL. It may be several statements, of which the last alone gives rows. It can
// change no file.
#pragma once

#include <sqlite3.h>

#include "sql/model.h"
#include "sql/output.h"

struct query {
    struct sql_model *model;
    const char *script; // may be NULL
    sqlite3 *connection;
    sqlite3_stmt *statement; // the latest
    struct handle *handle;   // which closes those two, on a stop as well
};

// Runs every statement of the script but the last, which is left prepared. Returns NULL on failure,
// and otherwise its handle should be closed when it is done with.
struct query *query_start(struct sql_model *model, const char *script, struct error *error);

// What must be kept as the trace is read.
struct query_needs {
    bool has_arguments, has_frames;
};

// Tries the SQL's first statement on tables without rows, so that a mistake is found before a long
// read and not after it.
bool query_rehearse(const char *script, struct query_needs *needs, struct error *error);

// Runs the last statement. It does not end the output's stream.
bool query_write_rows(const struct query *query, struct row_stream *output, struct error *error);
