// The tables and their columns, for someone about to write a query.
#pragma once

#include "sql/model.h"
#include "sql/output.h"

// A paragraph for each table that has rows, and then the names of the others.
void listing_write_text(struct sql_model *model, const struct terminal *terminal);

// A row for each column. It does not end the output's stream.
void listing_write_rows(struct sql_model *model, struct row_stream *output);
