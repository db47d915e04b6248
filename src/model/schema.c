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

void schema_append(struct trace *trace, enum table_id table, const void *row) {
    const struct model_table *described = model_table(table);
    if (described->append_row) {
        described->append_row(trace, row);
        return;
    }
    size_t size = described->type.row_size;
    struct any_array array = schema_array(trace, table);
    if (array.count == array.capacity) {
        array.items = array_grow(array.items, &array.capacity, array.count + 1, size);
    }
    memcpy(array.items + array.count++ * size, row, size);
    schema_set_array(trace, table, array);
}

// Whether its values mean something only within their own trace.
static bool needs_rewriting(const struct column *column) {
    return column->type == COLUMN_STRING || column->type == COLUMN_ROW ||
           column->type == COLUMN_RUN || column->type == COLUMN_ARGUMENTS ||
           column->unit == UNIT_TIME;
}

void schema_rewrite(struct trace *trace, enum table_id table, value_rewriter *rewrite,
                    const void *context) {
    const struct table_type *type = schema_table(table);
    struct any_array rows = schema_array(trace, table);
    size_t row_size = schema_storage(table).row_size;
    for (size_t index = 0; index < type->column_count; index++) {
        const struct column column = type->columns[index]; // a copy, which can stay in registers
        bool is_rewritten = column.offset < row_size && needs_rewriting(&column);
        for (size_t row = 0; is_rewritten && row < rows.count; row++) {
            int64_t value = column_get(&column, rows.items + row * row_size);
            if (!column_is_none(&column, value)) {
                column_set(&column, rows.items + row * row_size,
                           rewrite(context, &type->columns[index], value));
            }
        }
    }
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
        return trace_span_argument_list(trace, row);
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
