// As in JSON, dictionaries are flattened into keys with dots, and a list is spelt out as one value.
#include "read/perfetto/annotations.h"

#include <inttypes.h>

#include "io/json/number.h"
#include "read/conventions.h"
#include "read/texts.h"

enum {
    DEEPEST_VALUE = 64
};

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

struct decoder {
    struct perfetto_reader *reader;
    const struct sequence *sequence;
    int depth;
};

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

static void take_field(struct value *value, enum value_type type,
                       const struct protobuf_field *field, struct text message) {
    if (type != VALUE_NONE) {
        value->type = type;
        value->bits = field->value;
        value->text = type >= VALUE_DICTIONARY ? message : field->text;
    }
}

static struct value decode_nested(struct text message, string_id key) {
    struct value value = {key, .text = TEXT(""), .is_nested = true};
    struct bytes bytes = bytes_of(message);
    for (struct protobuf_field field; protobuf_next(&bytes, &field);) {
        if (field.number < COUNT_OF(nested_types)) {
            take_field(&value, nested_types[field.number], &field, message);
        }
    }
    return value;
}

static struct value decode(const struct decoder *decoder, struct text message) {
    struct perfetto_reader *reader = decoder->reader;
    struct value value = {.text = TEXT("")};
    struct bytes bytes = bytes_of(message);
    for (struct protobuf_field field; protobuf_next(&bytes, &field);) {
        if (field.number == ANNOTATION_KEY_ID) {
            value.key = sequence_look_up(reader, decoder->sequence, INTERNED_KEY, field.value);
        } else if (field.number == ANNOTATION_KEY) {
            value.key = intern_text(reader, field.text);
        } else if (field.number == ANNOTATION_NESTED) {
            value = decode_nested(field.text, value.key);
        } else if (field.number == ANNOTATION_TEXT_ID) {
            value.type = VALUE_TEXT;
            value.text = local_text(&reader->strings, sequence_look_up(reader, decoder->sequence,
                                                                       INTERNED_TEXT, field.value));
        } else if (field.number < COUNT_OF(annotation_types)) {
            take_field(&value, annotation_types[field.number], &field, message);
        }
    }
    if (bytes.has_failed) {
        report(reader, ISSUE_DAMAGED_PACKET);
    }
    return value;
}

static bool find_next(struct bytes *bytes, unsigned number, struct protobuf_field *field) {
    while (protobuf_next(bytes, field)) {
        if (field->number == number) {
            return true;
        }
    }
    return false;
}

// The older message keeps its keys apart from its values.
struct children {
    const struct value *parent;
    struct bytes values, keys;
};

static struct children children_of(const struct value *parent) {
    return (struct children){parent, bytes_of(parent->text), bytes_of(parent->text)};
}

static struct value withhold_environment(struct perfetto_reader *reader, struct value value) {
    return names_environment(local_text(&reader->strings, value.key).bytes)
               ? (struct value){value.key, VALUE_TEXT, .text = TEXT(WITHHELD)}
               : value;
}

static bool next_child(const struct decoder *decoder, struct children *children,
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
    *child =
        parent->is_nested ? decode_nested(field.text, EMPTY_STRING) : decode(decoder, field.text);
    if (parent->is_nested && find_next(&children->keys, NESTED_KEY, &key)) {
        child->key = intern_text(decoder->reader, key.text);
    }
    *child = withhold_environment(decoder->reader, *child);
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

static void spell(struct decoder decoder, const struct value *value, struct buffer *out);

static void spell_container(struct decoder decoder, const struct value *value, struct buffer *out) {
    bool is_list = value->type == VALUE_LIST;
    buffer_append_byte(out, is_list ? '[' : '{');
    size_t start = out->length;
    decoder.depth++;
    struct value child;
    for (struct children children = children_of(value); next_child(&decoder, &children, &child);) {
        buffer_append(out, text_of(out->length > start ? ", " : ""));
        if (!is_list) {
            spell_text(local_text(&decoder.reader->strings, child.key), out);
            buffer_append_byte(out, ':');
        }
        spell(decoder, &child, out);
    }
    buffer_append_byte(out, is_list ? ']' : '}');
}

static void spell(struct decoder decoder, const struct value *value, struct buffer *out) {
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

static bool is_integer(const struct value *value) {
    return (value->type == VALUE_INTEGER && (int64_t)value->bits != UNKNOWN) ||
           (value->type == VALUE_UNSIGNED && value->bits <= INT64_MAX);
}

static void add_leaf(struct decoder decoder, struct text key, const struct value *value) {
    struct perfetto_reader *reader = decoder.reader;
    if (!argument_is_wanted(&reader->reading->options->arguments, key)) {
        return;
    }
    struct argument argument = {builder_string(reader->builder, key), ARGUMENT_INTEGER,
                                (int64_t)value->bits};
    if (!is_integer(value)) {
        struct buffer *spelt = &reader->scratch;
        spelt->length = 0;
        if (value->type == VALUE_POINTER) {
            buffer_printf(spelt, "0x%" PRIx64, value->bits);
        } else if (value->type != VALUE_TEXT) {
            spell(decoder, value, spelt);
        }
        bool is_text = value->type == VALUE_TEXT || value->type == VALUE_POINTER;
        struct text text = value->type == VALUE_TEXT ? value->text : buffer_text(spelt);
        argument.type = is_text ? ARGUMENT_STRING : ARGUMENT_LITERAL;
        argument.value = intern_repaired(reader->builder, text, reader->offset);
    }
    builder_add_argument(reader->builder, argument);
}

// In these two, the reader's path holds the value's key.
static void add_json(struct decoder decoder, const struct json_value *json) {
    struct buffer *path = &decoder.reader->path;
    size_t own_length = path->length;
    struct json_items items = json_items_of(json);
    while (json->type == JSON_OBJECT && json_items_next(&items)) {
        path->length = own_length;
        buffer_append_byte(path, '.');
        json_append_text(&items.key, path);
        struct json_value withheld = {WITHHELD, sizeof WITHHELD - 1, JSON_STRING};
        add_json(decoder,
                 names_environment(path->bytes + own_length + 1) ? &withheld : &items.value);
    }
    if (path->length == own_length) {
        struct buffer text = {0};
        struct value value = {.text = json_text(json, &text)};
        int64_t integer = 0;
        bool is_whole = json->type == JSON_NUMBER && json_integer(json, &integer);
        value.type = is_whole ? VALUE_INTEGER : json->type == JSON_STRING ? VALUE_TEXT : VALUE_JSON;
        value.bits = (uint64_t)integer;
        add_leaf(decoder, buffer_text(path), &value);
        buffer_free(&text);
    }
}

static void add_value(struct decoder decoder, const struct value *value) {
    struct buffer *path = &decoder.reader->path;
    struct json_scanner scanner = {value->text.bytes, text_end(value->text), .is_final = true};
    struct json_value json;
    if (value->type == VALUE_JSON && json_peek(&scanner) == '{' &&
        json_scan_value(&scanner, ']', &json)) {
        add_json(decoder, &json);
    } else if (value->type != VALUE_DICTIONARY) {
        add_leaf(decoder, buffer_text(path), value);
    } else {
        size_t own_length = path->length;
        decoder.depth++;
        struct value child;
        for (struct children members = children_of(value);
             next_child(&decoder, &members, &child);) {
            path->length = own_length;
            buffer_append_byte(path, '.');
            buffer_append(path, local_text(&decoder.reader->strings, child.key));
            add_value(decoder, &child);
        }
    }
}

enum key_meaning {
    KEY_UNSEEN,
    KEY_ORDINARY,
    KEY_CORRELATION,
    KEY_SHAPES,
    // The rest are an export's, and are not kept.
    KEY_KIND,
    KEY_ROLE,
    KEY_CACHE,
    KEY_UNFINISHED,
    KEY_HITS,
    KEY_MEANING_COUNT,
};

static enum key_meaning find_meaning(struct perfetto_reader *reader, string_id key) {
    static const char *const keys[] = {[KEY_CORRELATION] = CORRELATION_ARGUMENT,
                                       [KEY_SHAPES] = "Input Dims",
                                       [KEY_KIND] = KIND_ARGUMENT,
                                       [KEY_ROLE] = ROLE_ARGUMENT,
                                       [KEY_CACHE] = CACHE_ARGUMENT,
                                       [KEY_UNFINISHED] = UNFINISHED_ARGUMENT,
                                       [KEY_HITS] = HITS_ARGUMENT};
    array_extend(reader->key_meanings, (size_t)key + 1, KEY_UNSEEN);
    uint8_t *meaning = &reader->key_meanings.items[key];
    if (*meaning == KEY_UNSEEN) {
        *meaning = KEY_MEANING_COUNT - 1;
        while (*meaning > KEY_ORDINARY &&
               !text_is(local_text(&reader->strings, key), keys[*meaning])) {
            --*meaning;
        }
    }
    return *meaning;
}

static void note(struct perfetto_reader *reader, struct annotated *annotated,
                 enum key_meaning meaning, const struct value *value) {
    if (meaning == KEY_CORRELATION && is_integer(value)) {
        annotated->correlation = id_of_number(builder_id_texts(reader->builder), value->bits);
    } else if (meaning == KEY_HITS && is_integer(value)) {
        annotated->hit_count = (int64_t)value->bits;
    } else if (meaning == KEY_SHAPES) {
        builder_source(reader->builder)->has_tensor_shapes = true;
    } else if (meaning == KEY_UNFINISHED) {
        annotated->is_unfinished = true;
    } else if (meaning == KEY_KIND) {
        annotated->words.kind = value->text;
    } else if (meaning == KEY_ROLE) {
        annotated->words.role = value->text;
    } else if (meaning == KEY_CACHE) {
        annotated->words.cache = value->text;
    }
}

struct annotated annotations_decode(struct perfetto_reader *reader,
                                    const struct sequence *sequence) {
    struct decoder decoder = {reader, sequence};
    struct annotated annotated = {NO_LABEL_WORDS, NO_ID, UNKNOWN};
    bool is_wanted = any_argument_is_wanted(&reader->reading->options->arguments);
    for (size_t index = 0; index < reader->repeated.annotations.count; index++) {
        struct value value = decode(&decoder, reader->repeated.annotations.items[index]);
        enum key_meaning meaning = find_meaning(reader, value.key);
        if (meaning != KEY_ORDINARY) {
            note(reader, &annotated, meaning, &value);
        }
        if (is_wanted && meaning < KEY_KIND) {
            reader->path.length = 0;
            buffer_append(&reader->path, local_text(&reader->strings, value.key));
            value = withhold_environment(reader, value);
            add_value(decoder, &value);
        }
    }
    return annotated;
}

void location_decode(struct perfetto_reader *reader, const char *prefix, struct text location) {
    static const char *const keys[] = {[LOCATION_FILE] = "file_name",
                                       [LOCATION_FUNCTION] = "function_name",
                                       [LOCATION_LINE] = "line_number"};
    struct bytes bytes = bytes_of(
        any_argument_is_wanted(&reader->reading->options->arguments) ? location : TEXT(""));
    for (struct protobuf_field field; protobuf_next(&bytes, &field);) {
        if (field.number >= LOCATION_FILE && field.number <= LOCATION_LINE) {
            reader->path.length = 0;
            buffer_printf(&reader->path, "%s.%s", prefix, keys[field.number]);
            struct value value = {.type =
                                      field.number == LOCATION_LINE ? VALUE_UNSIGNED : VALUE_TEXT,
                                  field.value,
                                  field.text};
            add_leaf((struct decoder){reader}, buffer_text(&reader->path), &value);
        }
    }
}

bool annotation_number(struct perfetto_reader *reader, const struct sequence *sequence,
                       struct text annotation, string_id *key, double *number) {
    struct value value = decode(&(struct decoder){reader, sequence}, annotation);
    *key = value.key;
    *number = value.type == VALUE_DOUBLE    ? protobuf_double(value.bits)
              : value.type == VALUE_INTEGER ? (double)(int64_t)value.bits
                                            : (double)value.bits;
    return value.type >= VALUE_UNSIGNED && value.type <= VALUE_DOUBLE;
}
