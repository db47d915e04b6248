// Checks a line and converts its fields. This runs on any thread, and sees nothing but the line.
#include "io/json/number.h"
#include "read/candle/line.h"
#include "read/vocabulary/vocabulary.h"

#define AS_ENTRY(key) [FIELD_##key] = {#key},

static const struct json_field fields[FIELD_COUNT] = {CANDLE_KEYS(AS_ENTRY)};

const struct json_schema candle_schema = {fields, FIELD_COUNT};
const char *const candle_pass_names[] = {"forward", "backward", "optimizer"};

struct candle_decoder {
    struct candle_batch *batch;
    const struct json_record *record;
    struct candle_line line;
    int fault; // or ISSUE_COUNT
};

static void insist(struct candle_decoder *decoder, bool holds, int otherwise) {
    if (!holds && decoder->fault == ISSUE_COUNT) {
        decoder->fault = otherwise;
    }
}

static bool has(const struct candle_decoder *decoder, enum field field) {
    return json_is_given(decoder->record, field);
}

static const struct json_value *need(struct candle_decoder *decoder, enum field field) {
    insist(decoder, has(decoder, field), ISSUE_MALFORMED_EVENT);
    return json_get(decoder->record, field);
}

static int64_t to_integer(struct candle_decoder *decoder, const struct json_value *value) {
    uint64_t number = 0;
    insist(decoder, json_unsigned(value, &number), ISSUE_MALFORMED_EVENT);
    return number > INT64_MAX ? INT64_MAX : (int64_t)number;
}

static int64_t integer_or(struct candle_decoder *decoder, enum field field, int64_t absent) {
    return has(decoder, field) ? to_integer(decoder, need(decoder, field)) : absent;
}

static int64_t read_integer(struct candle_decoder *decoder, enum field field) {
    return to_integer(decoder, need(decoder, field));
}

static double read_real(struct candle_decoder *decoder, enum field field) {
    double value = 0;
    insist(decoder, json_double(need(decoder, field), &value), ISSUE_MALFORMED_EVENT);
    return value;
}

static bool read_flag(struct candle_decoder *decoder, enum field field) {
    enum json_type type = json_get(decoder->record, field)->type;
    insist(decoder, !has(decoder, field) || type == JSON_TRUE || type == JSON_FALSE,
           ISSUE_MALFORMED_EVENT);
    return type == JSON_TRUE;
}

static string_id to_string(struct candle_decoder *decoder, const struct json_value *value) {
    insist(decoder, value->type == JSON_STRING, ISSUE_MALFORMED_EVENT);
    return local_intern(&decoder->batch->strings, json_text(value, &decoder->batch->scratch));
}

static string_id read_string(struct candle_decoder *decoder, enum field field) {
    return to_string(decoder, need(decoder, field));
}

static string_id optional_string(struct candle_decoder *decoder, enum field field) {
    return has(decoder, field) ? read_string(decoder, field) : EMPTY_STRING;
}

size_t candle_find_word(const struct json_value *value, const char *const *words, size_t count) {
    size_t index = 0;
    while (index < count && !text_is(json_source_text(value), words[index])) {
        index++;
    }
    return index;
}

static uint8_t read_word(struct candle_decoder *decoder, enum field field, const char *const *words,
                         size_t count) {
    size_t index = candle_find_word(need(decoder, field), words, count);
    insist(decoder, index < count, ISSUE_MALFORMED_EVENT);
    return (uint8_t)index;
}

// Whether it is the second of two words.
static bool read_either(struct candle_decoder *decoder, enum field field, const char *first,
                        const char *second) {
    return read_word(decoder, field, (const char *const[]){first, second}, 2) == 1;
}

static void read_category(struct candle_decoder *decoder) {
    static const char *const words[] = {"parameter", "activation", "gradient", "optimizer",
                                        "other"};
    if (has(decoder, FIELD_category)) {
        read_word(decoder, FIELD_category, words, COUNT_OF(words));
        decoder->line.category = read_string(decoder, FIELD_category);
    } else {
        decoder->line.category = local_intern(&decoder->batch->strings, TEXT("other"));
    }
}

// Leaves the sizes in the batch.
static void read_shape_and_type(struct candle_decoder *decoder) {
    struct candle_batch *batch = decoder->batch;
    const struct json_value *shape = need(decoder, FIELD_shape);
    insist(decoder, shape->type == JSON_ARRAY, ISSUE_MALFORMED_EVENT);
    batch->sizes.count = batch->scratch.length = 0;
    buffer_append_byte(&batch->scratch, '[');
    for (struct json_items sizes = json_items_of(shape); json_items_next(&sizes);) {
        buffer_append(&batch->scratch, batch->sizes.count > 0 ? TEXT(", ") : TEXT(""));
        buffer_append(&batch->scratch, json_source_text(&sizes.value));
        int64_t size = to_integer(decoder, &sizes.value);
        array_push(batch->sizes, size);
    }
    buffer_append_byte(&batch->scratch, ']');
    decoder->line.shape = local_intern(&batch->strings, buffer_text(&batch->scratch));
    decoder->line.type = read_string(decoder, FIELD_dtype);
}

static void read_footprint(struct candle_decoder *decoder, enum field dense_bytes) {
    const struct candle_batch *batch = decoder->batch;
    read_shape_and_type(decoder);
    decoder->line.device = optional_string(decoder, FIELD_device);
    struct text type = local_text(&batch->strings, decoder->line.type);
    decoder->line.bytes = integer_or(
        decoder, dense_bytes, tensor_dense_bytes(batch->sizes.items, batch->sizes.count, type));
}

static void decode_span_start(struct candle_decoder *decoder, struct candle_line *line) {
    static const char *const kinds[] = {"function", "op", "module"};
    line->id = read_string(decoder, FIELD_id);
    line->other = optional_string(decoder, FIELD_parent_id);
    line->name = read_string(decoder, FIELD_name);
    line->time_ns = read_integer(decoder, FIELD_start_ns);
    read_word(decoder, FIELD_span_kind, kinds, COUNT_OF(kinds));
    line->category = read_string(decoder, FIELD_span_kind);
    line->is_measured = read_flag(decoder, FIELD_measured);
    line->variety = has(decoder, FIELD_step)
                        ? read_word(decoder, FIELD_step, candle_pass_names, PASS_NONE)
                        : PASS_NONE;
}

static void decode_span_end(struct candle_decoder *decoder, struct candle_line *line) {
    line->id = read_string(decoder, FIELD_id);
    line->duration_ns = integer_or(decoder, FIELD_duration_ns, 0);
}

static void decode_operation(struct candle_decoder *decoder, struct candle_line *line) {
    index_array *inputs = &decoder->batch->inputs;
    line->id = read_string(decoder, FIELD_span_id);
    line->name = read_string(decoder, FIELD_op_name);
    line->tensor = optional_string(decoder, FIELD_output);
    line->time_ns = integer_or(decoder, FIELD_timestamp_ns, 0);
    line->duration_ns = read_integer(decoder, FIELD_duration_ns);
    read_footprint(decoder, FIELD_output_dense_bytes);
    const struct json_value *list = json_get(decoder->record, FIELD_inputs);
    insist(decoder, !has(decoder, FIELD_inputs) || list->type == JSON_ARRAY, ISSUE_MALFORMED_EVENT);
    line->first_input = (uint32_t)inputs->count;
    for (struct json_items ids = json_items_of(list); json_items_next(&ids); line->input_count++) {
        string_id id = to_string(decoder, &ids.value);
        array_push(*inputs, id);
    }
}

static void decode_tensor(struct candle_decoder *decoder, struct candle_line *line) {
    line->id = read_string(decoder, FIELD_span_id);
    line->tensor = read_string(decoder, FIELD_tensor_id);
    line->name = optional_string(decoder, FIELD_label);
    line->requires_gradient = read_flag(decoder, FIELD_requires_grad);
    read_footprint(decoder, FIELD_dense_bytes);
    read_category(decoder);
}

static void decode_statistics(struct candle_decoder *decoder, struct candle_line *line) {
    const struct candle_batch *batch = decoder->batch;
    line->id = read_string(decoder, FIELD_span_id);
    line->name = read_string(decoder, FIELD_label);
    read_shape_and_type(decoder);
    line->elements = read_integer(decoder, FIELD_elements);
    line->non_finite = read_integer(decoder, FIELD_non_finite);
    line->mean = read_real(decoder, FIELD_mean);
    line->rms = read_real(decoder, FIELD_rms);
    line->abs_max = read_real(decoder, FIELD_abs_max);
    bool is_counted =
        line->elements == tensor_dense_bytes(batch->sizes.items, batch->sizes.count, TEXT("u8")) &&
        line->non_finite <= line->elements;
    bool is_finite = isfinite(line->mean) && isfinite(line->rms) && isfinite(line->abs_max);
    insist(decoder,
           is_counted && is_finite && line->rms >= 0 && line->abs_max >= 0 &&
               text_trim(local_text(&batch->strings, line->name)).length > 0,
           ISSUE_MALFORMED_EVENT);
    if (line->non_finite > 0) { // the writer puts 0 for whatever came out NaN
        line->mean = line->rms = line->abs_max = NAN;
    }
}

static void decode_memory(struct candle_decoder *decoder, struct candle_line *line) {
    line->id = read_string(decoder, FIELD_span_id);
    line->other = read_string(decoder, FIELD_storage_id);
    line->tensor = read_string(decoder, FIELD_tensor_id);
    line->device = read_string(decoder, FIELD_device);
    line->time_ns = read_integer(decoder, FIELD_timestamp_ns);
    line->bytes = read_integer(decoder, FIELD_bytes);
    line->is_free = read_either(decoder, FIELD_action, "alloc", "free");
    read_category(decoder);
}

static void decode_memory_sample(struct candle_decoder *decoder, struct candle_line *line) {
    line->device = read_string(decoder, FIELD_device);
    line->time_ns = read_integer(decoder, FIELD_timestamp_ns);
    bool has_any = false;
    for (enum field field = FIELD_used_bytes; field <= FIELD_capacity_bytes; field++) {
        line->sampled_bytes[field - FIELD_used_bytes] = integer_or(decoder, field, UNKNOWN);
        has_any |= has(decoder, field);
    }
    insist(decoder, has_any, ISSUE_EMPTY_DEVICE_MEMORY_SAMPLE);
}

static void decode_interval(struct candle_decoder *decoder, struct candle_line *line) {
    line->id = read_string(decoder, FIELD_span_id);
    line->other = read_string(decoder, FIELD_stream_id);
    line->name = optional_string(decoder, FIELD_backend);
    line->clock = read_string(decoder, FIELD_clock_id);
    line->device = read_string(decoder, FIELD_device);
    line->time_ns = read_integer(decoder, FIELD_start_ns);
    line->duration_ns = read_integer(decoder, FIELD_duration_ns);
    insist(decoder, line->duration_ns > 0, ISSUE_EMPTY_DEVICE_INTERVAL);
}

static void decode_gradient(struct candle_decoder *decoder, struct candle_line *line) {
    line->id = read_string(decoder, FIELD_event_id);
    line->other = read_string(decoder, FIELD_root);
    line->name = read_string(decoder, FIELD_key);
    line->variety = read_word(decoder, FIELD_state, gradient_state_names, GRADIENT_STATE_COUNT);
    line->norm = has(decoder, FIELD_norm) ? read_real(decoder, FIELD_norm) : NAN;
}

static void decode_edge(struct candle_decoder *decoder, struct candle_line *line) {
    line->is_data_edge = read_either(decoder, FIELD_edge_kind, "call", "data");
    line->id = read_string(decoder, line->is_data_edge ? FIELD_from_tensor : FIELD_from_span);
    line->other = read_string(decoder, line->is_data_edge ? FIELD_to_tensor : FIELD_to_span);
    line->duration_ns = line->is_data_edge ? 0 : read_integer(decoder, FIELD_host_duration_ns);
}

static void decode_terminal(struct candle_decoder *decoder, struct candle_line *line) {
    line->has_failed = read_either(decoder, FIELD_outcome, "complete", "failed");
    line->time_ns = read_integer(decoder, FIELD_timestamp_ns);
    line->name = optional_string(decoder, FIELD_reason);
}

// In the order of enum line_kind.
static const char *const kinds[LINE_KIND_COUNT] = {
    "span_start",    "span_end",        "op",       "tensor", "tensor_stats", "memory",
    "device_memory", "device_interval", "gradient", "edge",   "terminal",     "meta"};

static void (*const decoders[LINE_META])(struct candle_decoder *decoder,
                                         struct candle_line *line) = {
    decode_span_start, decode_span_end, decode_operation,     decode_tensor,
    decode_statistics, decode_memory,   decode_memory_sample, decode_interval,
    decode_gradient,   decode_edge,     decode_terminal};

void candle_decode(void *batch, const struct json_record *record, int64_t offset) {
    struct candle_decoder decoder = {
        .batch = batch, .record = record, .line = {offset, UNKNOWN, UNKNOWN}, .fault = ISSUE_COUNT};
    struct candle_line *line = &decoder.line;
    line->kind = (uint8_t)candle_find_word(need(&decoder, FIELD_kind), kinds, LINE_KIND_COUNT);
    insist(&decoder, line->kind < LINE_KIND_COUNT, ISSUE_UNUSED_EVENT_KIND);
    if (line->kind < LINE_META) {
        decoders[line->kind](&decoder, line);
    }
    insist(&decoder, line->time_ns < LATEST_TIME_NS - LONGEST_DURATION_NS, ISSUE_TIME_OUT_OF_RANGE);
    insist(&decoder, line->duration_ns <= LONGEST_DURATION_NS, ISSUE_DURATION_OUT_OF_RANGE);
    if (decoder.fault == ISSUE_COUNT) {
        array_push(decoder.batch->lines, *line);
    } else {
        struct issue_tally tally = {.count = 1, .first_offset = offset};
        health_add_found(&decoder.batch->health,
                         (struct found_issue){candle_issue_type(decoder.fault), tally});
    }
}
