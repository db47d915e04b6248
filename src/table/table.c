#include "table/table.h"

#include <assert.h>

const struct table_type bare_integer_type = VALUE_TYPE(int64_t, "integer", NULL, AS_NUMBER);
const struct table_type bare_optional_integer_type =
    VALUE_TYPE(int64_t, "optional_integer", NULL, AS_NUMBER, OR_NULL);
const struct table_type bare_real_type = VALUE_TYPE(double, "real", NULL, AS_REAL, OR_NULL);
const struct table_type bare_text_type = VALUE_TYPE(struct text, "text", NULL, AS_TEXT);

struct table table_create(const struct table_type *type, const void *rows, size_t row_count) {
    return (struct table){.columns = type->columns,
                          .column_count = type->column_count,
                          .rows = rows,
                          .row_count = row_count,
                          .row_size = type->row_size};
}

struct table table_limited(struct table table, size_t limit) {
    size_t omitted = table.row_count > limit ? table.row_count - limit : 0;
    table.row_count -= omitted;
    table.omitted_rows += omitted;
    return table;
}

const struct column *table_find_column(const struct table *table, const char *name) {
    for (size_t index = 0; index < table->column_count; index++) {
        if (table->columns[index].name && strcmp(table->columns[index].name, name) == 0) {
            return &table->columns[index];
        }
    }
    return NULL;
}

struct column *table_edit_column(struct table *table, const char *name) {
    const struct column *found = table_find_column(table, name);
    assert(found);
    ptrdiff_t index = found - table->columns;
    struct column *copies = memory_copy(table->columns, table->column_count, sizeof *copies);
    table->columns = copies;
    return &copies[index];
}

void table_drop_column(struct table *table, const char *name) {
    struct column *dropped = table_edit_column(table, name);
    size_t later_count = --table->column_count - (size_t)(dropped - table->columns);
    memmove(dropped, dropped + 1, later_count * sizeof *dropped);
}

struct cell table_cell(const struct table *table, size_t row, const struct column *column) {
    if (column->compute) {
        return column->compute(table, row);
    }
    const void *member = (const char *)table_row(table, row) + column->offset;
    if (column->type == COLUMN_TEXT) {
        const struct text *text = member;
        return text->bytes ? cell_of_text(*text) : NULL_CELL;
    }
    if (column->type == COLUMN_CELL) {
        return *(const struct cell *)member;
    }
    int64_t value = column_get(column, table_row(table, row));
    switch (column->type) {
    case COLUMN_REAL:
        return cell_of_real(real_of_bits(value));
    case COLUMN_FLAG:
        return cell_of_flag(value);
    case COLUMN_WORD:
        return cell_of_word(*(const char *const *)member);
    case COLUMN_STRING:
        return column->is_optional && value == EMPTY_STRING
                   ? NULL_CELL
                   : cell_of_text(strings_text(table->strings, (string_id)value));
    case COLUMN_CHOICE:
        return cell_of_word((uint64_t)value < column->choice_count ? column->choices[value] : NULL);
    case COLUMN_EVENT:
        return value < 0 || table->event_of_span[value] == NO_INDEX
                   ? NULL_CELL
                   : cell_of_figure(table->event_of_span[value]);
    case COLUMN_UNSIGNED:
        return column_is_none(column, value) ? NULL_CELL : cell_of_unsigned((uint64_t)value);
    default:
        return column_is_none(column, value) ? NULL_CELL : cell_of_figure(value);
    }
}

struct table table_inside(const struct table *table, size_t row, const struct column *column) {
    const void *member = (const char *)table_row(table, row) + column->offset;
    struct table inner = table_create(column->row_type, member, 1);
    if (column->type == COLUMN_TABLE) {
        inner = *(const struct table *)member;
    } else if (column->type == COLUMN_ARRAY) {
        struct any_array array;
        memcpy(&array, member, sizeof array);
        inner = table_create(column->row_type, array.items, array.count);
    } else if (column->type == COLUMN_POINTER) {
        memcpy(&inner.rows, member, sizeof inner.rows);
        inner.row_count = inner.rows != NULL;
    }
    inner.strings = inner.strings ? inner.strings : table->strings;
    inner.context = inner.context ? inner.context : table->context;
    inner.event_of_span = table->event_of_span;
    return inner;
}

struct table table_stack(const struct table *tables, const char *const *names, size_t count) {
    ARRAY(struct column) columns = {0};
    array_push(columns, (struct column){.name = "table", AS_CELL});
    struct table stack = {.columns = columns.items, .column_count = 1};
    for (const struct table *table = tables; table < tables + count; table++) {
        stack.row_count += table->row_count;
        for (size_t index = 0; index < table->column_count; index++) {
            const struct column *column = &table->columns[index];
            if (column->name && !table_find_column(&stack, column->name)) {
                struct column stacked = {.name = column->name,
                                         .offset = stack.column_count++ * sizeof(struct cell),
                                         .unit = column->unit,
                                         AS_CELL};
                array_push(columns, stacked);
                stack.columns = columns.items;
            }
        }
    }
    stack.row_size = stack.column_count * sizeof(struct cell);
    struct cell *cells = memory_allocate(stack.row_count, stack.row_size);
    stack.rows = cells;
    for (const struct table *table = tables; table < tables + count; table++) {
        for (size_t row = 0; row < table->row_count; row++, cells += stack.column_count) {
            cells[0] = cell_of_word(names[table - tables]);
            for (size_t index = 0; index < table->column_count; index++) {
                const struct column *column = &table->columns[index];
                if (column->name) {
                    cells[table_find_column(&stack, column->name) - stack.columns] =
                        table_cell(table, row, column);
                }
            }
        }
    }
    return stack;
}
