// Checks a line and converts its fields. A key that is absent or null reads as zero.
#include "io/json/number.h"
#include "read/tracy/line.h"

// Each key is a field named after it.
// clang-format off
#define KEYS(KEY)                                                                                  \
    KEY(schema) KEY(v) KEY(seq) KEY(kind) KEY(time_ns) KEY(thread) KEY(id) KEY(name) KEY(text)     \
    KEY(function) KEY(file) KEY(line) KEY(color) KEY(value_u64) KEY(value_i64) KEY(value_f64)      \
    KEY(address) KEY(size) KEY(plot_unit) KEY(gpu_context) KEY(gpu_query) KEY(gpu_time)            \
    KEY(gpu_period) KEY(gpu_cpu_delta_ns) KEY(gpu_context_type) KEY(gpu_has_calibration)           \
    KEY(gpu_annotation_id)                                                                         \
    KEY(policy) KEY(state) KEY(capacity_bytes) KEY(retained_bytes) KEY(event_capacity_bytes)       \
    KEY(writer_capacity_bytes) KEY(observed_events) KEY(stored_events) KEY(retained_events)        \
    KEY(overwritten_events) KEY(dropped_events) KEY(oversized_events) KEY(partial_event_bytes)     \
    KEY(discarding_oversized_event)
// clang-format on

#define AS_FIELD(key) FIELD_##key,
#define AS_ENTRY(key) [FIELD_##key] = {#key},

enum field {
    FIELD_OTHER,
    KEYS(AS_FIELD) FIELD_COUNT
};

static const struct json_field fields[FIELD_COUNT] = {KEYS(AS_ENTRY)};

const struct json_schema tracy_schema = {fields, FIELD_COUNT};
const uint64_t tracy_required_fields = JSON_FIELD_BIT(FIELD_kind) | JSON_FIELD_BIT(FIELD_policy);

#define KIND(name, kind)                                                                           \
    { {name, sizeof(name) - 1}, kind }

// The commonest come first. Any other kind is counted as unused.
static const struct {
    struct text name;
    int kind;
} kinds[] = {
    KIND("gpu.time", GPU_RESULT),
    KIND("gpu.zone.begin", GPU_ZONE_BEGIN),
    KIND("gpu.zone.end", GPU_ZONE_END),
    KIND("zone.begin", LINE_ZONE_BEGIN),
    KIND("zone.end", LINE_ZONE_END),
    KIND("zone.text", LINE_ZONE_TEXT),
    KIND("zone.name", LINE_ZONE_NAME),
    KIND("zone.color", LINE_ZONE_COLOR),
    KIND("zone.value", LINE_ZONE_VALUE),
    KIND("gpu.context", GPU_CONTEXT),
    KIND("gpu.context.name", GPU_CONTEXT_NAME),
    KIND("gpu.calibration", GPU_CALIBRATION),
    KIND("gpu.time_sync", GPU_SYNC),
    KIND("gpu.annotation", GPU_ANNOTATION),
    KIND("gpu.annotation.name", GPU_ANNOTATION_NAME),
    KIND("start", LINE_START),
    KIND("stop", LINE_STOP),
    KIND("frame", LINE_FRAME),
    KIND("message", LINE_MESSAGE),
    KIND("app.info", LINE_APP_INFO),
    KIND("plot.config", LINE_PLOT_CONFIG),
    KIND("plot", LINE_PLOT),
    KIND("alloc", LINE_ALLOC),
    KIND("free", LINE_FREE),
    KIND("thread.name", LINE_THREAD_NAME),
    KIND("thread.context", LINE_THREAD_NAME),
    KIND("fiber.name", LINE_FIBER_NAME),
    KIND("lock.announce", LINE_LOCK_NAME),
    KIND("lock.name", LINE_LOCK_NAME),
    KIND("lock.wait", LINE_LOCK_WAIT),
    KIND("lock.shared.wait", LINE_LOCK_WAIT),
    KIND("lock.obtain", LINE_LOCK_OBTAIN),
    KIND("lock.shared.obtain", LINE_LOCK_OBTAIN),
};

struct tracy_decoder {
    struct tracy_batch *batch;
    const struct json_record *record;
    bool is_valid;
};

static inline bool has(const struct tracy_decoder *decoder, enum field field) {
    return json_is_given(decoder->record, field);
}

static inline uint64_t read_unsigned(struct tracy_decoder *decoder, enum field field,
                                     uint64_t most) {
    uint64_t value = 0;
    if (has(decoder, field)) {
        decoder->is_valid &=
            json_unsigned(&decoder->record->values[field], &value) && value <= most;
    }
    return value;
}

static inline int64_t read_signed(struct tracy_decoder *decoder, enum field field,
                                  int64_t if_absent) {
    int64_t value = if_absent;
    if (has(decoder, field)) {
        decoder->is_valid &= json_integer(&decoder->record->values[field], &value);
    }
    return value;
}

static double read_double(struct tracy_decoder *decoder, enum field field, double if_absent) {
    double value = if_absent;
    if (has(decoder, field)) {
        decoder->is_valid &= json_double(&decoder->record->values[field], &value);
    }
    return value;
}

static bool read_flag(struct tracy_decoder *decoder, enum field field) {
    enum json_type type = json_get(decoder->record, field)->type;
    decoder->is_valid &= !has(decoder, field) || type == JSON_TRUE || type == JSON_FALSE;
    return type == JSON_TRUE;
}

static inline struct text read_text(struct tracy_decoder *decoder, enum field field) {
    if (!has(decoder, field)) {
        return TEXT("");
    }
    decoder->is_valid &= decoder->record->values[field].type == JSON_STRING;
    return json_text(&decoder->record->values[field], &decoder->batch->scratch);
}

static inline string_id read_string(struct tracy_decoder *decoder, enum field field) {
    return has(decoder, field) ? local_intern(&decoder->batch->strings, read_text(decoder, field))
                               : EMPTY_STRING;
}

static bool read_choice(struct tracy_decoder *decoder, enum field field, const char *no,
                        const char *yes) {
    struct text word = read_text(decoder, field);
    decoder->is_valid &= text_is(word, no) || text_is(word, yes);
    return text_is(word, yes);
}

static void decode_flight(struct tracy_decoder *decoder) {
    struct flight_report report = {.is_present = true};
    uint64_t *counts[] = {&report.capacity_bytes,
                          &report.retained_bytes,
                          &report.event_capacity_bytes,
                          &report.writer_capacity_bytes,
                          &report.observed,
                          &report.stored,
                          &report.retained,
                          &report.overwritten,
                          &report.dropped,
                          &report.oversized,
                          &report.partial_event_bytes};
    for (unsigned index = 0; index < COUNT_OF(counts); index++) {
        *counts[index] = read_unsigned(decoder, FIELD_capacity_bytes + index, UINT64_MAX);
    }
    for (enum field field = FIELD_policy; field < FIELD_COUNT; field++) {
        decoder->is_valid &= has(decoder, field);
    }
    report.stops_when_full =
        read_choice(decoder, FIELD_policy, "overwrite_oldest", "stop_when_full");
    report.is_full = read_choice(decoder, FIELD_state, "accepting", "full");
    report.is_discarding = read_flag(decoder, FIELD_discarding_oversized_event);
    decoder->is_valid &= flight_report_is_valid(&report);
    if (decoder->is_valid) {
        decoder->batch->flight = report;
    }
}

static uint8_t find_kind(struct text name) {
    for (size_t index = 0; index < COUNT_OF(kinds); index++) {
        if (text_equal(name, kinds[index].name)) {
            return (uint8_t)kinds[index].kind;
        }
    }
    return LINE_UNUSED;
}

static bool has_needed_fields(const struct tracy_decoder *decoder, enum gpu_event_kind kind) {
    if (kind == GPU_ANNOTATION || kind == GPU_ANNOTATION_NAME) {
        return has(decoder, FIELD_gpu_annotation_id) &&
               has(decoder, kind == GPU_ANNOTATION ? FIELD_value_f64 : FIELD_name);
    }
    return !gpu_kind_reads_clock(kind) || has(decoder, FIELD_gpu_time);
}

static void decode_gpu_fields(struct tracy_decoder *decoder, struct tracy_line *line) {
    line->context = (uint32_t)read_unsigned(decoder, FIELD_gpu_context, UINT32_MAX);
    line->query = (uint32_t)read_unsigned(decoder, FIELD_gpu_query, UINT32_MAX);
    line->ticks = read_signed(decoder, FIELD_gpu_time, 0);
    line->flags |= (has(decoder, FIELD_gpu_query) ? GPU_HAS_QUERY : 0) |
                   (has(decoder, FIELD_gpu_time) ? GPU_HAS_TICKS : 0);
    if (line->kind == GPU_CONTEXT) {
        line->value = read_double(decoder, FIELD_gpu_period, 0);
        line->text = read_string(decoder, FIELD_gpu_context_type);
        line->is_calibrated = read_flag(decoder, FIELD_gpu_has_calibration);
    } else if (line->kind == GPU_CALIBRATION || line->kind == GPU_SYNC ||
               gpu_kind_is_annotation(line->kind)) {
        line->elapsed_ns = read_signed(decoder, FIELD_gpu_cpu_delta_ns, UNKNOWN);
        line->id = (uint64_t)read_signed(decoder, FIELD_gpu_annotation_id, 0);
        line->value = read_double(decoder, FIELD_value_f64, 0);
    }
    line->kind = has_needed_fields(decoder, line->kind) ? line->kind : LINE_INCOMPLETE;
}

static void decode_host_fields(struct tracy_decoder *decoder, struct tracy_line *line) {
    bool is_memory = line->kind == LINE_ALLOC || line->kind == LINE_FREE;
    line->id = read_unsigned(decoder, is_memory ? FIELD_address : FIELD_id, UINT64_MAX);
    line->count = is_memory ? read_unsigned(decoder, FIELD_size, INT64_MAX)
                  : line->kind == LINE_ZONE_VALUE
                      ? read_unsigned(decoder, FIELD_value_u64, UINT64_MAX)
                      : read_unsigned(decoder, FIELD_color, UINT32_MAX);
    line->source_line = (uint32_t)read_unsigned(decoder, FIELD_line, UINT32_MAX);
    line->text =
        read_string(decoder, line->kind == LINE_PLOT_CONFIG ? FIELD_plot_unit : FIELD_text);
    if (line->kind == LINE_PLOT) {
        // The writer leaves out a value that is not finite.
        line->value =
            read_double(decoder, FIELD_value_f64, read_double(decoder, FIELD_value_i64, NAN));
    }
    if (line->kind == LINE_ZONE_BEGIN && line->id == 0) {
        line->kind = LINE_INCOMPLETE;
    }
}

// Returns why the line cannot be used, or ISSUE_COUNT.
static enum issue decode_event(struct tracy_decoder *decoder, int64_t offset) {
    uint64_t time_ns = read_unsigned(decoder, FIELD_time_ns, UINT64_MAX);
    struct tracy_line line = {offset, (int64_t)time_ns,
                              .sequence = read_unsigned(decoder, FIELD_seq, UINT64_MAX),
                              .thread = read_unsigned(decoder, FIELD_thread, UINT64_MAX),
                              .flags = has(decoder, FIELD_name) ? GPU_HAS_NAME : 0};
    line.kind = find_kind(read_text(decoder, FIELD_kind));
    line.name = read_string(decoder, FIELD_name);
    line.function = read_string(decoder, FIELD_function);
    line.file = read_string(decoder, FIELD_file);
    if (line.kind <= LINE_LAST_GPU) {
        decode_gpu_fields(decoder, &line);
    } else if (line.kind != LINE_UNUSED) {
        decode_host_fields(decoder, &line);
    }
    read_unsigned(decoder, FIELD_v, 0);
    if (!decoder->is_valid || !has(decoder, FIELD_v) || !has(decoder, FIELD_kind)) {
        return ISSUE_MALFORMED_EVENT;
    }
    if (time_ns > LATEST_TIME_NS) {
        return ISSUE_TIME_OUT_OF_RANGE;
    }
    array_push(decoder->batch->lines, line);
    return ISSUE_COUNT;
}

void tracy_decode(void *decoded, const struct json_record *record, int64_t offset) {
    struct tracy_decoder decoder = {.batch = decoded, .record = record, .is_valid = true};
    struct text schema = read_text(&decoder, FIELD_schema);
    enum issue issue = ISSUE_MALFORMED_EVENT;
    if (text_equal(schema, TEXT("tracy.event/v0")) || !has(&decoder, FIELD_schema)) {
        issue = decode_event(&decoder, offset);
    } else if (text_is(schema, "tracy.flight/v0")) {
        decode_flight(&decoder);
        issue = decoder.is_valid ? ISSUE_COUNT : ISSUE_MALFORMED_METADATA;
    }
    if (issue != ISSUE_COUNT) {
        health_add(&decoder.batch->health, issue, (struct issue_tally){1, .first_offset = offset});
    }
}
