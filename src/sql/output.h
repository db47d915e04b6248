// Where the rows of `sql` and `dump` go: to a file as they come, or into a table for the library.
#pragma once

#include "questions/question.h"
#include "table/row_stream.h"

struct row_output {
    const struct answer *answer;
    struct row_stream stream; // with no file, the rows are kept instead
    ARRAY(struct column) columns;
    ARRAY(struct cell) cells;
    struct arena texts;
};

// With a NULL destination, it keeps the rows.
struct row_output output_create(const struct answer *answer, const struct destination *destination);

// A name that is taken gets a number, as in name:2.
void output_begin(struct row_output *output, const char *const *names, size_t count);

// As row_stream_add.
bool output_add(struct row_output *output, const struct cell *cells, struct text last_json);

// Makes the kept rows the answer's table "rows".
void output_tabulate(const struct row_output *output, struct answer *answer);
