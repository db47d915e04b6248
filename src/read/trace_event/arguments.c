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

// Few arrays differ, so each spelling is respaced once.
static string_id intern_array(struct batch *batch, const struct json_value *array) {
    string_id spelling = strings_intern(&batch->array_spellings, json_source_text(array));
    array_extend(batch->respaced_arrays, (size_t)spelling + 1, NO_INDEX);
    string_id *respaced = &batch->respaced_arrays.items[spelling];
    if (*respaced == NO_INDEX) {
        *respaced = local_intern(&batch->strings, respace(array, &batch->text_scratch));
    }
    return *respaced;
}

static void add_argument(struct batch *batch, string_id key, const struct json_value *value) {
    struct argument argument = {key, ARGUMENT_INTEGER, 0};
    if (value->type != JSON_NUMBER || !json_integer(value, &argument.value) ||
        argument.value == UNKNOWN) {
        bool is_text = value->type == JSON_STRING || value->type == JSON_BARE_WORD;
        argument.type = is_text ? ARGUMENT_STRING : ARGUMENT_LITERAL;
        argument.value =
            value->type == JSON_ARRAY
                ? intern_array(batch, value)
                : local_intern(&batch->strings, json_text(value, &batch->text_scratch));
    }
    array_push(batch->arguments, argument);
}

static bool has_members(const struct json_value *value) {
    return value->type == JSON_OBJECT && value->length > strlen("{}");
}

// The batch's name scratch holds the path to the object.
static void add_members(struct batch *batch, const struct json_value *object) {
    struct buffer *path = &batch->name_scratch;
    size_t prefix_length = path->length;
    for (struct json_items items = json_items_of(object); json_items_next(&items);) {
        path->length = prefix_length;
        buffer_append(path, json_text(&items.key, &batch->text_scratch));
        struct text key = buffer_text(path);
        if (has_members(&items.value)) {
            buffer_append_byte(path, '.');
            add_members(batch, &items.value);
        } else if (argument_is_wanted(batch->wanted_arguments, key) &&
                   !text_starts_with(key, TEXT(OWN_ARGUMENT_PREFIX))) {
            add_argument(batch, local_intern(&batch->strings, key), &items.value);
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
    struct text start = find_literal_start(wanted->key);
    return start.length == 0 || mentions(source, start);
}

static const struct local_label *find_subject(struct batch *batch, uint32_t index) {
    struct local_label *local = &batch->labels.items[index];
    if (!local->has_subject) {
        struct text name = local_text(&batch->strings, local->label.name);
        local->has_subject = true;
        // A sync, a wait for an event, or the call that records one.
        local->concerns_wait = mentions(name, TEXT("Sync")) || mentions(name, TEXT("Event")) ||
                               mentions(name, TEXT("wait"));
        local->operates_collective =
            text_is(name, "record_param_comms") || text_starts_with(name, TEXT("c10d::"));
    }
    return local;
}

#define OPERATOR_FIELDS                                                                            \
    (JSON_FIELD_BIT(FIELD_INPUT_SHAPES) | JSON_FIELD_BIT(FIELD_INPUT_TYPES) |                      \
     JSON_FIELD_BIT(FIELD_INPUT_VALUES) | JSON_FIELD_BIT(FIELD_SEQUENCE) |                         \
     JSON_FIELD_BIT(FIELD_FORWARD_THREAD) | JSON_FIELD_BIT(FIELD_CALL_STACK) |                     \
     JSON_FIELD_BIT(FIELD_LAUNCHED_KERNEL) | JSON_FIELD_BIT(FIELD_COPIED_BYTES) |                  \
     JSON_FIELD_BIT(FIELD_BYTES) | JSON_FIELD_BIT(FIELD_TOTAL_ALLOCATED) |                         \
     JSON_FIELD_BIT(FIELD_TOTAL_RESERVED) | JSON_FIELD_BIT(FIELD_DEVICE_TYPE) |                    \
     JSON_FIELD_BIT(FIELD_DEVICE_ID))
#define WAIT_FIELDS                                                                                \
    (JSON_FIELD_BIT(FIELD_STREAM) | JSON_FIELD_BIT(FIELD_CORRELATION) |                            \
     JSON_FIELD_BIT(FIELD_AWAITED_STREAM) | JSON_FIELD_BIT(FIELD_RECORDING_CALL))
#define COLLECTIVE_FIELDS                                                                          \
    (JSON_FIELD_BIT(FIELD_COLLECTIVE) | JSON_FIELD_BIT(FIELD_GROUP) |                              \
     JSON_FIELD_BIT(FIELD_GROUP_RANKS))

// The scanner has found these members already, so the object need not be walked again.
static void add_fields(struct batch *batch, const struct json_record *record, uint64_t fields) {
    for (fields &= record->present; fields != 0; fields &= fields - 1) {
        int field = __builtin_ctzll(fields);
        if (batch->field_keys[field] == EMPTY_STRING) {
            batch->field_keys[field] =
                local_intern(&batch->strings, text_of(trace_event_fields[field].key));
        }
        if (!has_members(&record->values[field])) {
            add_argument(batch, batch->field_keys[field], &record->values[field]);
        }
    }
}

uint32_t batch_decode_arguments(struct batch *batch, const struct json_record *record,
                                uint32_t label) {
    const struct argument_choice *wanted = batch->wanted_arguments;
    const struct json_value *object = json_get(record, FIELD_ARGUMENTS);
    if (object->type != JSON_OBJECT) {
        return 0;
    }
    size_t before = batch->arguments.count;
    if ((general_arguments_are_wanted(wanted) && may_be_wanted(wanted, json_source_text(object))) ||
        (wanted->keeps_collectives && (record->present & COLLECTIVE_FIELDS ||
                                       find_subject(batch, label)->operates_collective))) {
        batch->name_scratch.length = 0;
        add_members(batch, object);
    } else {
        bool keeps_wait = wanted->keeps_waits && find_subject(batch, label)->concerns_wait;
        add_fields(batch, record,
                   (wanted->keeps_operators ? OPERATOR_FIELDS : 0) |
                       (keeps_wait ? WAIT_FIELDS : 0));
    }
    return (uint32_t)(batch->arguments.count - before);
}
