// An event: its times, its label, its arguments, and the flows that tie it to others.
#include <inttypes.h>

#include "base/search.h"
#include "read/texts.h"
#include "read/vocabulary/vocabulary.h"
#include "read/vocabulary/xla.h"
#include "read/xplane/state.h"

#define PICOSECONDS_IN_NS 1000
#define LONGEST_DETAILS 256 // of a copy, as far as its size is looked for

static void decode_type(struct xplane_reader *reader, struct xplane_type *type, bool is_on_device) {
    struct text name = protobuf_find(type->message, TYPE_NAME).text;
    struct text display_name = protobuf_find(type->message, TYPE_DISPLAY_NAME).text;
    reader->arguments.count = 0;
    struct byte_reader bytes = bytes_of(type->message);
    for (struct protobuf_field field; protobuf_next(&bytes, &field);) {
        if (field.number == TYPE_STAT) {
            stats_read(reader, field.text, &type->stats);
        }
    }
    if (bytes.has_failed) {
        xplane_report(reader, ISSUE_MALFORMED_METADATA);
    }
    // A TPU's operation is named by its whole instruction: "%add.1 = f32[8] add(...)".
    struct text shown = display_name.length > 0 ? display_name : name;
    if (is_on_device && text_starts_with(shown, TEXT("%"))) {
        struct text rest = text_from(shown, 1);
        shown = take_until(&rest, ' ');
    }
    type->name = intern_repaired(reader->builder, shown, reader->offset);
    if (name.length > 0 && !text_equal(shown, name) &&
        reading_wants(reader->reading, "long_name")) {
        array_push(reader->arguments,
                   (struct argument){.key = builder_string(reader->builder, TEXT("long_name")),
                                     .type = ARGUMENT_STRING,
                                     .value = intern_repaired_quietly(reader->builder, name)});
    }
    array_append(type->arguments, reader->arguments.items, reader->arguments.count);
    type->is_decoded = true;
}

static bool is_on_device(enum line_sort role) {
    return role != LINE_OF_THREAD && role != LINE_OF_ASIDES;
}

// An event whose type is missing keeps its time, which is all that a device's figures need.
static void read_name_and_stats(struct xplane_reader *reader, struct text message, uint64_t type_id,
                                struct xplane_event *event) {
    uint32_t index = map_get(&reader->plane.event_type_of_id, type_id, 0);
    if (index == NO_INDEX) {
        reader->arguments.count = 0;
        xplane_report(reader, ISSUE_DANGLING_REFERENCE);
        return;
    }
    struct xplane_type *type = &reader->plane.event_types.items[index];
    if (!type->is_decoded) {
        decode_type(reader, type, is_on_device(event->role));
    }
    event->name = type->name;
    event->stats = type->stats;
    reader->arguments.count = 0;
    array_append(reader->arguments, type->arguments.items, type->arguments.count);
    struct byte_reader bytes = bytes_of(message);
    for (struct protobuf_field field; protobuf_next(&bytes, &field);) {
        if (field.number == EVENT_STAT) {
            stats_read(reader, field.text, &event->stats);
        }
    }
}

static struct label label_on_thread(struct xplane_reader *reader,
                                    const struct xplane_event *event) {
    struct builder *builder = reader->builder;
    const struct stats *stats = &event->stats;
    struct label label = {.name = event->name};
    if (stats_have(stats, KNOWN_STEP) && stats->values[KNOWN_ROOT] != 0) {
        label.category = builder_printf(builder, STEP_PREFIX "%" PRId64, stats->values[KNOWN_STEP]);
        label.kind = SPAN_ANNOTATION;
    } else if (stats_have(stats, KNOWN_CORRELATION)) {
        label.category = builder_string(builder, TEXT("Runtime"));
        label.kind = SPAN_RUNTIME_CALL;
    } else if (stats_have(stats, KNOWN_OPERATION)) {
        label.category = xplane_category(reader, event);
        label.kind = SPAN_OPERATOR;
    } else if (text_starts_with(builder_text(builder, event->name), TEXT("$"))) {
        label.category = builder_string(builder, TEXT(XLA_PYTHON_CATEGORY));
    }
    return label;
}

static struct label label_on_stream(struct builder *builder, const struct xplane_event *event) {
    struct text name = builder_text(builder, event->name);
    struct label label = {.name = event->name, .kind = SPAN_KERNEL};
    const char *category = "kernel";
    if (stats_have(&event->stats, KNOWN_COPY) || text_starts_with(name, TEXT("Memcpy"))) {
        label.kind = SPAN_COPY;
        category = "gpu_memcpy";
    } else if (stats_have(&event->stats, KNOWN_MEMSET) || text_starts_with(name, TEXT("Memset"))) {
        label.kind = SPAN_MEMSET;
        category = "gpu_memset";
    } else if (stats_have(&event->stats, KNOWN_MEMORY_CALL) ||
               text_starts_with(name, TEXT("NVTX:"))) {
        label.kind = SPAN_DEVICE_MARKER;
        category = "gpu_user_annotation";
    }
    label.category = builder_string(builder, text_of(category));
    return label;
}

static struct label label_of(struct xplane_reader *reader, const struct xplane_event *event) {
    struct label repeat = {.name = event->name, .kind = SPAN_DEVICE_MARKER, .role = ROLE_REPEAT};
    struct text start = builder_text(reader->builder, event->name);
    start.length = (size_t)smaller((int64_t)start.length, LONGEST_DETAILS);
    switch (event->role) {
    case LINE_OF_THREAD:
        return label_on_thread(reader, event);
    case LINE_OF_STREAM:
        return label_on_stream(reader->builder, event);
    case LINE_OF_OPERATIONS:
        return xla_is_control_flow(start)
                   ? repeat
                   : (struct label){.name = event->name,
                                    .category = xplane_category(reader, event),
                                    .kind = SPAN_KERNEL};
    case LINE_OF_ASIDES:
        return (struct label){.name = event->name, .role = ROLE_REPEAT};
    default:
        return repeat;
    }
}

// A copy's details read "kind_src:pinned kind_dst:device size:4096 dest:0 async:1".
static int64_t find_copied_bytes(const struct builder *builder, const struct stats *stats) {
    struct text details = builder_text(builder, stats_text(stats, KNOWN_COPY));
    details.length = (size_t)smaller((int64_t)details.length, LONGEST_DETAILS);
    const char *size = text_find(details, TEXT("size:"));
    return size ? parse_count(
                      leading_digits(text_between(size + strlen("size:"), text_end(details))))
                : UNKNOWN;
}

static uint32_t end_arguments(const struct xplane_reader *reader, const struct xplane_event *event,
                              enum span_kind kind) {
    ARRAY_EACH (const struct argument, argument, reader->arguments) {
        builder_add_argument(reader->builder, *argument);
    }
    if (kind == SPAN_COPY) {
        reading_add_argument(reader->reading, operator_key_name(COPY_BYTES), ARGUMENT_INTEGER,
                             find_copied_bytes(reader->builder, &event->stats));
    }
    return builder_end_arguments(reader->builder);
}

// Ids hold only among the flows of one type, so each type has a label. That of launches has no
// type.
static uint32_t label_flow(struct xplane_reader *reader, bool is_launch, int64_t type) {
    uint32_t *label = map_at(&reader->flow_labels, is_launch, (uint64_t)type);
    if (*label == NO_INDEX) {
        struct builder *builder = reader->builder;
        string_id name = is_launch ? builder_string(builder, TEXT("launch"))
                                   : builder_printf(builder, "context %" PRId64, type);
        *label = builder_label(builder, (struct label){.name = name});
    }
    return *label;
}

static void add_point(const struct xplane_reader *reader, const struct xplane_event *event,
                      struct flow_point point) {
    point.time_ns = event->start_ns;
    point.track = event->track;
    point.may_stay_alone = true;
    builder_add_flow_point(reader->builder, point);
}

static void add_contexts(struct xplane_reader *reader, const struct xplane_event *event,
                         uint32_t handle) {
    const int64_t *values = event->stats.values;
    if (stats_have(&event->stats, KNOWN_PRODUCER)) {
        uint32_t label = label_flow(reader, false, values[KNOWN_PRODUCER_TYPE]);
        add_point(reader, event,
                  (struct flow_point){.id = (event_id)values[KNOWN_PRODUCER],
                                      .label = label,
                                      .phase = FLOW_START,
                                      .span = handle});
    }
    if (stats_have(&event->stats, KNOWN_CONSUMER)) {
        struct flow_point point = {.id = (event_id)values[KNOWN_CONSUMER],
                                   .label = label_flow(reader, false, values[KNOWN_CONSUMER_TYPE]),
                                   .phase = FLOW_END,
                                   .span = handle};
        add_point(reader, event, point);
        if (event->role == LINE_OF_PROGRAMS) {
            array_push(reader->plane.programs, (struct program_run){.start_ns = event->start_ns,
                                                                    .end_ns = event->end_ns,
                                                                    .flow_label = point.label,
                                                                    .flow_id = point.id});
        }
    }
}

// A span carries a handle in place of a correlation, so launches are given as flows, which the
// builder turns into launches. A TPU's operation was launched by whatever queued its program.
static void add_launch(struct xplane_reader *reader, const struct xplane_event *event,
                       enum span_kind kind, uint32_t handle) {
    bool is_work = span_kind_is_device_work(kind);
    struct flow_point point = {.phase = is_work ? FLOW_END : FLOW_START, .span = handle};
    if (stats_have(&event->stats, KNOWN_CORRELATION) && (is_work || kind == SPAN_RUNTIME_CALL)) {
        point.label = label_flow(reader, true, 0);
        point.id = (event_id)event->stats.values[KNOWN_CORRELATION];
        add_point(reader, event, point);
    } else if (is_work) {
        const struct program_run *programs = reader->plane.programs.items;
        size_t later;
        SEARCH_FIRST(later, 0, reader->plane.programs.count,
                     programs[later].start_ns > event->start_ns);
        if (later > 0 && event->start_ns <= programs[later - 1].end_ns) {
            point.label = programs[later - 1].flow_label;
            point.id = programs[later - 1].flow_id;
            add_point(reader, event, point);
        }
    }
}

static void add_event(struct xplane_reader *reader, const struct xplane_event *event,
                      bool has_duration) {
    struct builder *builder = reader->builder;
    struct label label = label_of(reader, event);
    struct span_draft span = {.start_ns = event->start_ns,
                              .duration_ns = event->end_ns - event->start_ns,
                              .label = event_label(builder, label),
                              .arguments = end_arguments(reader, event, label.kind)};
    uint32_t handle = NO_HANDLE;
    if (!has_duration && label.kind == SPAN_PLAIN) {
        builder_add_instant(builder, (struct instant){.time_ns = span.start_ns,
                                                      .track = event->track,
                                                      .label = span.label,
                                                      .arguments = span.arguments});
    } else {
        handle = builder_span_handle(builder);
        span.correlation = handle_as_correlation(handle);
        builder_add_span(builder, event->track, span);
        add_launch(reader, event, label.kind, handle);
    }
    add_contexts(reader, event, handle);
    if (span_kind_is_device_work(label.kind)) {
        xplane_state_owner(reader, event, &span, handle);
    } else if (event->role == LINE_OF_THREAD) {
        xplane_see_allocation(reader, event);
    }
}

// Starts and ends are rounded, and not durations, so that children stay inside their parents.
static int64_t place_time(int64_t line_start_ns, int64_t offset_ps) {
    int64_t whole_ns = offset_ps / PICOSECONDS_IN_NS, rest_ps = offset_ps % PICOSECONDS_IN_NS;
    whole_ns += (rest_ps >= PICOSECONDS_IN_NS / 2) - (rest_ps < -PICOSECONDS_IN_NS / 2);
    return add_saturating(line_start_ns, whole_ns);
}

void xplane_read_event(struct xplane_reader *reader, struct text message, uint32_t track,
                       enum line_sort role, int64_t line_start_ns) {
    int64_t numbers[EVENT_OCCURRENCES + 1] = {0};
    bool is_total = false;
    struct byte_reader bytes = bytes_of(message);
    for (struct protobuf_field field; protobuf_next(&bytes, &field);) {
        is_total |= field.number == EVENT_OCCURRENCES;
        if (field.number < COUNT_OF(numbers)) {
            numbers[field.number] = (int64_t)field.value;
        }
    }
    int64_t end_ps;
    bool overflows =
        __builtin_add_overflow(numbers[EVENT_OFFSET_PS], numbers[EVENT_DURATION_PS], &end_ps);
    struct xplane_event event = {.track = track,
                                 .role = role,
                                 .start_ns = place_time(line_start_ns, numbers[EVENT_OFFSET_PS]),
                                 .end_ns = place_time(line_start_ns, end_ps)};
    if (bytes.has_failed || is_total) {
        xplane_report(reader, bytes.has_failed ? ISSUE_MALFORMED_EVENT : ISSUE_UNUSED_EVENT_KIND);
    } else if (numbers[EVENT_DURATION_PS] < 0) {
        xplane_report(reader, ISSUE_NEGATIVE_DURATION);
    } else if (overflows || event.start_ns < EARLIEST_TIME_NS || event.end_ns > LATEST_TIME_NS) {
        xplane_report(reader, ISSUE_TIME_OUT_OF_RANGE);
    } else {
        read_name_and_stats(reader, message, (uint64_t)numbers[EVENT_TYPE], &event);
        add_event(reader, &event, numbers[EVENT_DURATION_PS] > 0);
    }
}
