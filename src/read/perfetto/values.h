// The values of debug annotations. Decoding one counts what is wrong with it, so each is decoded
// exactly once, whether or not it is kept: every command then gives a file the same health.
#pragma once

#include "read/perfetto/state.h"

enum value_type {
    VALUE_NONE,
    VALUE_BOOLEAN,
    VALUE_UNSIGNED,
    VALUE_INTEGER,
    VALUE_DOUBLE,
    VALUE_POINTER,
    VALUE_TEXT,
    VALUE_JSON,
    VALUE_DICTIONARY,
    VALUE_LIST,
};

struct value {
    string_id key;
    enum value_type type;
    uint64_t bits;
    struct text text; // or the message of a container
    bool is_nested;   // the older of the two messages for containers
};

static inline bool value_is_container(const struct value *value) {
    return value->type == VALUE_DICTIONARY || value->type == VALUE_LIST;
}

struct decoder {
    struct perfetto_reader *reader;
    const struct sequence *sequence;
    int depth;
};

// The older message keeps its keys apart from its values.
struct children {
    const struct value *parent;
    struct byte_reader values, keys;
};

static inline struct children children_of(const struct value *parent) {
    return (struct children){parent, bytes_of(parent->text), bytes_of(parent->text)};
}

// From a DebugAnnotation. Its text is not repaired.
struct value value_decode(const struct decoder *decoder, struct text message);

// Decodes the next member or element.
bool value_next_child(const struct decoder *decoder, struct children *children,
                      struct value *child);

// Appends it as JSON.
void value_spell(struct decoder decoder, const struct value *value, struct buffer *out);

// Decodes all that is inside a value that is not kept.
void value_pass_over(struct decoder decoder, const struct value *value);
