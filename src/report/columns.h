// The contents of a block: named columns, one after another. viewer/src/payload/columns.ts reads
// them. Each says how it is encoded, so a writer only has to supply the values.
#pragma once

#include "base/numbers.h"
#include "table/table.h"

enum encoding {
    ENCODING_INTEGERS,
    ENCODING_DIFFERENCES,
    ENCODING_DOUBLES,
    ENCODING_STRINGS,
};

typedef ARRAY(int64_t) integer_array;

// The page holds numbers as doubles, in which integers up to this size add and subtract exactly.
#define COLUMNS_EXACT_LIMIT ((int64_t)1 << 51)

void columns_write_integers(struct buffer *block, const char *name, const int64_t *values,
                            size_t count);
void columns_write_doubles(struct buffer *block, const char *name, const double *values,
                           size_t count);

// Writes every string in the order of its id, the empty one first.
void columns_write_strings(struct buffer *block, const char *name, const struct strings *strings);

// Integers, flags and events as they are, and texts as indices into a last column, "strings".
void columns_write_table(struct buffer *block, const struct table *table);

// Collects integers a record at a time, to be written a column at a time. It is for values that are
// worked out as they are written, and so have no struct for a `struct column` to point into.
struct records {
    const char *prefix; // of every column's name; may be NULL
    const char *fields; // the columns' names, separated by spaces
    integer_array values;
};

// Takes one value for each field.
#define RECORDS_ADD(records, ...)                                                                  \
    records_add(records, (const int64_t[]){__VA_ARGS__},                                           \
                sizeof((const int64_t[]){__VA_ARGS__}) / sizeof(int64_t))

void records_add(struct records *records, const int64_t *values, size_t count);

// Writes the columns and frees the values.
void records_finish(struct records *records, struct buffer *block);

// Writes a record for each `index` below `count`. The values are expressions of `index`, one for
// each field.
#define RECORDS_WRITE(block, column_prefix, field_names, index, count, ...)                        \
    do {                                                                                           \
        struct records written = {.prefix = (column_prefix), .fields = (field_names)};             \
        for (size_t index = 0; index < (count); index++) {                                         \
            RECORDS_ADD(&written, __VA_ARGS__);                                                    \
        }                                                                                          \
        records_finish(&written, block);                                                           \
    } while (0)

// An index as the page reads it, where -1 refers to nothing.
static inline int64_t index_or_none(uint32_t index) {
    return index == NO_INDEX ? -1 : (int64_t)index;
}

// The page reads -1 as unknown.
static inline int64_t figure_or_none(int64_t figure) {
    return figure == UNKNOWN ? -1 : figure;
}
