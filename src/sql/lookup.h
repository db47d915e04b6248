// Indexes over a table's rows, made when a query first needs them.
#pragma once

#include "sql/model.h"

// Rows by the value of one column. It finds every row that SQL might call equal to a value, in
// order, and perhaps a few more: 7, 7.0 and '7' are all looked for in one place.
struct column_lookup {
    uint32_t *heads, *links; // each is a row plus 1, or 0 at the end of a chain
    uint64_t mask;
    bool is_of_ids;
};

struct column_lookup lookup_create(struct sql_rows *rows, int column);

// These two return NO_INDEX after the last row. A NUL must follow a text.
uint32_t lookup_first(const struct column_lookup *lookup, struct cell value);

static inline uint32_t lookup_next(const struct column_lookup *lookup, uint32_t row) {
    return lookup->links[row] - 1;
}

// Every span, ordered by columns that depend only on its label, and then by id. Only the labels are
// compared, so this costs far less than a sort. Release with memory_free.
uint32_t *lookup_order_spans(struct sql_rows *spans, const int *columns, size_t column_count);
