#include "read/perfetto/values.h"

#include <inttypes.h>

#include "read/texts.h"

#define DEEPEST_VALUE 64

static const uint8_t annotation_types[] = {
    [ANNOTATION_BOOLEAN] = VALUE_BOOLEAN, [ANNOTATION_UNSIGNED] = VALUE_UNSIGNED,
    [ANNOTATION_INTEGER] = VALUE_INTEGER, [ANNOTATION_DOUBLE] = VALUE_DOUBLE,
    [ANNOTATION_TEXT] = VALUE_TEXT,       [ANNOTATION_POINTER] = VALUE_POINTER,
    [ANNOTATION_JSON] = VALUE_JSON,       [ANNOTATION_MEMBER] = VALUE_DICTIONARY,
    [ANNOTATION_ELEMENT] = VALUE_LIST};

static const uint8_t nested_types[] = {
    [NESTED_MEMBER] = VALUE_DICTIONARY, [NESTED_ELEMENT] = VALUE_LIST,
    [NESTED_INTEGER] = VALUE_INTEGER,   [NESTED_DOUBLE] = VALUE_DOUBLE,
    [NESTED_BOOLEAN] = VALUE_BOOLEAN,   [NESTED_TEXT] = VALUE_TEXT};

static void take_field(struct perfetto_reader *reader, struct value *value, enum value_type type,
                       const struct protobuf_field *field, struct text message) {
    if (type != VALUE_NONE) {
        value->type = type;
        value->bits = field->value;
        value->text = value_is_container(value) ? message : field->text;
    }
    if (type == VALUE_TEXT || type == VALUE_JSON) {
        check_text(reader, field->text);
    }
}

static struct value decode_nested(struct perfetto_reader *reader, struct text message,
                                  string_id key) {
    struct value value = {key, .text = TEXT(""), .is_nested = true};
    struct byte_reader bytes = bytes_of(message);
    for (struct protobuf_field field; protobuf_next(&bytes, &field);) {
        if (field.number < COUNT_OF(nested_types)) {
            take_field(reader, &value, nested_types[field.number], &field, message);
        }
    }
    return value;
}

struct value value_decode(const struct decoder *decoder, struct text message) {
    struct perfetto_reader *reader = decoder->reader;
    struct value value = {.text = TEXT("")};
    struct byte_reader bytes = bytes_of(message);
    for (struct protobuf_field field; protobuf_next(&bytes, &field);) {
        if (field.number == ANNOTATION_KEY_ID) {
            value.key = sequence_look_up(reader, decoder->sequence, INTERNED_KEY, field.value);
        } else if (field.number == ANNOTATION_KEY) {
            value.key = intern_text(reader, field.text);
        } else if (field.number == ANNOTATION_NESTED) {
            value = decode_nested(reader, field.text, value.key);
        } else if (field.number == ANNOTATION_TEXT_ID) {
            value.type = VALUE_TEXT;
            value.text = local_text(&reader->strings, sequence_look_up(reader, decoder->sequence,
                                                                       INTERNED_TEXT, field.value));
        } else if (field.number == ANNOTATION_TYPED) {
            report(reader, ISSUE_UNUSED_FIELD);
        } else if (field.number < COUNT_OF(annotation_types)) {
            take_field(reader, &value, annotation_types[field.number], &field, message);
        }
    }
    if (bytes.has_failed) {
        report(reader, ISSUE_DAMAGED_PACKET);
    }
    return value;
}

static bool find_next(struct byte_reader *bytes, unsigned number, struct protobuf_field *field) {
    while (protobuf_next(bytes, field)) {
        if (field->number == number) {
            return true;
        }
    }
    return false;
}

bool value_next_child(const struct decoder *decoder, struct children *children,
                      struct value *child) {
    static const unsigned numbers[2][2] = {{ANNOTATION_MEMBER, ANNOTATION_ELEMENT},
                                           {NESTED_MEMBER, NESTED_ELEMENT}};
    const struct value *parent = children->parent;
    struct protobuf_field field, key;
    if (!find_next(&children->values, numbers[parent->is_nested][parent->type == VALUE_LIST],
                   &field)) {
        return false;
    }
    if (decoder->depth > DEEPEST_VALUE) {
        report(decoder->reader, ISSUE_EVENT_LIMIT);
        return false;
    }
    *child = parent->is_nested ? decode_nested(decoder->reader, field.text, EMPTY_STRING)
                               : value_decode(decoder, field.text);
    if (parent->is_nested && find_next(&children->keys, NESTED_KEY, &key)) {
        child->key = intern_text(decoder->reader, key.text);
    }
    return true;
}

static void spell_text(struct text text, struct buffer *out) {
    buffer_append_byte(out, '"');
    for (const char *byte = text.bytes; byte < text_end(text); byte++) {
        if ((unsigned char)*byte < ' ') {
            buffer_printf(out, "\\u%04x", (unsigned)*byte);
        } else {
            buffer_append(out, text_of(*byte == '"' || *byte == '\\' ? "\\" : ""));
            buffer_append_byte(out, *byte);
        }
    }
    buffer_append_byte(out, '"');
}

static void spell_container(struct decoder decoder, const struct value *value, struct buffer *out) {
    bool is_list = value->type == VALUE_LIST;
    buffer_append_byte(out, is_list ? '[' : '{');
    size_t start = out->length;
    decoder.depth++;
    struct value child;
    for (struct children children = children_of(value);
         value_next_child(&decoder, &children, &child);) {
        buffer_append(out, text_of(out->length > start ? ", " : ""));
        if (!is_list) {
            spell_text(local_text(&decoder.reader->strings, child.key), out);
            buffer_append_byte(out, ':');
        }
        value_spell(decoder, &child, out);
    }
    buffer_append_byte(out, is_list ? ']' : '}');
}

void value_spell(struct decoder decoder, const struct value *value, struct buffer *out) {
    switch (value->type) {
    case VALUE_NONE:
        buffer_append(out, TEXT("null"));
        break;
    case VALUE_BOOLEAN:
        buffer_append(out, text_of(value->bits ? "true" : "false"));
        break;
    case VALUE_UNSIGNED:
    case VALUE_POINTER:
        buffer_printf(out, "%" PRIu64, value->bits);
        break;
    case VALUE_INTEGER:
        buffer_printf(out, "%" PRId64, (int64_t)value->bits);
        break;
    case VALUE_DOUBLE:
        spell_real(out, protobuf_double(value->bits));
        break;
    case VALUE_TEXT:
        spell_text(value->text, out);
        break;
    case VALUE_JSON:
        buffer_append(out, value->text);
        break;
    default:
        spell_container(decoder, value, out);
    }
}

void value_pass_over(struct decoder decoder, const struct value *value) {
    decoder.depth++;
    struct value child;
    for (struct children children = children_of(value);
         value_is_container(value) && value_next_child(&decoder, &children, &child);) {
        value_pass_over(decoder, &child);
    }
}
