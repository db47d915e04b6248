// A block is a named part of the payload, deflated on its own so that the page inflates only
// what it shows. A series is a long table cut into blocks of equal length, called tiles, which are
// made only when they are asked for.
#pragma once

#include "base/array.h"
#include "base/text.h"

#include <stdint.h>

#define TILE_LENGTH 8192

struct packed_block {
    char name[48];
    struct buffer packed;
    bool scales; // less detail would shrink it
};

typedef ARRAY(struct packed_block) block_array;

// Frees `contents`.
struct packed_block block_pack(const char *name, struct buffer *contents);

// Packs `contents` and adds the block.
static inline void block_write(block_array *blocks, const char *name, struct buffer *contents) {
    array_push(*blocks, block_pack(name, contents));
}

// Appends the element that holds the block in a file.
void block_embed(struct buffer *page, const struct packed_block *block);
int64_t block_embedded_size(const struct packed_block *block);

// Writes the columns of items [first, end). It is called from several threads at once, each time in
// a scope of its own.
typedef void tile_writer(const void *context, size_t first, size_t end, struct buffer *tile);

struct tile_series {
    const char *name; // tile n is the block "name.n"
    size_t length;
    const void *context;
    tile_writer *write_tile;
};

static inline size_t series_tile_count(const struct tile_series *series) {
    return (series->length + TILE_LENGTH - 1) / TILE_LENGTH;
}

struct packed_block series_pack_tile(const struct tile_series *series, size_t index);

void series_embed(struct buffer *page, const struct tile_series *series, unsigned jobs);

// From a few of its tiles.
int64_t series_estimate_embedded_size(const struct tile_series *series);
