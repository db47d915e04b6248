// As in JSON, dictionaries are flattened into keys with dots, and a list is spelt out as one value.
#include "read/perfetto/annotations.h"

#include <inttypes.h>

#include "io/json/number.h"
#include "read/perfetto/values.h"
#include "read/texts.h"

static bool is_integer(const struct value *value) {
    return (value->type == VALUE_INTEGER && (int64_t)value->bits != UNKNOWN) ||
           (value->type == VALUE_UNSIGNED && value->bits <= INT64_MAX);
}

static void add_leaf(struct decoder decoder, struct text key, const struct value *value) {
    struct perfetto_reader *reader = decoder.reader;
    const struct argument_choice *wanted = &reader->reading->options->arguments;
    bool is_mere_figure = wanted->keeps_secrets && is_integer(value) && !secret_name_may_be_in(key);
    if (is_mere_figure || !argument_is_wanted(wanted, key)) {
        value_pass_over(decoder, value);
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
            value_spell(decoder, value, spelt);
        }
        bool is_text = value->type == VALUE_TEXT || value->type == VALUE_POINTER;
        struct text text = value->type == VALUE_TEXT ? value->text : buffer_text(spelt);
        argument.type = is_text ? ARGUMENT_STRING : ARGUMENT_LITERAL;
        argument.value = intern_repaired_quietly(reader->builder, text);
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
        add_json(decoder, &items.value);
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
             value_next_child(&decoder, &members, &child);) {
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
        struct value value = value_decode(&decoder, reader->repeated.annotations.items[index]);
        enum key_meaning meaning = find_meaning(reader, value.key);
        if (meaning != KEY_ORDINARY) {
            note(reader, &annotated, meaning, &value);
        }
        if (is_wanted && meaning < KEY_KIND) {
            reader->path.length = 0;
            buffer_append(&reader->path, local_text(&reader->strings, value.key));
            add_value(decoder, &value);
        } else if (value_is_container(&value)) {
            value_pass_over(decoder, &value);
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
    struct value value = value_decode(&(struct decoder){reader, sequence}, annotation);
    *key = value.key;
    *number = value.type == VALUE_DOUBLE    ? protobuf_double(value.bits)
              : value.type == VALUE_INTEGER ? (double)(int64_t)value.bits
                                            : (double)value.bits;
    return value.type >= VALUE_UNSIGNED && value.type <= VALUE_DOUBLE;
}
