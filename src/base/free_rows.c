// The tree of row ends that free_rows.h describes.
#include "base/free_rows.h"

#include <string.h>

#include "base/memory.h"
#include "base/numbers.h"

uint32_t free_rows_find(const struct free_rows *rows, uint32_t row, int64_t time_ns) {
    if (row >= rows->capacity) {
        return row;
    }
    // Climb to the first subtree on the right that has a free row, then descend to that row.
    size_t node = rows->capacity + row;
    while (rows->ends_ns[node] > time_ns) {
        while (node % 2 == 1) {
            node /= 2;
        }
        if (node == 0) {
            return (uint32_t)rows->capacity;
        }
        node++;
    }
    while (node < rows->capacity) {
        node = 2 * node + (rows->ends_ns[2 * node] > time_ns);
    }
    return (uint32_t)(node - rows->capacity);
}

static void update_node(int64_t *ends_ns, size_t node) {
    ends_ns[node] = smaller(ends_ns[2 * node], ends_ns[2 * node + 1]);
}

static void grow(struct free_rows *rows) {
    size_t capacity = rows->capacity ? 2 * rows->capacity : 4;
    int64_t *ends_ns = memory_allocate(2 * capacity, sizeof *ends_ns);
    if (rows->capacity) {
        memcpy(ends_ns + capacity, rows->ends_ns + rows->capacity,
               rows->capacity * sizeof *ends_ns);
    }
    for (size_t node = capacity - 1; node > 0; node--) {
        update_node(ends_ns, node);
    }
    memory_free(rows->ends_ns);
    *rows = (struct free_rows){ends_ns, capacity};
}

void free_rows_occupy(struct free_rows *rows, uint32_t row, int64_t until_ns) {
    while (row >= rows->capacity) {
        grow(rows);
    }
    size_t node = rows->capacity + row;
    rows->ends_ns[node] = until_ns;
    for (node /= 2; node > 0; node /= 2) {
        update_node(rows->ends_ns, node);
    }
}

void free_rows_free(struct free_rows *rows) {
    memory_free(rows->ends_ns);
    *rows = (struct free_rows){0};
}
