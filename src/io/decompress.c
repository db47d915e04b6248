#include "io/decompress.h"

#include <isa-l/igzip_lib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "base/memory.h"

enum {
    INPUT_SIZE = 64 << 10,
    ZSTD_LONGEST_WINDOW_LOG = 31,
    ZSTD_LONGEST_HEADER = 18,
};

// The flags of a gzip header, each of which announces a field.
enum {
    GZIP_HAS_CHECKSUM = 2,
    GZIP_HAS_EXTRA = 4,
    GZIP_HAS_NAME = 8,
    GZIP_HAS_COMMENT = 16,
};

#define GZIP_MAGIC TEXT("\x1f\x8b")

struct gzip_stream {
    struct stream stream;
    struct inflate_state state;
    uint8_t input[INPUT_SIZE];
};

static bool has_gzip_input(struct gzip_stream *gzip) {
    if (gzip->state.avail_in == 0) {
        gzip->state.next_in = gzip->input;
        gzip->state.avail_in =
            (uint32_t)stream_read(gzip->stream.inner, (char *)gzip->input, INPUT_SIZE);
    }
    return gzip->state.avail_in > 0;
}

// At the end of the input it returns 0, and the stream is cut.
static unsigned take_header_byte(struct gzip_stream *gzip) {
    if (!has_gzip_input(gzip)) {
        gzip->stream.fault = STREAM_CUT;
        return 0;
    }
    gzip->state.avail_in--;
    return *gzip->state.next_in++;
}

static void skip_header_bytes(struct gzip_stream *gzip, unsigned count) {
    while (count-- > 0) {
        take_header_byte(gzip);
    }
}

// ISA-L 2.30 forgets a header's flags between two calls, so it cannot be left to read one that
// straddles two buffers.
static enum stream_fault skip_header(struct gzip_stream *gzip) {
    static const uint8_t start[] = {0x1F, 0x8B, 8};
    for (size_t index = 0; index < sizeof start; index++) {
        if (take_header_byte(gzip) != start[index] && gzip->stream.fault == STREAM_SOUND) {
            return index < GZIP_MAGIC.length ? STREAM_TRAILING_DATA : STREAM_CORRUPT;
        }
    }
    unsigned flags = take_header_byte(gzip);
    skip_header_bytes(gzip, 6); // the time, the level and the system
    if (flags & GZIP_HAS_EXTRA) {
        unsigned low = take_header_byte(gzip);
        skip_header_bytes(gzip, low | take_header_byte(gzip) << 8);
    }
    for (unsigned field = GZIP_HAS_NAME; field <= GZIP_HAS_COMMENT; field <<= 1) {
        while (flags & field && take_header_byte(gzip) != 0) {
        }
    }
    skip_header_bytes(gzip, flags & GZIP_HAS_CHECKSUM ? 2 : 0);
    return gzip->stream.fault;
}

// ISA-L stops at the end of each member. Tapes and some archivers pad the last with zeros.
static bool start_next_member(struct gzip_stream *gzip) {
    struct inflate_state *state = &gzip->state;
    while (has_gzip_input(gzip) && *state->next_in == 0) {
        state->next_in++;
        state->avail_in--;
    }
    if (state->avail_in == 0) {
        return false;
    }
    gzip->stream.fault = skip_header(gzip);
    isal_inflate_reset(state);
    state->crc_flag = ISAL_GZIP_NO_HDR_VER;
    return gzip->stream.fault == STREAM_SOUND;
}

static size_t fill_from_gzip(struct stream *stream, char *bytes, size_t capacity) {
    struct gzip_stream *gzip = (struct gzip_stream *)stream;
    struct inflate_state *state = &gzip->state;
    uint32_t room = capacity < UINT32_MAX ? (uint32_t)capacity : UINT32_MAX;
    state->next_out = (uint8_t *)bytes;
    state->avail_out = room;
    while (state->avail_out == room && stream->fault == STREAM_SOUND) {
        if (state->block_state == ISAL_BLOCK_FINISH && !start_next_member(gzip)) {
            break;
        }
        bool has_input = has_gzip_input(gzip);
        if (isal_inflate(state) != ISAL_DECOMP_OK) {
            stream->fault = STREAM_CORRUPT;
        } else if (!has_input && state->avail_out == room &&
                   state->block_state != ISAL_BLOCK_FINISH) {
            stream->fault = STREAM_CUT;
        }
    }
    return room - state->avail_out;
}

static struct stream *open_gzip(struct stream *inner) {
    struct gzip_stream *gzip = memory_allocate(1, sizeof *gzip);
    gzip->stream.fill = fill_from_gzip;
    gzip->stream.inner = inner;
    stream_derive(&gzip->stream, inner);
    isal_inflate_init(&gzip->state);
    gzip->state.block_state = ISAL_BLOCK_FINISH; // as between two members
    return &gzip->stream;
}

struct stream *stream_inflate_zlib(struct stream *inner) {
    struct stream *stream = open_gzip(inner);
    struct inflate_state *state = &((struct gzip_stream *)stream)->state;
    isal_inflate_reset(state);
    state->crc_flag = ISAL_ZLIB;
    return stream;
}

struct zstd_stream {
    struct stream stream;
    ZSTD_inBuffer unread;
    bool is_inside_frame;
    char input[INPUT_SIZE];
};

// NOLINTNEXTLINE(readability-non-const-parameter): zstd writes to `bytes` through `output`.
static size_t fill_from_zstd(struct stream *stream, char *bytes, size_t capacity) {
    struct zstd_stream *zstd = (struct zstd_stream *)stream;
    ZSTD_outBuffer output = {.dst = bytes, .size = capacity};
    while (output.pos == 0 && stream->fault == STREAM_SOUND) {
        // A frame is told from trailing data by its header, so all of that must be in view.
        size_t left = zstd->unread.size - zstd->unread.pos;
        if (left < (zstd->is_inside_frame ? 1 : ZSTD_LONGEST_HEADER)) {
            memmove(zstd->input, zstd->input + zstd->unread.pos, left);
            size_t length = stream_read(stream->inner, zstd->input + left, INPUT_SIZE - left);
            zstd->unread = (ZSTD_inBuffer){.src = zstd->input, .size = left + length};
        }
        if (zstd->unread.size == 0 && !zstd->is_inside_frame) {
            break;
        }
        size_t result = ZSTD_decompressStream(stream->handle->object, &output, &zstd->unread);
        if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation) {
            memory_exhausted();
        }
        if (ZSTD_isError(result)) {
            stream->fault = zstd->is_inside_frame ? STREAM_CORRUPT : STREAM_TRAILING_DATA;
        } else if (zstd->unread.size == 0 && output.pos == 0 && result != 0) {
            stream->fault = STREAM_CUT;
        }
        zstd->is_inside_frame = result != 0;
    }
    return output.pos;
}

static void free_zstd(void *context) {
    ZSTD_freeDCtx(context);
}

static struct stream *open_zstd(struct stream *inner) {
    struct zstd_stream *zstd = memory_allocate(1, sizeof *zstd);
    zstd->stream.fill = fill_from_zstd;
    zstd->stream.handle = handle_create(free_zstd);
    zstd->stream.inner = inner;
    stream_derive(&zstd->stream, inner);
    zstd->is_inside_frame = true;
    ZSTD_DCtx *context = handle_hold(zstd->stream.handle, ZSTD_createDCtx());
    // Large traces are often packed with `zstd --long`, which the default window refuses.
    ZSTD_DCtx_setParameter(context, ZSTD_d_windowLogMax, ZSTD_LONGEST_WINDOW_LOG);
    return &zstd->stream;
}

// pzstd starts its files with a skippable frame.
static bool is_zstd(struct text head) {
    uint32_t magic = 0;
    memcpy(&magic, head.bytes, head.length < sizeof magic ? head.length : sizeof magic);
    return magic == ZSTD_MAGICNUMBER ||
           (magic & ZSTD_MAGIC_SKIPPABLE_MASK) == ZSTD_MAGIC_SKIPPABLE_START;
}

bool is_compressed(struct text head) {
    return text_starts_with(head, GZIP_MAGIC) || is_zstd(head);
}

struct stream *stream_decompress(struct stream *stream) {
    for (int layer = 0; layer < MAX_COMPRESSION_LAYERS; layer++) {
        struct text head = stream_peek(stream, 4);
        if (!is_compressed(head)) {
            break;
        }
        stream = is_zstd(head) ? open_zstd(stream) : open_gzip(stream);
    }
    return stream;
}
