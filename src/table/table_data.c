// Tables for programs: JSON and CSV.
#include "table/spelling.h"
#include "table/table.h"

static void write_json_cell(struct json_writer *json, const char *key, struct cell cell) {
    switch (cell.type) {
    case CELL_NULL:
        json_write_string(json, key, NULL);
        break;
    case CELL_INTEGER:
        json_write_integer(json, key, cell.integer);
        break;
    case CELL_UNSIGNED:
        json_write_unsigned(json, key, (uint64_t)cell.integer);
        break;
    case CELL_FLAG:
        json_write_boolean(json, key, cell.integer);
        break;
    case CELL_REAL:
        json_write_double(json, key, cell.real);
        break;
    case CELL_TEXT:
        json_write_text(json, key, cell_text(cell));
    }
}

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

static void write_json_value(const struct table *table, struct json_writer *json, size_t row,
                             const struct column *column) {
    if (!column_holds_rows(column)) {
        struct cell cell = table_cell(table, row, column);
        if (cell.type != CELL_NULL || column->is_optional || !column->may_be_absent) {
            write_json_cell(json, column->name, cell);
        }
        return;
    }
    struct table inner = table_inside(table, row, column);
    // A table that was never made has no columns, and neither has a null pointer any row.
    bool is_missing = column->type == COLUMN_POINTER ? inner.row_count == 0 : !inner.columns;
    if (is_missing && !column->may_be_absent) {
        json_write_string(json, column->name, NULL);
    } else if (!is_missing && (column->type == COLUMN_ARRAY || column->type == COLUMN_TABLE)) {
        table_write_json(&inner, json, column->name);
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

void table_write_json(const struct table *table, struct json_writer *json, const char *key) {
    json_open_array(json, key);
    for (size_t row = 0; row < table->row_count; row++) {
        write_json_row(table, json, NULL, row);
    }
    json_close_array(json);
}

void table_write_csv(const struct table *table, const struct terminal *terminal) {
    for (size_t line = 0; line <= table->row_count; line++) {
        struct text separator = TEXT("");
        for (size_t index = 0; index < table->column_count; index++) {
            const struct column *column = &table->columns[index];
            if (!column->name || column_holds_rows(column)) {
                continue;
            }
            buffer_append(terminal->out, separator);
            separator = TEXT(",");
            if (line == 0) {
                units_append_key(terminal->out, column->name, terminal->duration_unit);
            } else {
                cell_append_csv(terminal->out, table_cell(table, line - 1, column),
                                terminal->is_shown);
            }
        }
        buffer_append_byte(terminal->out, '\n');
    }
}
