// A command's result, in the format that was asked for.
#pragma once

#include "cli/command.h"
#include "table/row_stream.h"

// Top-level members and rows get a line each.
struct json_writer result_json(const struct job *job);

// Cuts the table to --top rows, and returns how many that left out.
size_t result_limit_rows(const struct job *job, struct table *table);

// A result that is one table, of which the limit left out `omitted_rows`.
void result_write_table(const struct job *job, const char *schema, const struct table *table,
                        size_t omitted_rows);

// For a result of any size. From now on, a pipe that closes ends the result, and not the program.
struct row_stream result_stream(const struct job *job);

// Ends a text with the verdict on the trace, if it has any issue.
void result_write_health(const struct job *job);
