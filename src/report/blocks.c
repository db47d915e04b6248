// Deflates blocks and wraps them as base64 in script elements that no browser runs.
#include "report/blocks.h"

#include <assert.h>
#include <isa-l/igzip_lib.h>
#include <stdio.h>

#include "base/numbers.h"
#include "base/parallel.h"

// ISA-L counts bytes in 32 bits, so it is filled and drained so many at a time.
#define STEP_BYTES ((size_t)1 << 20)

#define PROBED_TILES 24

struct deflater {
    struct isal_zstream stream;
    uint8_t scratch[ISAL_DEF_LVL2_DEFAULT];
};

static void deflate_text(struct buffer *packed, struct text text) {
    struct deflater *deflater = memory_allocate(1, sizeof *deflater);
    struct isal_zstream *stream = &deflater->stream;
    isal_deflate_init(stream);
    stream->level = 2;
    stream->level_buf = deflater->scratch;
    stream->level_buf_size = sizeof deflater->scratch;
    stream->gzip_flag = IGZIP_ZLIB;
    while (stream->internal_state.state != ZSTATE_END) {
        uint32_t offered = (uint32_t)(text.length < STEP_BYTES ? text.length : STEP_BYTES);
        uint32_t room = offered + 1024;
        stream->next_in = (uint8_t *)text.bytes;
        stream->avail_in = offered;
        stream->end_of_stream = offered == text.length;
        stream->next_out = (uint8_t *)buffer_reserve(packed, room);
        stream->avail_out = room;
        int status = isal_deflate(stream);
        assert(status == COMP_OK);
        (void)status;
        text = text_from(text, offered - stream->avail_in);
        packed->length += room - stream->avail_out;
    }
    memory_free(deflater);
}

static void append_base64(struct buffer *page, struct text text) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const uint8_t *bytes = (const uint8_t *)text.bytes;
    size_t length = (text.length + 2) / 3 * 4;
    char *cursor = buffer_reserve(page, length);
    for (size_t index = 0; index < text.length; index += 3) {
        size_t left = text.length - index;
        uint32_t group = (uint32_t)bytes[index] << 16 |
                         (left > 1 ? (uint32_t)bytes[index + 1] << 8 : 0) |
                         (left > 2 ? bytes[index + 2] : 0);
        *cursor++ = digits[group >> 18];
        *cursor++ = digits[group >> 12 & 63];
        *cursor++ = (char)(left > 1 ? digits[group >> 6 & 63] : '=');
        *cursor++ = (char)(left > 2 ? digits[group & 63] : '=');
    }
    *cursor = '\0';
    page->length += length;
}

struct packed_block block_pack(const char *name, struct buffer *contents) {
    struct packed_block block = {0};
    snprintf(block.name, sizeof block.name, "%s", name);
    deflate_text(&block.packed, buffer_text(contents));
    buffer_free(contents);
    return block;
}

#define ELEMENT_OPENING "<script type=\"text/plain\" id=\"block-%s\">"
#define ELEMENT_CLOSING "</script>\n"

void block_embed(struct buffer *page, const struct packed_block *block) {
    buffer_printf(page, ELEMENT_OPENING, block->name);
    append_base64(page, buffer_text(&block->packed));
    buffer_append(page, TEXT(ELEMENT_CLOSING));
}

int64_t block_embedded_size(const struct packed_block *block) {
    return (int64_t)(strlen(ELEMENT_OPENING ELEMENT_CLOSING) + strlen(block->name) +
                     block->packed.length / 3 * 4);
}

struct tile {
    const struct tile_series *series;
    size_t first;
    struct buffer contents;
};

static void fill_tile(void *context) {
    struct tile *tile = context;
    size_t end = (size_t)smaller((int64_t)tile->first + TILE_LENGTH, (int64_t)tile->series->length);
    tile->series->write_tile(tile->series->context, tile->first, end, &tile->contents);
}

struct packed_block series_pack_tile(const struct tile_series *series, size_t index) {
    struct tile tile = {.series = series, .first = index * TILE_LENGTH};
    struct handle *filled = scope_run_inner(fill_tile, &tile);
    struct packed_block block = block_pack("", &tile.contents);
    handle_close(filled);
    snprintf(block.name, sizeof block.name, "%s.%zu", series->name, index);
    return block;
}

struct series_work {
    const struct tile_series *series;
    struct buffer *elements; // one a tile
};

static void write_tile_element(void *context, size_t tile, unsigned worker) {
    (void)worker;
    const struct series_work *work = context;
    struct packed_block block = series_pack_tile(work->series, tile);
    block_embed(&work->elements[tile], &block);
    buffer_free(&block.packed);
}

void series_embed(struct buffer *page, const struct tile_series *series, unsigned jobs) {
    size_t tile_count = series_tile_count(series);
    struct series_work work = {series, memory_allocate(tile_count, sizeof *work.elements)};
    parallel_for(jobs, tile_count, write_tile_element, &work);
    for (size_t tile = 0; tile < tile_count; tile++) {
        buffer_append(page, buffer_text(&work.elements[tile]));
        buffer_free(&work.elements[tile]);
    }
}

// A short series counts as nothing: writing the file costs little more than estimating it would.
int64_t series_estimate_embedded_size(const struct tile_series *series) {
    size_t tile_count = series_tile_count(series);
    int64_t size = 0;
    for (size_t probe = 0; probe < PROBED_TILES && tile_count > 4 * PROBED_TILES; probe++) {
        struct packed_block block =
            series_pack_tile(series, (2 * probe + 1) * tile_count / (2 * PROBED_TILES));
        size += block_embedded_size(&block);
        buffer_free(&block.packed);
    }
    return size * (int64_t)tile_count / PROBED_TILES;
}
