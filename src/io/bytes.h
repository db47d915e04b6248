// Reads little-endian and variable-length numbers from bytes in memory. Reading past the end gives
// zeros and is remembered, so a whole record can be read first and checked once.
#pragma once

#include <stdint.h>

#include "base/text.h"

struct byte_reader {
    const unsigned char *at, *end;
    bool has_failed;
};

static inline struct byte_reader bytes_of(struct text text) {
    return (struct byte_reader){(const unsigned char *)text.bytes,
                                (const unsigned char *)text_end(text)};
}

static inline size_t bytes_left(const struct byte_reader *bytes) {
    return (size_t)(bytes->end - bytes->at);
}

static inline struct text bytes_take(struct byte_reader *bytes, uint64_t length) {
    if (length > bytes_left(bytes)) {
        bytes->has_failed = true;
        bytes->at = bytes->end;
        return TEXT("");
    }
    bytes->at += length;
    return (struct text){(const char *)bytes->at - length, length};
}

// Of 1 to 8 bytes.
static inline uint64_t bytes_fixed(struct byte_reader *bytes, size_t width) {
    struct text taken = bytes_take(bytes, width);
    uint64_t value = 0;
    if (taken.length == width) {
        memcpy(&value, taken.bytes, width);
    }
    return value;
}

// Seven bits a byte, lowest first. More than ten bytes is a failure.
static inline uint64_t bytes_varint(struct byte_reader *bytes) {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64 && bytes->at < bytes->end; shift += 7) {
        value |= (uint64_t)(*bytes->at & 0x7F) << shift;
        if (*bytes->at++ < 0x80) {
            return value;
        }
    }
    bytes->has_failed = true;
    return 0;
}

// A varint for the length, and then the bytes.
static inline struct text bytes_text(struct byte_reader *bytes) {
    return bytes_take(bytes, bytes_varint(bytes));
}

// 0, -1, 1, -2 are written as 0, 1, 2, 3.
static inline int64_t bytes_zigzag(struct byte_reader *bytes) {
    uint64_t value = bytes_varint(bytes);
    return (int64_t)(value >> 1) ^ -(int64_t)(value & 1);
}

static inline double bytes_double(struct byte_reader *bytes) {
    uint64_t bits = bytes_fixed(bytes, sizeof bits);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline float bytes_float(struct byte_reader *bytes) {
    uint32_t bits = (uint32_t)bytes_fixed(bytes, sizeof bits);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}
