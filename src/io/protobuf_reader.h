// Walks the fields of protobuf messages in memory. A field of an unexpected wire type is harmless:
// a number has an empty text, and a text has the number 0.
#pragma once

#include "io/bytes.h"

enum wire_type {
    WIRE_VARINT = 0,
    WIRE_FIXED64 = 1,
    WIRE_TEXT = 2, // or a message, or packed numbers
    WIRE_FIXED32 = 5,
};

struct protobuf_field {
    uint64_t number;
    enum wire_type type;
    uint64_t value;
    struct text text;
};

// Most varints are tags and lengths of one byte.
static inline uint64_t protobuf_varint(struct byte_reader *bytes) {
    return bytes->at < bytes->end && *bytes->at < 0x80 ? *bytes->at++ : bytes_varint(bytes);
}

// Returns false at the message's end, and at damage, which sets `has_failed`.
static inline __attribute__((always_inline)) bool protobuf_next(struct byte_reader *message,
                                                                struct protobuf_field *field) {
    if (message->at == message->end) {
        return false;
    }
    uint64_t tag = protobuf_varint(message);
    *field = (struct protobuf_field){tag >> 3, tag & 7, 0, TEXT("")};
    if (field->type == WIRE_VARINT) {
        field->value = protobuf_varint(message);
    } else if (field->type == WIRE_TEXT) {
        field->text = bytes_take(message, protobuf_varint(message));
    } else if (field->type == WIRE_FIXED64) {
        field->value = bytes_fixed(message, sizeof(uint64_t));
    } else if (field->type == WIRE_FIXED32) {
        field->value = bytes_fixed(message, sizeof(uint32_t));
    } else {
        message->has_failed = true;
    }
    message->has_failed |= field->number == 0;
    return !message->has_failed;
}

// Checks one level only, since nothing says which texts are messages.
static inline bool protobuf_is_sound(struct text message) {
    struct byte_reader bytes = bytes_of(message);
    for (struct protobuf_field field; protobuf_next(&bytes, &field);) {
    }
    return !bytes.has_failed;
}

// The last field with that number, or else one whose own number is 0.
static inline struct protobuf_field protobuf_find(struct text message, unsigned number) {
    struct protobuf_field found = {.text = TEXT("")};
    struct byte_reader bytes = bytes_of(message);
    for (struct protobuf_field field; protobuf_next(&bytes, &field);) {
        found = field.number == number ? field : found;
    }
    return found;
}

static inline double protobuf_double(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}
