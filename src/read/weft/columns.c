#include "read/weft/container.h"

#include "read/weft/block.h"

typedef ARRAY(struct stored_block) block_array;

struct contents {
    block_array blocks;
    bool has_end, lacks_blocks;
};

bool container_has_columns(const struct container *container) {
    for (size_t index = 0; index < container->chunks.count; index++) {
        uint32_t kind = container->chunks.items[index].kind;
        if (kind == CHUNK_BLOCK || kind == CHUNK_BLOCKS_END) {
            return true;
        }
    }
    return false;
}

static enum table_id find_table(struct text name) {
    enum table_id table = 0;
    while (table < TABLE_COUNT && !text_is(name, schema_table(table)->name)) {
        table++;
    }
    return table;
}

static struct contents list_contents(const struct reading *reading,
                                     const struct container *container) {
    struct contents contents = {0};
    ARRAY_EACH (const struct file_chunk, chunk, container->chunks) {
        struct byte_reader bytes = bytes_of(chunk->payload);
        if (contents.has_end) {
            // Such as a second file after the first, whose rows would refer to the wrong tables.
            reading_report(reading, ISSUE_DAMAGED_CHUNK, chunk->kind == CHUNK_BLOCK, chunk->offset);
        } else if (chunk->is_verified && chunk->kind == CHUNK_BLOCKS_END) {
            contents.has_end = true;
            contents.lacks_blocks = bytes_varint(&bytes) != contents.blocks.count;
        } else if (chunk->kind == CHUNK_BLOCK) {
            struct stored_block block = {.table = bytes_text(&bytes), .offset = chunk->offset};
            block.first_row = bytes_varint(&bytes);
            block.row_count = bytes_varint(&bytes);
            block.columns = bytes_take(&bytes, bytes_left(&bytes));
            if (!bytes.has_failed && block.row_count <= BLOCK_ROWS &&
                (chunk->is_verified || block_salvage(&block, find_table(block.table)))) {
                array_push(contents.blocks, block);
            }
        }
    }
    return contents;
}

// Whether any table of events has a first block.
static bool has_events(const block_array *blocks) {
    static const bool holds_no_events[TABLE_COUNT] = {
        [TABLE_TRACE] = true,     [TABLE_SOURCES] = true, [TABLE_HEALTH] = true,
        [TABLE_PROCESSES] = true, [TABLE_TRACKS] = true,  [TABLE_LABELS] = true};
    for (size_t index = 0; index < blocks->count; index++) {
        enum table_id table = find_table(blocks->items[index].table);
        if (table != TABLE_COUNT && !holds_no_events[table] &&
            blocks->items[index].first_row == 0) {
            return true;
        }
    }
    return false;
}

// Rows are known by their places, so a table ends at its first row that is missing or unsound.
static void read_table(const struct reading *reading, struct block_reader *reader,
                       const block_array *blocks, enum table_id table) {
    reader->restoring.table = table;
    ARRAY_EACH (const struct stored_block, block, *blocks) {
        if (text_is(block->table, schema_table(table)->name)) {
            bool is_next = block->first_row == reader->restoring.counts[table];
            size_t taken = is_next ? block_read(reader, block) : 0;
            reading_report(reading, ISSUE_MALFORMED_EVENT,
                           block->is_cut ? 0 : (int64_t)(block->row_count - taken), block->offset);
        }
    }
    restore_end_table(&reader->restoring);
}

// The spans of a build are named by their details, which a summary wants without asking by key.
static void want_build_details(struct block_reader *reader) {
    struct argument_choice *wanted = &reader->wanted;
    if (wanted->keeps_build_details && !wanted->key &&
        builder_source(reader->restoring.builder)->is_build_unit) {
        wanted->key = BUILD_DETAIL_ARGUMENT;
    }
}

static void read_span_arguments(const struct reading *reading, struct block_reader *reader,
                                const block_array *blocks) {
    for (size_t index = 0; index < blocks->count && any_argument_is_wanted(&reader->wanted);
         index++) {
        const struct stored_block *block = &blocks->items[index];
        if (text_is(block->table, SPAN_ARGUMENTS_TABLE)) {
            reading_report(reading, ISSUE_DAMAGED_CHUNK, !block_read_span_arguments(reader, block),
                           block->offset);
        }
    }
}

static bool read_tables(const struct reading *reading, const block_array *blocks, bool is_whole) {
    struct block_reader reader = {.restoring.builder = reading->builder,
                                  .restoring.find_issue_type = formats_find_issue_type,
                                  .wanted = reading->options->arguments,
                                  .may_lack_steps = !is_whole};
    read_table(reading, &reader, blocks, TABLE_TRACE);
    read_table(reading, &reader, blocks, TABLE_SOURCES);
    bool has_sources = reader.restoring.counts[TABLE_SOURCES] > 0;
    if (has_sources) {
        want_build_details(&reader);
        read_span_arguments(reading, &reader, blocks);
    }
    for (enum table_id table = TABLE_SOURCES + 1; table < TABLE_COUNT && has_sources; table++) {
        if (table != TABLE_GPU_EVENTS || reading->options->keeps_gpu_events) {
            read_table(reading, &reader, blocks, table);
        }
    }
    reading_report(reading, ISSUE_DANGLING_REFERENCE, reader.restoring.dangling, UNKNOWN);
    packer_free(&reader.packer);
    buffer_free(&reader.rows);
    array_free(reader.span_arguments);
    return has_sources;
}

bool columns_read(const struct reading *reading, const struct container *container) {
    const struct issue_tally *damage =
        &builder_health(reading->builder)->issues[ISSUE_DAMAGED_CHUNK];
    struct contents contents = list_contents(reading, container);
    reading_report(reading, ISSUE_TRUNCATED_FILE, !contents.has_end,
                   (int64_t)container->bytes.length);
    reading_report(reading, ISSUE_DAMAGED_CHUNK, contents.lacks_blocks && damage->count == 0,
                   UNKNOWN);
    ARRAY_EACH (const struct stored_block, block, contents.blocks) {
        reading_report(reading, ISSUE_UNUSED_SECTION,
                       block->first_row == 0 && find_table(block->table) == TABLE_COUNT &&
                           !text_is(block->table, SPAN_ARGUMENTS_TABLE),
                       block->offset);
    }
    bool is_whole = contents.has_end && !contents.lacks_blocks;
    bool is_read = (is_whole || has_events(&contents.blocks)) &&
                   read_tables(reading, &contents.blocks, is_whole);
    if (!is_read && !reading->refusal->message[0]) {
        error_set(reading->refusal,
                  "is %s, and none of its events can be read. Copy it again, or convert the "
                  "trace again.",
                  contents.has_end ? "damaged" : "cut short");
    }
    return is_read;
}
