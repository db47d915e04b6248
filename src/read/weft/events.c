// The records that stand alone: the process, marks, gauges, flows, and spans that bring their
// times.
#include <inttypes.h>
#include <stdio.h>

#include <weft/calls.h>

#include "build/builder_measurements.h"
#include "read/weft/recording.h"

static event_id take_id(struct recording *recording, struct entry *entry) {
    return id_of_number(builder_id_texts(recording->builder), take_unsigned(&entry->fields));
}

void read_process(struct recording *recording, struct entry *entry) {
    struct builder *builder = recording->builder;
    recording->has_process = true;
    recording->process = builder_process(builder, take_id(recording, entry));
    string_id name = take_string(recording, entry);
    builder_process_naming(builder, recording->process)->name = name;
    recording->epoch_ns = take_signed(&entry->fields);
    bool has_counter = take_unsigned(&entry->fields);
    uint64_t mode = take_unsigned(&entry->fields);
    recording->mode = mode <= MODE_STOP_WHEN_FULL ? (enum recording_mode)mode : MODE_STREAM;
    recording->ring_bytes = take_unsigned(&entry->fields);
    builder_add_fact(builder, TEXT("program"), builder_text(builder, name));
    builder_add_fact(builder, TEXT("clock"),
                     has_counter ? TEXT("tick counter") : TEXT("monotonic"));
}

void read_moment(struct recording *recording, struct entry *entry) {
    uint64_t ticks = take_unsigned(&entry->fields);
    timebase_add(&recording->timebase, (struct moment){ticks, take_signed(&entry->fields)});
}

void read_fact(struct recording *recording, struct entry *entry) {
    struct builder *builder = recording->builder;
    struct text key = builder_text(builder, take_string(recording, entry));
    builder_add_fact(builder, key, builder_text(builder, take_string(recording, entry)));
}

static bool check_interval(struct recording *recording, const struct entry *entry, int64_t start_ns,
                           int64_t end_ns) {
    if (!check_time(recording, entry, start_ns) || !check_time(recording, entry, end_ns)) {
        return false;
    }
    enum issue fault = end_ns < start_ns                         ? ISSUE_NEGATIVE_DURATION
                       : end_ns - start_ns > LONGEST_DURATION_NS ? ISSUE_DURATION_OUT_OF_RANGE
                       : end_ns == 0                             ? ISSUE_ZERO_TIMESTAMP
                                                                 : ISSUE_COUNT;
    if (fault != ISSUE_COUNT) {
        report_entry(recording, entry, fault);
    }
    return fault == ISSUE_COUNT;
}

// A track's name stays text even if it looks like the number of a thread.
static uint32_t find_named_track(struct recording *recording, string_id name) {
    struct builder *builder = recording->builder;
    event_id id =
        ID_TEXT_BIT | strings_intern(builder_id_texts(builder), builder_text(builder, name));
    uint32_t track = builder_thread(builder, recording->process, id);
    builder_track_naming(builder, track)->name = name;
    return track;
}

void read_span(struct recording *recording, struct entry *entry) {
    string_id track = take_string(recording, entry);
    uint32_t label =
        builder_label(recording->builder, (struct label){take_string(recording, entry)});
    int64_t start_ns = take_signed(&entry->fields);
    int64_t end_ns = take_signed(&entry->fields);
    if (check_interval(recording, entry, start_ns, end_ns)) {
        builder_add_span(recording->builder,
                         track ? find_named_track(recording, track) : entry->track,
                         (struct span_draft){start_ns, end_ns - start_ns, NO_ID, label});
    }
}

void add_instant(struct recording *recording, const struct entry *entry, string_id name,
                 struct text category) {
    struct builder *builder = recording->builder;
    uint32_t label =
        builder_label(builder, (struct label){name, builder_string(builder, category)});
    builder_add_instant(builder, (struct instant){entry->time_ns, entry->track, label});
}

void read_mark(struct recording *recording, struct entry *entry) {
    add_instant(recording, entry, take_string(recording, entry), TEXT("mark"));
}

void read_message(struct recording *recording, struct entry *entry) {
    add_instant(recording, entry, take_string(recording, entry), TEXT("message"));
}

void add_sample(struct recording *recording, const struct entry *entry, string_id name,
                double value) {
    uint32_t counter = builder_counter(recording->builder, recording->process, name, UNIT_NUMBER);
    builder_add_sample(recording->builder, counter, (struct sample){entry->time_ns, value});
}

void read_gauge(struct recording *recording, struct entry *entry) {
    string_id name = take_string(recording, entry);
    double value = bytes_double(&entry->fields);
    if (isfinite(value)) {
        add_sample(recording, entry, name, value);
    } else {
        report_entry(recording, entry, ISSUE_NON_FINITE_NUMBER);
    }
}

void read_flow(struct recording *recording, struct entry *entry) {
    uint64_t phase = take_unsigned(&entry->fields);
    struct flow_point point = {entry->time_ns, .track = entry->track};
    point.phase = phase == WEFT_FLOW_BEGINS ? FLOW_START
                  : phase == WEFT_FLOW_ENDS ? FLOW_END
                                            : FLOW_STEP;
    point.label = builder_label(recording->builder, (struct label){take_string(recording, entry)});
    point.id = take_id(recording, entry);
    builder_add_flow_point(recording->builder, point);
}

static uint32_t find_device(struct recording *recording, uint64_t number) {
    struct builder *builder = recording->builder;
    char name[32];
    snprintf(name, sizeof name, "GPU %" PRIu64, number);
    uint32_t device =
        builder_process(builder, id_of_text(builder_id_texts(builder), text_of(name)));
    builder_process_naming(builder, device)->sort_index = (uint32_t)number;
    return device;
}

void read_device(struct recording *recording, struct entry *entry) {
    uint32_t device = find_device(recording, take_unsigned(&entry->fields));
    string_id model = take_string(recording, entry);
    builder_process_naming(recording->builder, device)->device_model = model;
}

static uint32_t take_integer_arguments(struct recording *recording, struct entry *entry) {
    for (uint64_t count = take_unsigned(&entry->fields); count > 0 && !entry->fields.has_failed;
         count--) {
        string_id key = take_string(recording, entry);
        int64_t value = take_signed(&entry->fields);
        if (wants_argument(recording, key) && value != UNKNOWN && !entry->fields.has_failed) {
            builder_add_argument(recording->builder,
                                 (struct argument){key, ARGUMENT_INTEGER, value});
        }
    }
    return builder_end_arguments(recording->builder);
}

// The categories are PyTorch's, so that one question serves both kinds of trace.
void read_activity(struct recording *recording, struct entry *entry) {
    static const struct {
        enum span_kind kind;
        const char *category;
    } meanings[] = {[ACTIVITY_RUNTIME_CALL] = {SPAN_RUNTIME_CALL, "cuda_runtime"},
                    [ACTIVITY_DRIVER_CALL] = {SPAN_RUNTIME_CALL, "cuda_driver"},
                    [ACTIVITY_KERNEL] = {SPAN_KERNEL, "kernel"},
                    [ACTIVITY_COPY] = {SPAN_COPY, "gpu_memcpy"},
                    [ACTIVITY_MEMSET] = {SPAN_MEMSET, "gpu_memset"}};
    struct builder *builder = recording->builder;
    uint64_t kind = take_unsigned(&entry->fields);
    if (kind >= COUNT_OF(meanings)) {
        report_entry(recording, entry, ISSUE_UNUSED_EVENT_KIND);
        return;
    }
    uint64_t device = take_unsigned(&entry->fields);
    event_id thread_or_stream = take_id(recording, entry);
    struct label label = {take_string(recording, entry), .kind = meanings[kind].kind};
    label.category = builder_string(builder, text_of(meanings[kind].category));
    int64_t start_ns = take_signed(&entry->fields);
    int64_t end_ns = take_signed(&entry->fields);
    event_id correlation = take_id(recording, entry);
    if (check_interval(recording, entry, start_ns, end_ns)) {
        uint32_t process = span_kind_side(label.kind) == SIDE_DEVICE
                               ? find_device(recording, device)
                               : recording->process;
        builder_add_span(builder, builder_thread(builder, process, thread_or_stream),
                         (struct span_draft){start_ns, end_ns - start_ns,
                                             correlation ? correlation : NO_ID,
                                             builder_label(builder, label),
                                             take_integer_arguments(recording, entry)});
    }
}

// The halves of a range may be reported in either order, and by different threads.
static void join_range(struct recording *recording, const struct entry *entry, uint64_t id,
                       struct half_range half) {
    uint32_t *index = map_at(&recording->range_ids, id, 0);
    struct half_range *other = *index == NO_INDEX ? NULL : &recording->ranges.items[*index];
    if (!other || !other->is_waiting || other->is_begin == half.is_begin) {
        *index = (uint32_t)recording->ranges.count;
        array_push(recording->ranges, half);
        return;
    }
    other->is_waiting = false;
    struct half_range begin = half.is_begin ? half : *other;
    int64_t end_ns = half.is_begin ? other->time_ns : half.time_ns;
    if (check_interval(recording, entry, begin.time_ns, end_ns)) {
        builder_add_span(
            recording->builder, begin.track,
            (struct span_draft){begin.time_ns, end_ns - begin.time_ns, NO_ID, begin.label});
    }
}

void read_range(struct recording *recording, struct entry *entry) {
    struct builder *builder = recording->builder;
    uint64_t phase = take_unsigned(&entry->fields);
    uint64_t id = take_unsigned(&entry->fields);
    struct half_range half = {.is_waiting = true, .is_begin = phase == RANGE_BEGIN};
    half.track = builder_thread(builder, recording->process, take_id(recording, entry));
    half.time_ns = take_signed(&entry->fields);
    struct label label = {take_string(recording, entry), .kind = SPAN_ANNOTATION};
    label.category = take_string(recording, entry);
    half.label = builder_label(builder, label);
    if (!check_time(recording, entry, half.time_ns)) {
        return;
    }
    if (phase == RANGE_BEGIN || phase == RANGE_END) {
        join_range(recording, entry, id, half);
    } else {
        builder_add_instant(builder, (struct instant){half.time_ns, half.track, half.label});
    }
}

void finish_ranges(struct recording *recording) {
    ARRAY_EACH (const struct half_range, half, recording->ranges) {
        if (half->is_waiting && half->is_begin) {
            builder_add_span(recording->builder, half->track,
                             (struct span_draft){half->time_ns, DURATION_OPEN, NO_ID, half->label});
        } else if (half->is_waiting) {
            builder_report(recording->builder, ISSUE_UNMATCHED_END, 1, UNKNOWN);
        }
    }
}
