// Some rows of one table, as the payload of a chunk. A block brings its own texts, so a file holds
// only those that its rows use, and blocks can be packed at the same time.
#pragma once

#include "base/map.h"
#include "io/packed_column.h"
#include "model/schema.h"

enum block_part {
    BLOCK_WHOLE,
    BLOCK_WITHOUT_ARGUMENTS,
    BLOCK_ONLY_ARGUMENTS,
};

struct block {
    enum table_id table;
    size_t first_row, row_count;
    enum block_part part;
};

struct argument_column {
    string_id key;
    enum argument_type type;
    value_array values;
};

// Working memory for one thread, which the scope frees. Start with only the trace and the packer's
// level set.
struct block_writer {
    const struct trace *trace;
    struct packer packer;
    struct buffer rows, texts;
    value_array values, order;
    // Those past `argument_count` are kept for their memory.
    ARRAY(struct argument_column) arguments;
    size_t argument_count;
};

void block_writer_pack(struct block_writer *writer, struct block block, struct buffer *out);
