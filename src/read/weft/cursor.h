// Reads the fields of a record. VARINT_MOST_BYTES beyond the end of its bytes must be readable,
// which makes these faster than the functions of io/bytes.h.
#pragma once

#include "base/text.h"
#include "io/bytes.h"
#include "record/varint.h"

static inline uint64_t take_unsigned(struct byte_reader *cursor) {
    uint64_t value;
    size_t size = varint_get(cursor->at, &value);
    bool fits = size <= bytes_left(cursor);
    cursor->at = fits ? cursor->at + size : cursor->end;
    cursor->has_failed |= !fits;
    return fits ? value : 0;
}

static inline int64_t take_signed(struct byte_reader *cursor) {
    return zigzag_decode(take_unsigned(cursor));
}

static inline struct text take_text(struct byte_reader *cursor) {
    return bytes_take(cursor, take_unsigned(cursor));
}
