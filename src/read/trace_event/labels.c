// What PyTorch, from 2021 on, and other producers mean by their names and categories.
#include "base/words.h"
#include "io/json/number.h"
#include "model/exchange.h"
#include "model/nesting.h"
#include "read/trace_event/batch.h"
#include "read/vocabulary/vocabulary.h"

static const struct category_meaning {
    const char *name;
    enum convention convention;
    enum span_kind kind;
} plain_categories[] = {
    {"python_function", ORDINARY}, {"overhead", ORDINARY},
    {"Trace", WHOLE_RECORDING},    {"ac2g", LAUNCH_FLOW},
    {"async_gpu", LAUNCH_FLOW},    {"async_cpu_to_gpu", LAUNCH_FLOW},
    {"fwdbwd", AUTOGRAD_FLOW},     {"forward_backward", AUTOGRAD_FLOW},
};

// Not all that is drawn on a stream keeps the device busy.
static enum span_kind kind_on_stream(struct text category) {
    static const struct {
        const char *phrase;
        enum span_kind kind;
    } phrases[] = {{"memcpy", SPAN_COPY},
                   {"memset", SPAN_MEMSET},
                   {"sync", SPAN_DEVICE_MARKER},
                   {"wait", SPAN_DEVICE_MARKER},
                   {"annotation", SPAN_DEVICE_MARKER},
                   {"callback", SPAN_DEVICE_MARKER},
                   {"host node", SPAN_DEVICE_MARKER},
                   {"empty node", SPAN_DEVICE_MARKER},
                   {"event record", SPAN_DEVICE_MARKER},
                   {"runtime", SPAN_RUNTIME_CALL}};
    for (size_t index = 0; index < COUNT_OF(phrases); index++) {
        if (words_contain(category, phrases[index].phrase)) {
            return phrases[index].kind;
        }
    }
    return SPAN_KERNEL;
}

static struct category_meaning classify(struct text name, struct text category, bool is_on_stream) {
    enum span_kind kind = vocabulary_kind_of_category(name, category);
    if (kind != SPAN_PLAIN) {
        return (struct category_meaning){.kind = kind};
    }
    for (size_t index = 0; index < COUNT_OF(plain_categories); index++) {
        if (text_is(category, plain_categories[index].name)) {
            return plain_categories[index];
        }
    }
    struct category_meaning unknown = {.kind =
                                           is_on_stream ? kind_on_stream(category) : SPAN_PLAIN};
    if (text_is(category, "async") && text_is(name, "launch")) {
        unknown.convention = LAUNCH_FLOW;
    } else if (text_is(name, "[memory]")) {
        unknown.convention = ALLOCATOR_EVENT;
    } else if (text_is(name, "Record Window End")) {
        unknown.convention = LATE_MARKER;
    } else if (text_is(category, INCLUDE_CATEGORY) && text_equal(name, category)) {
        unknown.convention = INCLUDE;
    } else if (text_starts_with(name, TEXT("Total "))) {
        unknown.convention = CLANG_TOTAL;
    }
    return unknown;
}

// "<built-in method add of Tensor object at 0x7f3a>" would be a row for each object.
static string_id strip_address(struct batch *batch, string_id name) {
    struct text text = local_text(&batch->strings, name);
    const char *address = text_find(text, TEXT(" at 0x"));
    uint64_t value;
    if (!address || !text_ends_with(text, TEXT(">")) ||
        !decimal_parse_unsigned(text_between(address + strlen(" at "), text_end(text) - 1),
                                &value)) {
        return name;
    }
    batch->name_scratch.length = 0;
    buffer_append(&batch->name_scratch, text_between(text.bytes, address));
    buffer_append_byte(&batch->name_scratch, '>');
    return local_intern(&batch->strings, buffer_text(&batch->name_scratch));
}

static uint32_t find_label(struct batch *batch, string_id name, struct text category,
                           bool is_on_stream) {
    string_id category_id = local_intern(&batch->strings, category);
    uint32_t *index = map_at(&batch->label_indices, map_pack(name, category_id), is_on_stream);
    if (*index == NO_INDEX) {
        struct category_meaning meaning =
            classify(local_text(&batch->strings, name), category, is_on_stream);
        name = text_is(category, "python_function") ? strip_address(batch, name) : name;
        *index = (uint32_t)batch->labels.count;
        array_push(batch->labels, (struct local_label){.label = {name, category_id, meaning.kind},
                                                       .convention = meaning.convention,
                                                       .is_on_stream = is_on_stream,
                                                       .in_trace = NO_INDEX});
    }
    return *index;
}

// A stream alone could be anybody's argument, such as that of an HTTP/2 server.
static bool has_device_arguments(const struct json_record *record) {
    uint64_t stream;
    return json_has(record, FIELD_STREAM) &&
           (json_has(record, FIELD_CORRELATION) || json_has(record, FIELD_DEVICE)) &&
           json_unsigned(&record->values[FIELD_STREAM], &stream);
}

// The label that an export gives in its arguments, in place of the one that the category implies.
static uint32_t restate_label(struct batch *batch, const struct json_record *record,
                              uint32_t implied) {
    struct label label =
        exchange_restate(batch->labels.items[implied].label,
                         (struct label_words){json_source_text(json_get(record, FIELD_KIND)),
                                              json_source_text(json_get(record, FIELD_ROLE)),
                                              json_source_text(json_get(record, FIELD_CACHE))});
    uint32_t *index = map_at(&batch->label_indices, implied,
                             map_pack(label.kind + 1, label.role << 8 | label.cache));
    if (*index == NO_INDEX) {
        *index = (uint32_t)batch->labels.count;
        array_push(batch->labels, (struct local_label){label, ORDINARY, .in_trace = NO_INDEX});
    }
    return *index;
}

uint32_t batch_label(struct batch *batch, const struct json_record *record) {
    string_id name = local_intern(&batch->strings,
                                  json_text(json_get(record, FIELD_NAME), &batch->name_scratch));
    struct text category = json_text(json_get(record, FIELD_CATEGORY), &batch->text_scratch);
    bool is_on_stream = has_device_arguments(record);

    // A name nearly always keeps its category, which then need not be hashed.
    array_extend(batch->latest_label_of_name, (size_t)name + 1, NO_INDEX);
    uint32_t *latest = &batch->latest_label_of_name.items[name];
    const struct local_label *label = *latest == NO_INDEX ? NULL : &batch->labels.items[*latest];
    if (!label || label->is_on_stream != is_on_stream ||
        !text_equal(local_text(&batch->strings, label->label.category), category)) {
        *latest = find_label(batch, name, category, is_on_stream);
    }
    uint64_t restating =
        JSON_FIELD_BIT(FIELD_KIND) | JSON_FIELD_BIT(FIELD_ROLE) | JSON_FIELD_BIT(FIELD_CACHE);
    return record->present & restating ? restate_label(batch, record, *latest) : *latest;
}
