// Flattens an event's arguments.
#include "io/json/number.h"
#include "model/exchange.h"
#include "read/trace_event/batch.h"

// Spells an array the same way however its file was formatted: one space after each comma.
static struct text respace(const struct json_value *array, struct buffer *scratch) {
    struct buffer spelt = {0};
    struct text text = json_text(array, &spelt);
    scratch->length = 0;
    char *next = buffer_reserve(scratch, 2 * text.length);
    bool is_in_string = false, is_escaped = false;
    for (const char *byte = text.bytes; byte < text_end(text); byte++) {
        if (is_in_string || !json_is_space(*byte)) {
            *next++ = *byte;
        }
        if (!is_in_string && *byte == ',') {
            *next++ = ' ';
        }
        is_in_string ^= *byte == '"' && !is_escaped;
        is_escaped = *byte == '\\' && !is_escaped;
    }
    buffer_free(&spelt);
    return text_between(scratch->bytes, next);
}

static void add_argument(struct batch *batch, const struct json_value *value) {
    struct text key = buffer_text(&batch->name_scratch);
    if (!argument_is_wanted(batch->wanted_arguments, key) ||
        text_starts_with(key, TEXT(OWN_ARGUMENT_PREFIX))) {
        return;
    }
    struct argument argument = {local_intern(&batch->strings, key), ARGUMENT_INTEGER, 0};
    if (value->type != JSON_NUMBER || !json_integer(value, &argument.value) ||
        argument.value == UNKNOWN) {
        bool is_text = value->type == JSON_STRING || value->type == JSON_BARE_WORD;
        argument.type = is_text ? ARGUMENT_STRING : ARGUMENT_LITERAL;
        argument.value = local_intern(
            &batch->strings, value->type == JSON_ARRAY ? respace(value, &batch->text_scratch)
                                                       : json_text(value, &batch->text_scratch));
    }
    array_push(batch->arguments, argument);
}

// The batch's name scratch holds the path to the object.
static void add_members(struct batch *batch, const struct json_value *object) {
    struct buffer *path = &batch->name_scratch;
    size_t prefix_length = path->length;
    for (struct json_items items = json_items_of(object); json_items_next(&items);) {
        path->length = prefix_length;
        buffer_append(path, json_text(&items.key, &batch->text_scratch));
        if (items.value.type == JSON_OBJECT && items.value.length > strlen("{}")) {
            buffer_append_byte(path, '.');
            add_members(batch, &items.value);
        } else {
            add_argument(batch, &items.value);
        }
    }
}

// On texts this short, memchr is several times faster than memmem.
static bool mentions(struct text text, struct text part) {
    for (const char *found; (found = memchr(text.bytes, part.bytes[0], text.length));) {
        if (text_starts_with(text_between(found, text_end(text)), part)) {
            return true;
        }
        text = text_between(found + 1, text_end(text));
    }
    return false;
}

// What a file must spell out if it has the key: no dot, which may stand for nesting, and no
// character that may be a repair.
static struct text find_literal_start(const char *key) {
    size_t length = 0;
    while (key[length] >= ' ' && key[length] <= '~' && key[length] != '.') {
        length++;
    }
    return (struct text){key, length};
}

// Most commands want one key, and a search for it costs far less than decoding. A key could be
// spelt with escapes.
static bool may_be_wanted(const struct argument_choice *wanted, struct text source) {
    if (wanted->keeps_secrets) {
        return secret_may_be_in(source) || mentions(source, TEXT("\\u"));
    }
    if (wanted->keeps_all || mentions(source, TEXT("\\"))) {
        return true;
    }
    if (wanted->key) {
        struct text start = find_literal_start(wanted->key);
        if (start.length == 0 || mentions(source, start)) {
            return true;
        }
    }
    // The operators that send and receive take a list of tensors, as few others do.
    return wanted->keeps_collectives &&
           (mentions(source, TEXT(COLLECTIVE_NAME_ARGUMENT)) ||
            mentions(source, TEXT("Process Group ")) || mentions(source, TEXT("TensorList")));
}

// A sync, a wait for an event, or the call that records one.
static bool concerns_wait(const struct json_record *record) {
    struct text name = json_source_text(json_get(record, FIELD_NAME));
    return mentions(name, TEXT("Sync")) || mentions(name, TEXT("Event")) ||
           mentions(name, TEXT("wait"));
}

uint32_t batch_decode_arguments(struct batch *batch, const struct json_record *record) {
    const struct json_value *object = json_get(record, FIELD_ARGUMENTS);
    size_t before = batch->arguments.count;
    if (object->type == JSON_OBJECT &&
        (may_be_wanted(batch->wanted_arguments, json_source_text(object)) ||
         (batch->wanted_arguments->keeps_waits && concerns_wait(record)))) {
        batch->name_scratch.length = 0;
        add_members(batch, object);
    }
    return (uint32_t)(batch->arguments.count - before);
}
