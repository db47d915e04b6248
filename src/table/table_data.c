// Tables for programs: JSON and CSV.
#include "io/append.h"
#include "table/spelling.h"
#include "table/table.h"

static void write_json_value(const struct table *table, struct json_writer *json, size_t row,
                             const struct column *column);

static void write_json_row(const struct table *table, struct json_writer *json, const char *key,
                           size_t row) {
    if (table->column_count == 1 && !table->columns[0].name && !key) {
        write_json_value(table, json, row, &table->columns[0]);
        return;
    }
    json_open_object(json, key);
    table_write_json_members(table, json, row);
    json_close_object(json);
}

static void write_json_mapping(const struct table *table, struct json_writer *json,
                               const char *key) {
    json_open_object(json, key);
    for (size_t row = 0; row < table->row_count; row++) {
        json_write_cell(json, table_cell(table, row, &table->columns[0]).bytes,
                        table_cell(table, row, &table->columns[1]));
    }
    json_close_object(json);
}

static void write_json_value(const struct table *table, struct json_writer *json, size_t row,
                             const struct column *column) {
    if (!column_holds_rows(column)) {
        struct cell cell = table_cell(table, row, column);
        if (cell.type != CELL_NULL || column->is_optional || !column->may_be_absent) {
            json_write_cell(json, column->name, cell);
        }
        return;
    }
    struct table inner = table_inside(table, row, column);
    // A table that was never made has no columns, and neither has a null pointer any row.
    bool is_missing = column->type == COLUMN_POINTER ? inner.row_count == 0 : !inner.columns;
    if (is_missing && !column->may_be_absent) {
        json_write_string(json, column->name, NULL);
    } else if (column->row_type->is_mapping) {
        write_json_mapping(&inner, json, column->name);
    } else if (!is_missing && (column->type == COLUMN_ARRAY || column->type == COLUMN_TABLE)) {
        json_open_array(json, column->name);
        for (size_t index = 0; index < inner.row_count; index++) {
            write_json_row(&inner, json, NULL, index);
        }
        json_close_array(json);
    } else if (!is_missing) {
        write_json_row(&inner, json, column->name, 0);
    }
}

void table_write_json_members(const struct table *table, struct json_writer *json, size_t row) {
    for (size_t index = 0; index < table->column_count; index++) {
        const struct column *column = &table->columns[index];
        if (column->name) {
            write_json_value(table, json, row, column);
        } else if (column_holds_rows(column)) {
            struct table inner = table_inside(table, row, column);
            if (inner.row_count > 0) {
                table_write_json_members(&inner, json, 0);
            }
        }
    }
}

void table_write_csv_line(const struct table *table, size_t row, const struct terminal *terminal) {
    struct text separator = TEXT("");
    for (size_t index = 0; index < table->column_count; index++) {
        const struct column *column = &table->columns[index];
        if (!column->name || column_holds_rows(column)) {
            continue;
        }
        append_text(terminal->out, separator);
        separator = TEXT(",");
        struct buffer key = {0};
        if (row == TABLE_HEADINGS) {
            units_append_key(&key, column->name, terminal->duration_unit);
        }
        cell_append_csv(terminal->out,
                        row == TABLE_HEADINGS ? cell_of_text(buffer_text(&key))
                                              : table_cell(table, row, column),
                        terminal->is_shown);
    }
    buffer_append_byte(terminal->out, '\n');
}

void table_write_csv(const struct table *table, const struct terminal *terminal) {
    table_write_csv_line(table, TABLE_HEADINGS, terminal);
    for (size_t row = 0; row < table->row_count; row++) {
        table_write_csv_line(table, row, terminal);
    }
}
