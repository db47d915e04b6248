// Values become small differences, and those are split into planes of like bytes: the lowest of
// each, then the next. A plane of noise then costs its own bits and a plane of zeros nothing.
#include "io/packed_column.h"

#include <zstd.h>

enum {
    MOST_EXPANSION = 1 << 15, // that a zstd frame can have
    LEAST_OWN_BLOCK = 256,    // the size from which a plane repays its own Huffman table
};

static void free_compressor(void *context) {
    ZSTD_freeCCtx(context);
}

static void free_decompressor(void *context) {
    ZSTD_freeDCtx(context);
}

void packer_free(struct packer *packer) {
    handle_close(packer->compressor);
    handle_close(packer->decompressor);
    buffer_free(&packer->planes);
    buffer_free(&packer->frame);
    buffer_free(&packer->body);
}

void pack_varint(struct buffer *out, uint64_t value) {
    for (; value >= 0x80; value >>= 7) {
        buffer_append_byte(out, (char)(value | 0x80));
    }
    buffer_append_byte(out, (char)value);
}

void pack_text(struct buffer *out, struct text text) {
    pack_varint(out, text.length);
    buffer_append(out, text);
}

static uint64_t zigzag(uint64_t value) {
    return value << 1 ^ -(value >> 63);
}

static unsigned bit_length(uint64_t value) {
    return 64 - (unsigned)__builtin_clzll(value | 1);
}

// Appends the bytes' size, and their frame as a text. zstd fails here only for want of memory.
static void pack_frame(struct packer *packer, struct text bytes, size_t plane_size) {
    pack_varint(&packer->body, bytes.length);
    if (bytes.length == 0) {
        return;
    }
    if (!packer->compressor) {
        packer->compressor = handle_create(free_compressor);
        handle_hold(packer->compressor, ZSTD_createCCtx());
    }
    ZSTD_CCtx *context = packer->compressor->object;
    ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, packer->level);
    ZSTD_CCtx_setPledgedSrcSize(context, bytes.length);
    size_t room = ZSTD_compressBound(bytes.length) + LEAST_OWN_BLOCK;
    ZSTD_outBuffer output = {.dst = buffer_reserve(&packer->frame, room), .size = room};
    for (ZSTD_inBuffer input = {.src = bytes.bytes}; input.size < bytes.length;) {
        input.size += plane_size < LEAST_OWN_BLOCK ? bytes.length : plane_size;
        if (ZSTD_compressStream2(context, &output, &input,
                                 input.size < bytes.length ? ZSTD_e_flush : ZSTD_e_end) != 0) {
            memory_exhausted();
        }
    }
    pack_text(&packer->body, (struct text){output.dst, output.pos});
}

// Differences hide repeats from zstd, so they must be clearly shorter.
static enum prediction choose_prediction(const uint64_t *values, size_t count) {
    size_t plain_bits = 0, difference_bits = 0;
    for (size_t index = 1; index < count; index += 7) {
        plain_bits += bit_length(zigzag(values[index]));
        difference_bits += bit_length(zigzag(values[index] - values[index - 1])) + 2;
    }
    return difference_bits < plain_bits ? PREDICT_PREVIOUS : PREDICT_ZERO;
}

static struct text split_planes(struct packer *packer, uint64_t *values, size_t count,
                                enum prediction prediction) {
    uint64_t previous = 0, all_bits = 0;
    for (size_t index = 0; index < count; index++) {
        uint64_t value = values[index];
        all_bits |= values[index] = zigzag(value - previous);
        previous = prediction == PREDICT_PREVIOUS ? value : 0;
    }
    size_t width = (bit_length(all_bits) + 7) / 8;
    unsigned char *planes = (unsigned char *)buffer_reserve(&packer->planes, width * count);
    for (size_t plane = 0; plane < width; plane++) {
        for (size_t index = 0; index < count; index++) {
            planes[plane * count + index] = (unsigned char)(values[index] >> 8 * plane);
        }
    }
    return (struct text){(const char *)planes, width * count};
}

void pack_column(struct packer *packer, struct text name, enum packed_type type,
                 value_array *values, struct text texts, struct buffer *out) {
    uint64_t *bits = (uint64_t *)values->items;
    enum prediction prediction = choose_prediction(bits, values->count);
    packer->body.length = 0;
    pack_varint(&packer->body, prediction);
    pack_frame(packer, split_planes(packer, bits, values->count, prediction), values->count);
    pack_frame(packer, texts, texts.length);
    pack_text(out, name);
    pack_varint(out, type);
    pack_varint(out, values->count);
    pack_text(out, buffer_text(&packer->body));
}

struct packed_column unpack_heading(struct byte_reader *bytes) {
    struct packed_column column = {.name = bytes_text(bytes)};
    column.type = bytes_varint(bytes);
    column.count = bytes_varint(bytes);
    column.body = bytes_text(bytes);
    return column;
}

static bool unpack_frame(struct packer *packer, struct byte_reader *body, uint64_t most,
                         struct buffer *out) {
    out->length = 0;
    uint64_t size = bytes_varint(body);
    struct text frame = size > 0 ? bytes_text(body) : TEXT("");
    if (body->has_failed || size > most || size / MOST_EXPANSION > frame.length) {
        return false;
    }
    if (!packer->decompressor) {
        packer->decompressor = handle_create(free_decompressor);
        handle_hold(packer->decompressor, ZSTD_createDCtx());
    }
    char *bytes = buffer_reserve(out, size);
    out->length = size;
    return ZSTD_decompressDCtx(packer->decompressor->object, bytes, size, frame.bytes,
                               frame.length) == size;
}

static inline __attribute__((always_inline)) void join_planes(const unsigned char *restrict planes,
                                                              size_t width, size_t count,
                                                              uint64_t carried,
                                                              int64_t *restrict values) {
    uint64_t value = 0;
    for (size_t index = 0; index < count; index++) {
        uint64_t bits = 0;
        for (size_t plane = 0; plane < width; plane++) {
            bits |= (uint64_t)planes[plane * count + index] << 8 * plane;
        }
        value = (value & carried) + (bits >> 1 ^ -(bits & 1));
        values[index] = (int64_t)value;
    }
}

bool unpack_column(struct packer *packer, const struct packed_column *column, value_array *values,
                   struct buffer *texts) {
    struct byte_reader body = bytes_of(column->body);
    uint64_t prediction = bytes_varint(&body);
    size_t count = column->count;
    if (count == 0 || count > BLOCK_VALUES || prediction > PREDICT_PREVIOUS ||
        !unpack_frame(packer, &body, count * sizeof(int64_t), &packer->planes) ||
        packer->planes.length == 0 || packer->planes.length % count != 0 ||
        !unpack_frame(packer, &body, UINT32_MAX, texts)) {
        return false;
    }
    array_reserve(*values, count);
    values->count = count;
    const unsigned char *planes = (const unsigned char *)packer->planes.bytes;
    uint64_t carried = prediction == PREDICT_PREVIOUS ? UINT64_MAX : 0;
    size_t width = packer->planes.length / count;
    if (width == 1) { // as most are, so it is compiled on its own
        join_planes(planes, 1, count, carried, values->items);
    } else {
        join_planes(planes, width, count, carried, values->items);
    }
    return true;
}
