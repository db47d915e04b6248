#include "read/weft/block.h"

#include "read/conventions.h"
#include "read/texts.h"

#define DURATION_COLUMN "duration_ns"

// The values of one key, in the order of their use.
struct argument_source {
    struct argument argument;
    value_array values; // empty if the key is not wanted
    size_t used;
};

typedef ARRAY(struct argument_source) argument_source_array;

static const struct packed_column *find_column(const struct block_reader *reader,
                                               const char *name) {
    for (size_t index = 0; index < reader->columns.count; index++) {
        const struct packed_column *column = &reader->columns.items[index];
        if (column->type <= PACKED_TEXT && text_is(column->name, name)) {
            return column;
        }
    }
    return NULL;
}

// A choice that only a later release knows becomes the first.
static int64_t find_meaning(struct block_reader *reader, const struct schema_column *column,
                            struct text text) {
    struct builder *builder = reader->restoring.builder;
    if (column->holds == HOLDS_CHOICE) {
        for (size_t choice = 0; choice < column->choice_count; choice++) {
            if (column->choices[choice] && text_is(text, column->choices[choice])) {
                return (int64_t)choice;
            }
        }
        return 0;
    }
    string_id id = intern_repaired(builder, text, UNKNOWN);
    return column->holds == HOLDS_TEXT ? (int64_t)id : (intptr_t)builder_text(builder, id).bytes;
}

// Replaces each number of a text with what the model has for that text.
static bool resolve_texts(struct block_reader *reader, const struct schema_column *column,
                          value_array *values) {
    struct bytes texts = bytes_of(buffer_text(&reader->texts));
    for (reader->meanings.count = 0; bytes_left(&texts) > 0;) {
        int64_t meaning = find_meaning(reader, column, unpack_text(&texts));
        array_push(reader->meanings, meaning);
    }
    for (int64_t *value = values->items; value < values->items + values->count; value++) {
        if ((uint64_t)*value < reader->meanings.count) {
            *value = reader->meanings.items[*value];
        } else if (!schema_is_none(column, *value)) {
            return false;
        }
    }
    return !texts.has_failed;
}

static bool unpack(struct block_reader *reader, const struct packed_column *packed,
                   const struct schema_column *column, value_array *values) {
    return unpack_column(&reader->packer, packed, values, &reader->texts) &&
           (!schema_is_text(column) || resolve_texts(reader, column, values));
}

// Fails if a column is unsound. `is_any_wanted` is set if any has values.
static bool unpack_arguments(struct block_reader *reader, argument_source_array *sources,
                             bool *is_any_wanted) {
    uint64_t room = BLOCK_VALUES;
    for (size_t index = 0; index < reader->columns.count; index++) {
        const struct packed_column *packed = &reader->columns.items[index];
        if (packed->type < PACKED_INTEGER_ARGUMENT || packed->type > PACKED_LITERAL_ARGUMENT) {
            continue;
        }
        array_push(*sources, (struct argument_source){0});
        bool is_mere_figure = reader->wanted.keeps_secrets &&
                              packed->type == PACKED_INTEGER_ARGUMENT &&
                              !secret_name_may_be_in(packed->name);
        if (is_mere_figure || !argument_is_wanted(&reader->wanted, packed->name)) {
            continue;
        }
        struct argument_source *source = &array_last(*sources);
        source->argument.key = intern_repaired(reader->restoring.builder, packed->name, UNKNOWN);
        source->argument.type = packed->type == PACKED_INTEGER_ARGUMENT ? ARGUMENT_INTEGER
                                : packed->type == PACKED_TEXT_ARGUMENT  ? ARGUMENT_STRING
                                                                        : ARGUMENT_LITERAL;
        struct schema_column column = {
            .holds = source->argument.type == ARGUMENT_INTEGER ? HOLDS_INTEGER : HOLDS_TEXT};
        if (packed->count > room || !unpack(reader, packed, &column, &source->values)) {
            return false;
        }
        room -= packed->count;
        *is_any_wanted = true;
    }
    return true;
}

// Takes the next of `order` into the builder's open list.
static bool add_argument(struct block_reader *reader, argument_source_array *sources,
                         int64_t column) {
    if ((uint64_t)column >= sources->count) {
        return reader->is_cut;
    }
    struct argument_source *source = &sources->items[column];
    if (source->used == source->values.count) {
        return source->used == 0;
    }
    source->argument.value = source->values.items[source->used++];
    builder_add_argument(reader->restoring.builder, source->argument);
    return true;
}

// Replaces each row's number of arguments with its list.
static bool gather_lists(struct block_reader *reader, argument_source_array *sources) {
    static const struct schema_column integer = {.holds = HOLDS_INTEGER};
    struct builder *builder = reader->restoring.builder;
    const struct packed_column *packed = find_column(reader, ARGUMENT_ORDER_COLUMN);
    value_array order = {0};
    bool is_sound = packed && unpack(reader, packed, &integer, &order);
    for (size_t row = 0, next = 0; is_sound && row < reader->values.count; row++) {
        for (int64_t left = reader->values.items[row]; is_sound && left > 0; left--) {
            is_sound = next < order.count && add_argument(reader, sources, order.items[next++]);
        }
        reader->values.items[row] = builder_end_arguments(builder);
    }
    array_free(order);
    return is_sound;
}

static void fill(value_array *values, size_t count, int64_t value) {
    array_reserve(*values, count);
    for (values->count = 0; values->count < count; values->count++) {
        values->items[values->count] = value;
    }
}

static bool read_lists(struct block_reader *reader, const struct packed_column *packed,
                       const struct schema_column *column) {
    argument_source_array sources = {0};
    bool is_any_wanted = false;
    bool is_sound = unpack_arguments(reader, &sources, &is_any_wanted);
    if (is_sound && is_any_wanted) {
        is_sound =
            unpack(reader, packed, column, &reader->values) && gather_lists(reader, &sources);
    } else {
        fill(&reader->values, packed->count, NO_ARGUMENTS);
    }
    for (size_t index = 0; index < sources.count; index++) {
        array_free(sources.items[index].values);
    }
    array_free(sources);
    return is_sound;
}

static int64_t find_default(struct block_reader *reader, const struct schema_column *column) {
    static const int64_t not_a_number = INT64_C(0x7FF8) << 48;
    return column->is_optional           ? schema_none(column)
           : column->holds == HOLDS_REAL ? not_a_number
           : schema_is_text(column)      ? find_meaning(reader, column, TEXT(""))
                                         : 0;
}

static void fill_missing(struct block_reader *reader, const struct schema_column *column,
                         const struct stored_block *block) {
    fill(&reader->values, block->row_count, find_default(reader, column));
    if (reader->restoring.table != TABLE_SPANS) {
        return;
    }
    const index_array *lists = &reader->span_arguments;
    for (size_t row = 0; column->holds == HOLDS_ARGUMENTS && row < block->row_count &&
                         block->first_row + row < lists->count;
         row++) {
        reader->values.items[row] = lists->items[block->first_row + row];
    }
    if (column->holds == HOLDS_FLAG && !find_column(reader, DURATION_COLUMN)) {
        reader->restoring.lacks_durations = true;
        fill(&reader->values, block->row_count, true); // their ends are lost, so all are unfinished
    }
}

static bool read_values(struct block_reader *reader, const struct schema_column *column,
                        const struct stored_block *block) {
    const struct packed_column *packed = find_column(reader, column->name);
    if (!packed) {
        fill_missing(reader, column, block);
        return true;
    }
    enum packed_type type = schema_is_text(column)        ? PACKED_TEXT
                            : column->holds == HOLDS_REAL ? PACKED_REAL
                                                          : PACKED_INTEGER;
    return packed->type == type && packed->count == block->row_count &&
           (column->holds == HOLDS_ARGUMENTS ? read_lists(reader, packed, column)
                                             : unpack(reader, packed, column, &reader->values));
}

static bool list_columns(struct block_reader *reader, struct text columns) {
    struct bytes bytes = bytes_of(columns);
    for (reader->columns.count = 0; bytes_left(&bytes) > 0;) {
        struct packed_column column = unpack_heading(&bytes);
        array_push(reader->columns, column);
    }
    return !bytes.has_failed && reader->columns.count > 0;
}

// Spans without durations are worth having only if there are no others.
static bool is_dispensable(const struct stored_block *block, enum table_id table,
                           const struct schema_column *column) {
    return column->holds == HOLDS_ARGUMENTS ||
           (table == TABLE_SPANS &&
            (column->is_optional || column->holds == HOLDS_FLAG ||
             (block->first_row == 0 && strcmp(column->name, DURATION_COLUMN) == 0)));
}

bool block_salvage(struct stored_block *block, enum table_id id) {
    struct bytes rest = bytes_of(block->columns);
    size_t whole_count = 0, whole_length = 0;
    for (unpack_heading(&rest); !rest.has_failed; unpack_heading(&rest)) {
        whole_count++;
        whole_length = block->columns.length - bytes_left(&rest);
    }
    block->columns.length = whole_length;
    block->is_cut = true;
    if (id == TABLE_COUNT) {
        return text_is(block->table, SPAN_ARGUMENTS_TABLE) && whole_count > 0;
    }
    const struct schema_table *table = schema_table(id);
    while (whole_count < table->column_count &&
           is_dispensable(block, id, &table->columns[whole_count])) {
        whole_count++;
    }
    return whole_count >= table->column_count;
}

bool block_read_span_arguments(struct block_reader *reader, const struct stored_block *block) {
    static const struct schema_column column = {.name = "arguments", .holds = HOLDS_ARGUMENTS};
    reader->is_cut = block->is_cut;
    bool is_sound = block->first_row == reader->span_arguments.count &&
                    list_columns(reader, block->columns) && read_values(reader, &column, block);
    for (size_t row = 0; is_sound && row < block->row_count; row++) {
        array_push(reader->span_arguments, (uint32_t)reader->values.items[row]);
    }
    return is_sound;
}

size_t block_read(struct block_reader *reader, const struct stored_block *block) {
    const struct schema_table *table = schema_table(reader->restoring.table);
    reader->is_cut = block->is_cut;
    size_t sound = list_columns(reader, block->columns) ? block->row_count : 0;
    size_t size = sound * table->row_size;
    void *rows = memset(buffer_reserve(&reader->rows, size), 0, size);
    for (size_t index = 0; index < table->column_count && sound > 0; index++) {
        const struct schema_column *column = &table->columns[index];
        sound = read_values(reader, column, block)
                    ? restore_column(&reader->restoring, column, reader->values.items, sound, rows)
                    : 0;
    }
    bool finds_steps = reader->may_lack_steps && reader->restoring.table == TABLE_LABELS;
    for (size_t row = 0; finds_steps && row < sound; row++) {
        event_label(reader->restoring.builder, ((const struct label *)rows)[row]);
    }
    return restore_rows(&reader->restoring, rows, sound);
}

void block_reader_free(struct block_reader *reader) {
    packer_free(&reader->packer);
    array_free(reader->columns);
    buffer_free(&reader->rows);
    buffer_free(&reader->texts);
    array_free(reader->values);
    array_free(reader->meanings);
    array_free(reader->span_arguments);
}
