// Where the rows of `sql` and `dump` go: to a file as they come, or into a table for the library.
#pragma once

#include "questions/question.h"
#include "table/row_stream.h"

// With a NULL destination, it keeps the rows.
struct row_stream output_create(const struct answer *answer, const struct destination *destination);

// Makes the kept rows the answer's table "rows".
void output_tabulate(const struct row_stream *output, struct answer *answer);
