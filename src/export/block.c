#include "export/block.h"

#include "base/sort.h"

// Numbers the distinct values in order of first use, and puts the numbers in their place.
static void number_values(value_array *values, struct map *numbers, value_array *distinct) {
    int64_t latest = -1, latest_number = -1;
    for (int64_t *value = values->items; value < values->items + values->count; value++) {
        if (*value != latest && *value != -1) {
            latest = *value;
            latest_number = map_intern(numbers, (uint64_t)latest, 0, distinct->count);
            array_extend(*distinct, (size_t)latest_number + 1, latest);
        }
        *value = *value == -1 ? -1 : latest_number;
    }
}

static struct text collect_texts(struct block_writer *writer, const struct column *column,
                                 value_array *values, bool keeps_order) {
    struct map numbers = {0};
    value_array distinct = {0};
    if (keeps_order) {
        // Async lanes are shown in the order in which their names were first met, so that is kept.
        value_array sorted = {0};
        array_append(sorted, values->items, values->count);
        sort_integers(sorted.items, sorted.count);
        number_values(&sorted, &numbers, &distinct);
        array_free(sorted);
    }
    number_values(values, &numbers, &distinct);
    writer->texts.length = 0;
    for (size_t index = 0; index < distinct.count; index++) {
        pack_text(&writer->texts, schema_text(writer->trace, column, distinct.items[index]));
    }
    map_free(&numbers);
    array_free(distinct);
    return buffer_text(&writer->texts);
}

static uint32_t find_argument_column(struct block_writer *writer, struct map *columns,
                                     const struct argument *argument) {
    uint32_t *index = map_at(columns, argument->key, argument->type);
    if (*index == NO_INDEX) {
        *index = (uint32_t)writer->argument_count++;
        array_extend(writer->arguments, writer->argument_count, (struct argument_column){0});
        struct argument_column *column = &writer->arguments.items[*index];
        column->key = argument->key;
        column->type = argument->type;
        column->values.count = 0;
    }
    return *index;
}

// Deals the arguments out to a column a key, and puts the lists' lengths in place of the lists.
static void deal_arguments(struct block_writer *writer, value_array *lists) {
    struct map columns = {0};
    writer->order.count = writer->argument_count = 0;
    for (size_t row = 0; row < lists->count; row++) {
        struct argument_list list = trace_arguments(writer->trace, (uint32_t)lists->items[row]);
        lists->items[row] = (int64_t)list.count;
        ARRAY_EACH (const struct argument, argument, list) {
            uint32_t column = find_argument_column(writer, &columns, argument);
            array_push(writer->order, column);
            array_push(writer->arguments.items[column].values, argument->value);
        }
    }
    map_free(&columns);
}

static void write_arguments(struct block_writer *writer, struct buffer *out) {
    static const struct column text = {.type = COLUMN_STRING};
    static const enum packed_type types[] = {[ARGUMENT_INTEGER] = PACKED_INTEGER_ARGUMENT,
                                             [ARGUMENT_STRING] = PACKED_TEXT_ARGUMENT,
                                             [ARGUMENT_LITERAL] = PACKED_LITERAL_ARGUMENT};
    if (writer->order.count > 0) {
        pack_column(&writer->packer, TEXT(ARGUMENT_ORDER_COLUMN), PACKED_INTEGER, &writer->order,
                    TEXT(""), out);
    }
    for (size_t index = 0; index < writer->argument_count; index++) {
        struct argument_column *column = &writer->arguments.items[index];
        struct text texts = column->type == ARGUMENT_INTEGER
                                ? TEXT("")
                                : collect_texts(writer, &text, &column->values, false);
        pack_column(&writer->packer, trace_text(writer->trace, column->key), types[column->type],
                    &column->values, texts, out);
    }
}

static void write_column(struct block_writer *writer, enum table_id table,
                         const struct column *column, struct buffer *out) {
    enum packed_type type = column->type == COLUMN_REAL ? PACKED_REAL : PACKED_INTEGER;
    struct text texts = TEXT("");
    if (column_holds_text(column)) {
        type = PACKED_TEXT;
        texts = collect_texts(writer, column, &writer->values, table == TABLE_TRACKS);
    } else if (column->type == COLUMN_ARGUMENTS) {
        deal_arguments(writer, &writer->values);
    }
    pack_column(&writer->packer, text_of(column->name), type, &writer->values, texts, out);
    if (column->type == COLUMN_ARGUMENTS) {
        write_arguments(writer, out);
    }
}

void block_writer_pack(struct block_writer *writer, struct block block, struct buffer *out) {
    const struct table_type *table = schema_table(block.table);
    const char *rows =
        schema_rows(writer->trace, block.table, block.first_row, block.row_count, &writer->rows);
    pack_text(out,
              text_of(block.part == BLOCK_ONLY_ARGUMENTS ? SPAN_ARGUMENTS_TABLE : table->name));
    pack_varint(out, block.first_row);
    pack_varint(out, block.row_count);
    array_reserve(writer->values, block.row_count);
    writer->values.count = block.row_count;
    for (size_t index = 0; index < table->column_count; index++) {
        const struct column column = table->columns[index];
        if (block.part ==
            (column.type == COLUMN_ARGUMENTS ? BLOCK_WITHOUT_ARGUMENTS : BLOCK_ONLY_ARGUMENTS)) {
            continue;
        }
        for (size_t row = 0; row < block.row_count; row++) {
            writer->values.items[row] = column_get(&column, rows + row * table->row_size);
        }
        write_column(writer, block.table, &table->columns[index], out);
    }
}
