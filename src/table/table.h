// An analysis's rows as text, JSON or CSV. Columns point into the analysis's own row type, so
// nothing is copied.
#pragma once

#include "table/json_writer.h"
#include "table/terminal.h"

enum column_type {
    COLUMN_TEXT,     // struct text, with no bytes if unknown; gives way when the terminal is narrow
    COLUMN_WORD,     // const char *, or NULL
    COLUMN_SIDE,     // enum side
    COLUMN_FLAG,     // bool
    COLUMN_SHARE,    // double, or NaN
    COLUMN_REAL,     // double, or NaN
    COLUMN_NUMBER,   // int64_t or UNKNOWN, like the rest
    COLUMN_COUNT,    // with its digits grouped
    COLUMN_DURATION, // in nanoseconds
    COLUMN_WIDE_DURATION, // the same, but read as unsigned
    COLUMN_TIME,          // in nanoseconds from the trace's start
    COLUMN_BYTES,
};

struct column {
    const char *key;     // in JSON and CSV; NULL to leave it out of them
    const char *heading; // in text; NULL to leave it out
    enum column_type type;
    size_t offset;
    unsigned dispensability; // a narrow terminal drops the highest first; 0 is never dropped
};

#define COLUMN(row_type, member, key, heading, type, dispensability)                               \
    { key, heading, type, offsetof(row_type, member), dispensability }

#define TABLE_MAX_COLUMNS 48

struct table {
    const struct column *columns;
    size_t column_count;
    const void *rows;
    size_t row_count, row_size;
    // For text only. Any function may be NULL.
    bool omits_unknown_columns;              // those with no known cell
    bool (*is_lower_bound)(const void *row); // marks the row's durations
    bool (*is_work)(const void *row);        // the side of any other row says that it is not
    size_t (*depth_of)(const void *row);     // indents its first text
};

#define TABLE_OF(column_array, row_array)                                                          \
    ((struct table){.columns = (column_array),                                                     \
                    .column_count = COUNT_OF(column_array),                                        \
                    .rows = (row_array).items,                                                     \
                    .row_count = (row_array).count,                                                \
                    .row_size = sizeof *(row_array).items})

static inline const void *table_row(const struct table *table, size_t row) {
    return (const char *)table->rows + row * table->row_size;
}

static inline const void *table_cell(const void *row, const struct column *column) {
    return (const char *)row + column->offset;
}

// Shortens the table to the limit, and returns how many rows that left out.
static inline size_t table_limit(struct table *table, size_t limit) {
    size_t omitted = table->row_count > limit ? table->row_count - limit : 0;
    table->row_count -= omitted;
    return omitted;
}

// The value of a text, word or side column.
struct text table_cell_text(const void *row, const struct column *column);

void table_write_text(const struct table *table, const struct terminal *terminal);

// The same after a blank line, unless it has no rows.
void table_write_apart(const struct table *table, const struct terminal *terminal);

// Says how many rows were left out, if any were.
void table_write_omitted(const struct terminal *terminal, size_t omitted_rows);

// An array of objects.
void table_write_json(const struct table *table, struct json_writer *json, const char *key);

// One row's members, in an object that is open.
void table_write_json_members(const struct table *table, struct json_writer *json, const void *row);

// `is_shown` escapes control characters, for when a terminal is reading.
void table_write_csv(const struct table *table, struct buffer *out, bool is_shown);

// One cell of it.
void table_write_csv_text(struct buffer *out, struct text text, bool is_shown);
