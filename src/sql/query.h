// Runs a user's SQL. It may be several statements, of which the last alone gives rows. It can
// change no file.
#pragma once

#include <sqlite3.h>

#include "questions/question.h"
#include "sql/model.h"

struct query {
    struct sql_model *model;
    const char *script; // may be NULL
    sqlite3 *connection;
    sqlite3_stmt *statement; // the one that was prepared last
    struct handle *handle;   // which closes those two, on a stop as well
};

// Runs every statement of the script but the last, which is left prepared. Returns NULL on failure.
// It lasts until its handle is closed.
struct query *query_start(struct sql_model *model, const char *script, struct error *error);

// What must be kept as the trace is read.
struct query_needs {
    bool has_arguments, has_frames, has_owners;
};

// Tries the SQL's first statement on tables without rows, so that a mistake is found before a long
// read and not after it.
bool query_rehearse(const char *script, struct query_needs *needs, struct error *error);

// Runs the last statement.
bool query_write_rows(const struct query *query, struct row_stream *output, struct error *error);

// Saves the tables in an empty file, and the rows of any script as the table `result`. The file is
// of no use if this fails, since it keeps no journal.
bool save_tables(const struct query *query, const struct destination *destination,
                 struct error *error);

// Lists the tables: in text with a paragraph for each, and otherwise with a row for each column.
void list_tables(struct sql_model *model, struct row_stream *output);

// These set the error and return false. `place` and `statement` point into the script.
bool complain_at(const char *script, const char *place, const char *cause, struct error *error);
bool complain_of_statement(const struct query *query, const char *statement, struct error *error);
bool complain_of_row(const struct query *query, size_t rows_before, struct error *error);
