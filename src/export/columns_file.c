// The whole model as a .weft file.
#include "base/parallel.h"
#include "export/block.h"
#include "export/export.h"
#include "io/checksum.h"
#include "record/format.h"

enum {
    BLOCKS_A_WORKER = 8,       // packed before any is written
    BLOCK_ARGUMENTS = 1 << 20, // end a block early
    // A cut spoils the block that it falls in, so no block holds much of a table. Tables other than
    // the spans pack worse in small blocks.
    SPAN_BLOCKS = 16,
    SHORTEST_SPAN_BLOCK = 256,
    OTHER_BLOCKS = 4,
    SHORTEST_OTHER_BLOCK = 2048,
    // A small trace is packed harder, since nobody notices the time.
    SMALL_TRACE_ROWS = 1 << 18,
    SMALL_TRACE_LEVEL = 12,
    LARGE_TRACE_LEVEL = 1,
};

typedef ARRAY(struct block) block_array;

struct packing_round {
    const struct block *blocks;
    struct block_writer *writers; // by worker
    struct buffer *payloads;      // by block
};

static void plan_blocks(const struct trace *trace, struct block all, int64_t most_rows,
                        block_array *blocks) {
    const struct column *lists = schema_column_of_type(all.table, COLUMN_ARGUMENTS);
    size_t limit = (size_t)smaller(most_rows, BLOCK_ROWS);
    for (size_t row = 0; row < all.row_count;) {
        struct block block = {.table = all.table, .first_row = row, .part = all.part};
        for (size_t arguments = 0;
             row < all.row_count && block.row_count < limit && arguments < BLOCK_ARGUMENTS; row++) {
            arguments +=
                trace_arguments(trace, schema_arguments(trace, all.table, lists, row)).count;
            block.row_count++;
        }
        array_push(*blocks, block);
    }
}

// The spans' arguments pack well only in large blocks, and are missed least, so they come last.
// Returns the number of rows.
static size_t plan_tables(const struct trace *trace, block_array *blocks) {
    bool divides_spans = trace->spans.count > SHORTEST_SPAN_BLOCK;
    size_t rows = 0;
    for (enum table_id table = 0; table < TABLE_COUNT; table++) {
        struct block all = {.table = table, .row_count = schema_count_rows(trace, table)};
        int64_t most_rows = larger((int64_t)all.row_count / OTHER_BLOCKS + 1, SHORTEST_OTHER_BLOCK);
        if (table == TABLE_SPANS && divides_spans) {
            all.part = BLOCK_WITHOUT_ARGUMENTS;
            most_rows = larger((int64_t)all.row_count / SPAN_BLOCKS + 1, SHORTEST_SPAN_BLOCK);
        }
        plan_blocks(trace, all, most_rows, blocks);
        rows += all.row_count;
    }
    if (divides_spans && trace->arguments.count > 0) {
        struct block all = {
            .table = TABLE_SPANS, .row_count = trace->spans.count, .part = BLOCK_ONLY_ARGUMENTS};
        plan_blocks(trace, all, BLOCK_ROWS, blocks);
    }
    return rows;
}

static void pack_block(void *context, size_t index, unsigned worker) {
    struct packing_round *round = context;
    round->payloads[index].length = 0;
    block_writer_pack(&round->writers[worker], round->blocks[index], &round->payloads[index]);
}

static void write_chunk(FILE *file, uint32_t kind, struct text payload) {
    if (payload.length > UINT32_MAX) {
        memory_exhausted();
    }
    struct chunk_header header = {.marker = CHUNK_MARKER,
                                  .kind = kind,
                                  .size = (uint32_t)payload.length,
                                  .payload_checksum = checksum(payload.bytes, payload.length)};
    header.checksum = checksum(&header, offsetof(struct chunk_header, checksum));
    fwrite(&header, sizeof header, 1, file);
    fwrite(payload.bytes, 1, payload.length, file);
}

static void write_blocks(FILE *file, const block_array *blocks, struct block_writer blank,
                         unsigned jobs) {
    size_t round_size = (size_t)jobs * BLOCKS_A_WORKER;
    struct packing_round round = {.writers = memory_allocate(jobs, sizeof *round.writers),
                                  .payloads = memory_allocate(round_size, sizeof *round.payloads)};
    for (unsigned worker = 0; worker < jobs; worker++) {
        round.writers[worker] = blank;
    }
    for (size_t first = 0; first < blocks->count && !ferror(file); first += round_size) {
        size_t count = blocks->count - first < round_size ? blocks->count - first : round_size;
        round.blocks = &blocks->items[first];
        parallel_for(jobs, count, pack_block, &round);
        for (size_t index = 0; index < count; index++) {
            write_chunk(file, CHUNK_BLOCK, buffer_text(&round.payloads[index]));
        }
    }
}

struct export_account export_columns(const struct trace *trace, struct export_target target) {
    FILE *file = target.file;
    struct file_header header = {FILE_MAGIC, FORMAT_VERSION};
    header.checksum = checksum(&header, offsetof(struct file_header, checksum));
    fwrite(&header, sizeof header, 1, file);

    block_array blocks = {0};
    size_t rows = plan_tables(trace, &blocks);
    int level = rows <= SMALL_TRACE_ROWS ? SMALL_TRACE_LEVEL : LARGE_TRACE_LEVEL;
    write_blocks(file, &blocks, (struct block_writer){.trace = trace, .packer.level = level},
                 target.jobs);

    struct buffer end = {0};
    pack_varint(&end, blocks.count);
    write_chunk(file, CHUNK_BLOCKS_END, buffer_text(&end));
    return (struct export_account){0};
}
