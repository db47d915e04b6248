// Appends to a buffer without a call, for output that runs to gigabytes. Unlike the functions of
// text.h, these leave no NUL after the bytes.
#pragma once

#include <stdint.h>

#include "base/text.h"

// Where `length` more bytes would go. Give the end of those that were written to append_done.
static inline char *append_room(struct buffer *out, size_t length) {
    return out->capacity - out->length > length ? out->bytes + out->length
                                                : buffer_reserve(out, length);
}

static inline void append_done(struct buffer *out, const char *end) {
    out->length = (size_t)(end - out->bytes);
}

static inline void append_text(struct buffer *out, struct text text) {
    memcpy(append_room(out, text.length), text.bytes, text.length);
    out->length += text.length;
}

#define APPEND(out, literal) append_text(out, TEXT(literal))

void append_integer(struct buffer *out, int64_t value);

// The value over 1000, or over 1000000, exactly. It must not be negative.
void append_thousandths(struct buffer *out, int64_t value);
void append_millionths(struct buffer *out, int64_t value);

// A finite number, with enough digits to be read back as itself. The first writes a whole number
// as an integer; the second always follows printf's %g.
void append_double(struct buffer *out, double value);
void append_general(struct buffer *out, double value);
