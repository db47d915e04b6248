// The chunks of a .weft file, whatever they hold. After damage, the search goes on at the next
// marker.
#pragma once

#include "read/reader.h"
#include "record/format.h"

struct file_chunk {
    uint32_t kind;       // enum chunk_kind, or one that this version does not know
    bool is_verified;    // by a checksum; one that is cut short or changes in place is not
    int64_t offset;      // of its header
    struct text payload; // may be read VARINT_MOST_BYTES beyond its end
};

struct container {
    struct buffer bytes;
    uint32_t version;
    ARRAY(struct file_chunk) chunks;
    bool is_cut; // in the middle of a chunk
};

bool container_is_recognised(struct text head);

// Reads the whole stream, and counts its damage in the current source.
struct container container_read(const struct reading *reading);

// Whether the file was converted, and so holds the model's tables in blocks.
bool container_has_columns(const struct container *container);

// Adds the file's sources to the builder. Returns false, having added none, if nothing is usable.
bool columns_read(const struct reading *reading, const struct container *container);
