#include "model/schema.h"

#include <assert.h>

#include "base/sort.h"

#define TABLE_ADDRESS(id, description) [id] = &(description),

const struct model_table *model_table(enum table_id table) {
    static const struct model_table *const tables[] = {MODEL_TABLES(TABLE_ADDRESS)};
    return tables[table];
}

struct any_array schema_array(const struct trace *trace, enum table_id table) {
    struct any_array array;
    memcpy(&array, (const char *)trace + schema_storage(table).offset, sizeof array);
    return array;
}

void schema_set_array(struct trace *trace, enum table_id table, struct any_array array) {
    memcpy((char *)trace + schema_storage(table).offset, &array, sizeof array);
}

const struct column *schema_column(enum table_id table, struct text name) {
    const struct table_type *type = schema_table(table);
    size_t index = 0;
    while (!text_is(name, type->columns[index].name)) {
        index++;
        assert(index < type->column_count);
    }
    return &type->columns[index];
}

const struct column *schema_column_of_type(enum table_id table, enum column_type type) {
    const struct table_type *described = schema_table(table);
    for (size_t index = 0; index < described->column_count; index++) {
        if (described->columns[index].type == type) {
            return &described->columns[index];
        }
    }
    return NULL;
}

size_t schema_count_rows(const struct trace *trace, enum table_id table) {
    const struct model_table *described = model_table(table);
    return described->count_rows ? described->count_rows(trace) : schema_array(trace, table).count;
}

const void *schema_rows(const struct trace *trace, enum table_id table, size_t first, size_t count,
                        struct buffer *scratch) {
    const struct model_table *described = model_table(table);
    if (!described->make_rows) {
        return schema_array(trace, table).items + first * described->type.row_size;
    }
    void *rows = buffer_reserve(scratch, count * described->type.row_size);
    described->make_rows(trace, first, count, rows);
    return rows;
}

void schema_append(struct trace *trace, enum table_id table, const void *rows, size_t count) {
    const struct model_table *described = model_table(table);
    size_t size = described->type.row_size;
    if (described->append_row) {
        for (size_t index = 0; index < count; index++) {
            described->append_row(trace, (const char *)rows + index * size);
        }
        return;
    }
    struct any_array array = schema_array(trace, table);
    if (array.count + count > array.capacity) {
        array.items = array_grow(array.items, &array.capacity, array.count + count, size);
    }
    memcpy(array.items + array.count * size, rows, count * size);
    array.count += count;
    schema_set_array(trace, table, array);
}

void schema_sort(struct trace *trace, enum table_id table) {
    const struct model_table *described = model_table(table);
    if (described->precedes) {
        struct any_array array = schema_array(trace, table);
        sort_stable(array.items, array.count, described->type.row_size, described->precedes);
    }
}

uint32_t schema_arguments(const struct trace *trace, enum table_id table,
                          const struct column *column, size_t row) {
    if (table == TABLE_SPANS) {
        return trace->spans.arguments ? trace->spans.arguments[row] : NO_ARGUMENTS;
    }
    return column ? (uint32_t)column_get(column, schema_rows(trace, table, row, 1, NULL))
                  : NO_ARGUMENTS;
}

struct text schema_text(const struct trace *trace, const struct column *column, int64_t value) {
    if (column->type == COLUMN_STRING) {
        return trace_text(trace, (string_id)value);
    }
    const char *word = NULL;
    if (column->type == COLUMN_WORD) {
        memcpy(&word, &value, sizeof word);
    } else if ((uint64_t)value < column->choice_count) {
        word = column->choices[value];
    }
    return text_of(word ? word : "");
}
