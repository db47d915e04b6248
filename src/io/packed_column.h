// The columns of a converted .weft file, as bytes. docs/file-format.md describes them.
// Files outlive programs: a number here never changes its meaning.
#pragma once

#include "base/array.h"
#include "io/bytes.h"

enum {
    CHUNK_BLOCK = 16,       // some rows of one table
    CHUNK_BLOCKS_END = 17,  // how many blocks there were
    BLOCK_ROWS = 1 << 16,   // at most
    BLOCK_VALUES = 1 << 24, // at most, in a column and in all of a block's arguments
};

enum packed_type {
    PACKED_INTEGER = 0,
    PACKED_REAL = 1,
    PACKED_TEXT = 2,
    // A column of these is named by its key, and has one value for each time that it is used.
    PACKED_INTEGER_ARGUMENT = 3,
    PACKED_TEXT_ARGUMENT = 4,
    PACKED_LITERAL_ARGUMENT = 5,
};

// The column that says, for each argument of a block, which column has its value.
#define ARGUMENT_ORDER_COLUMN "argument_columns"

// The table that has the arguments of those spans whose own blocks have none.
#define SPAN_ARGUMENTS_TABLE "span_arguments"

// What a value is stored as the difference from.
enum prediction {
    PREDICT_ZERO = 0,
    PREDICT_PREVIOUS = 1,
};

struct packed_column {
    struct text name;
    uint64_t type, count;
    struct text body;
};

typedef ARRAY(int64_t) value_array;

// Working memory for one thread. Start with only the level set.
struct packer {
    int level;
    struct handle *compressor, *decompressor; // zstd's contexts, made when first needed
    struct buffer planes, frame, body;
};

void packer_free(struct packer *packer);

void pack_varint(struct buffer *out, uint64_t value);
void pack_text(struct buffer *out, struct text text);

// Overwrites the values. `texts` is a run of pack_text that they count into, or is empty.
void pack_column(struct packer *packer, struct text name, enum packed_type type,
                 value_array *values, struct text texts, struct buffer *out);

// Reads a column's heading, and passes over its body.
struct packed_column unpack_heading(struct byte_reader *bytes);

// Replaces the contents of both. Fails if the body is unsound, or in a later release's encoding.
bool unpack_column(struct packer *packer, const struct packed_column *column, value_array *values,
                   struct buffer *texts);
