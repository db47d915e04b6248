// Finds the first row that is free at a time. Scanning would be quadratic when everything
// overlaps, so the rows' ends are the leaves of a tree in which each node is its children's
// minimum. A zeroed value has every row free.
#pragma once

#include <stddef.h>
#include <stdint.h>

struct free_rows {
    int64_t *ends_ns; // node 1 is the root, and row n is node `capacity + n`
    size_t capacity;
};

// The first row at or after `row` whose last occupant has ended by the time, which is not negative.
uint32_t free_rows_find(const struct free_rows *rows, uint32_t row, int64_t time_ns);

void free_rows_occupy(struct free_rows *rows, uint32_t row, int64_t until_ns);
void free_rows_free(struct free_rows *rows);
