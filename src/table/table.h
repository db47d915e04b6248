// Rows, with their description. A table borrows both.
#pragma once

#include "base/strings.h"
#include "table/column.h"
#include "table/json_writer.h"
#include "table/terminal.h"

// Every question's formats start with these.
enum output_format {
    FORMAT_TEXT,
    FORMAT_JSON,
    FORMAT_CSV,
    FIRST_OWN_FORMAT,
};

struct table {
    const struct column *columns; // its type's, or an edited copy of them
    size_t column_count;
    const void *rows;
    size_t row_count, row_size;
    size_t omitted_rows; // left out by a limit
    // A table inside another has these from its parent, unless it sets its own.
    const struct strings *strings; // for columns of string ids
    const void *context;           // for computed columns
    const uint32_t *event_of_span; // for columns of events; NO_INDEX if a span is not drawn
    // For text only. Any function may be NULL.
    bool is_raw; // a query's cells: numbers are not grouped, and any text may be shortened
    bool omits_unknown_columns;              // leaves out the columns whose cells are all null
    bool (*is_lower_bound)(const void *row); // if so, the row's durations start with ≥
    bool (*is_work)(const void *row);        // if not, its side is shown as "not work"
    size_t (*depth_of)(const void *row);     // how far to indent the row's first text
};

// For an ARRAY of int64_t, double or struct text, which JSON writes as bare values.
extern const struct table_type bare_integer_type, bare_optional_integer_type, bare_real_type,
    bare_text_type;

struct table table_create(const struct table_type *type, const void *rows, size_t row_count);

#define table_of_array(type, array) table_create(&(type), (array).items, (array).count)

static inline const void *table_row(const struct table *table, size_t row) {
    return (const char *)table->rows + row * table->row_size;
}

// How many rows it has, counting those that a limit left out.
static inline size_t table_whole_count(const struct table *table) {
    return table->row_count + table->omitted_rows;
}

// Shortens the table to the limit, and adds the rest to its omitted rows.
struct table table_limited(struct table table, size_t limit);

// The column with that name, or NULL.
const struct column *table_find_column(const struct table *table, const char *name);

// Gives the table a copy of its columns, which lasts as long as the scope, and returns the named
// one. It must exist.
struct column *table_edit_column(struct table *table, const char *name);

// Takes the named column out of such a copy. Its description should say OR_ABSENT.
void table_drop_column(struct table *table, const char *name);

// The column must not hold rows.
struct cell table_cell(const struct table *table, size_t row, const struct column *column);

// The rows that the column holds. A null pointer gives none.
struct table table_inside(const struct table *table, size_t row, const struct column *column);

// One table with the rows of several and the columns of all, after a first column, "table", that
// has each row's name.
struct table table_stack(const struct table *tables, const char *const *names, size_t count);

// One row's members, in an object that is open.
void table_write_json_members(const struct table *table, struct json_writer *json, size_t row);

// Columns that hold rows are left out.
void table_write_csv(const struct table *table, const struct terminal *terminal);

// Returns the layout, which lasts as long as the scope, for rows that come later.
struct text_layout *table_write_text(const struct table *table, const struct terminal *terminal);

// One more line, for rows that are written as they come.
#define TABLE_HEADINGS SIZE_MAX // in place of a row
void table_write_csv_line(const struct table *table, size_t row, const struct terminal *terminal);
void table_write_text_line(const struct table *table, size_t row, struct text_layout *layout);

// Writes a blank line and the table as text, or nothing if it has no rows.
void table_write_apart(const struct table *table, const struct terminal *terminal);

// Says how many rows were left out, if any were.
void table_write_omitted(const struct terminal *terminal, size_t omitted_rows);

// For text that is several tables, each under a title. A blank line comes before any but the first.
// Nothing is written for a table that has no rows and left none out.
void section_write_table(const struct terminal *terminal, const char *title, struct table table);
void section_write_title(const struct terminal *terminal, const char *title);
