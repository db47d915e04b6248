// Tables for programs: JSON and CSV.
#include "table/table.h"

#include "base/display.h"
#include "base/units.h"
#include "model/trace.h"

struct text table_cell_text(const void *row, const struct column *column) {
    const void *cell = table_cell(row, column);
    if (column->type == COLUMN_TEXT) {
        return *(const struct text *)cell;
    }
    const char *word = column->type == COLUMN_SIDE ? side_name(*(const enum side *)cell)
                                                   : *(const char *const *)cell;
    return word ? text_of(word) : (struct text){0};
}

static void write_json_cell(struct json_writer *json, const char *key, const void *row,
                            const struct column *column) {
    const void *cell = table_cell(row, column);
    if (column->type == COLUMN_WIDE_DURATION && *(const int64_t *)cell != UNKNOWN) {
        json_write_unsigned(json, key, *(const uint64_t *)cell);
    } else if (column->type >= COLUMN_NUMBER) {
        json_write_integer(json, key, *(const int64_t *)cell);
    } else if (column->type >= COLUMN_SHARE) {
        json_write_double(json, key, *(const double *)cell);
    } else if (column->type == COLUMN_FLAG) {
        json_write_boolean(json, key, *(const bool *)cell);
    } else if (table_cell_text(row, column).bytes) {
        json_write_text(json, key, table_cell_text(row, column));
    } else {
        json_write_string(json, key, NULL);
    }
}

void table_write_json_members(const struct table *table, struct json_writer *json,
                              const void *row) {
    for (size_t index = 0; index < table->column_count; index++) {
        const struct column *column = &table->columns[index];
        if (column->key) {
            write_json_cell(json, column->key, row, column);
        }
    }
}

void table_write_json(const struct table *table, struct json_writer *json, const char *key) {
    json_open_array(json, key);
    for (size_t row = 0; row < table->row_count; row++) {
        json_open_object(json, NULL);
        table_write_json_members(table, json, table_row(table, row));
        json_close_object(json);
    }
    json_close_array(json);
}

static bool holds_any(struct text text, const char *bytes) {
    for (; *bytes; bytes++) {
        if (memchr(text.bytes, *bytes, text.length)) {
            return true;
        }
    }
    return false;
}

// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
static bool looks_like_formula(struct text text) {
    struct text trimmed = text_trim(text);
    return holds_any((struct text){text.bytes, 1}, "\t\r\n") ||
           (trimmed.length > 0 && holds_any((struct text){trimmed.bytes, 1}, "=+-@"));
}

static void write_csv_text(struct buffer *out, struct text text) {
    if (text.length == 0) {
        return;
    }
    // Some spreadsheets split at semicolons and tabs too.
    struct text quote = holds_any(text, "\",;\t\r\n") ? TEXT("\"") : TEXT("");
    buffer_append(out, quote);
    buffer_append(out, looks_like_formula(text) ? TEXT("'") : TEXT(""));
    for (const char *mark; (mark = memchr(text.bytes, '"', text.length));) {
        buffer_append(out, text_between(text.bytes, mark + 1));
        buffer_append_byte(out, '"');
        text = text_between(mark + 1, text_end(text));
    }
    buffer_append(out, text);
    buffer_append(out, quote);
}

void table_write_csv_text(struct buffer *out, struct text text, bool is_shown) {
    struct buffer escaped = {0};
    if (is_shown) {
        display_append(&escaped, text, SIZE_MAX);
    }
    write_csv_text(out, is_shown ? buffer_text(&escaped) : text);
    buffer_free(&escaped);
}

static void write_csv_cell(struct buffer *out, const void *row, const struct column *column,
                           bool is_shown) {
    if (column->type < COLUMN_FLAG) {
        table_write_csv_text(out, table_cell_text(row, column), is_shown);
        return;
    }
    struct buffer spelt = {0};
    write_json_cell(&(struct json_writer){.out = &spelt}, NULL, row, column);
    buffer_append(out, text_is(buffer_text(&spelt), "null") ? TEXT("") : buffer_text(&spelt));
    buffer_free(&spelt);
}

void table_write_csv(const struct table *table, struct buffer *out, bool is_shown) {
    for (size_t line = 0; line <= table->row_count; line++) {
        struct text separator = TEXT("");
        for (size_t index = 0; index < table->column_count; index++) {
            const struct column *column = &table->columns[index];
            if (!column->key) {
                continue;
            }
            buffer_append(out, separator);
            separator = TEXT(",");
            if (line == 0) {
                units_append_key(out, column->key);
            } else {
                write_csv_cell(out, table_row(table, line - 1), column, is_shown);
            }
        }
        buffer_append_byte(out, '\n');
    }
}
