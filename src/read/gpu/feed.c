#include "read/gpu/feed.h"

#include <inttypes.h>

#include "base/decimal.h"
#include "read/conventions.h"
#include "read/gpu/names.h"
#include "read/texts.h"
#include "read/vocabulary.h"

struct gpu_feed gpu_begin(const struct reading *reading, const char *format) {
    builder_begin_source(reading->builder, reading->path, format);
    return (struct gpu_feed){reading, reading->builder,
                             any_argument_is_wanted(&reading->options->arguments), UNKNOWN};
}

bool gpu_end(struct gpu_feed *feed, int64_t bytes) {
    map_free(&feed->machines);
    map_free(&feed->streams);
    map_free(&feed->stream_owners);
    strings_free(&feed->range_names);
    array_free(feed->range_labels);
    strings_free(&feed->signatures);
    array_free(feed->kernel_names);
    buffer_free(&feed->scratch);
    builder_source(feed->builder)->bytes = bytes;
    return builder_end_source(feed->builder);
}

void gpu_refuse(const struct reading *reading, const char *predicate) {
    health_add(builder_health(reading->builder), ISSUE_UNREADABLE_FILE,
               (struct issue_tally){1, reading->path, UNKNOWN});
    error_set(reading->refusal, "%s", predicate);
}

void gpu_report(struct gpu_feed *feed, enum issue issue) {
    builder_report(feed->builder, issue, 1, feed->offset);
}

string_id gpu_string(struct gpu_feed *feed, struct text text) {
    return intern_repaired(feed->builder, text, feed->offset);
}

uint32_t gpu_label(struct gpu_feed *feed, struct text name, const char *category,
                   enum span_kind kind) {
    struct label label = {gpu_string(feed, name), .kind = kind};
    label.category = gpu_string(feed, text_of(category));
    return event_label(feed->builder, label);
}

uint32_t gpu_kernel_label(struct gpu_feed *feed, struct text name, struct text signature) {
    uint32_t traits = vocabulary_traits(signature, SPAN_KERNEL);
    if (signature.length > 0 && vocabulary_traits(name, SPAN_KERNEL) != traits) {
        name = qualified_kernel_name(signature);
        name = vocabulary_traits(name, SPAN_KERNEL) == traits ? name : signature;
    }
    return gpu_label(feed, name, "kernel", SPAN_KERNEL);
}

struct kernel_name gpu_kernel_name(struct gpu_feed *feed, struct text signature) {
    string_id id = strings_intern(&feed->signatures, signature);
    array_extend(feed->kernel_names, (size_t)id + 1, (struct kernel_name){NO_INDEX});
    struct kernel_name *name = &feed->kernel_names.items[id];
    if (name->label == NO_INDEX) {
        name->full = gpu_string(feed, signature);
        signature = builder_text(feed->builder, name->full);
        name->label = gpu_kernel_label(feed, short_kernel_name(signature), signature);
    }
    return *name;
}

static void add_argument(struct gpu_feed *feed, const char *key, enum argument_type type,
                         int64_t value) {
    builder_add_argument(feed->builder,
                         (struct argument){gpu_string(feed, text_of(key)), type, value});
}

static void add_range_fields(struct gpu_feed *feed, struct text fields) {
    for (struct text name, value; next_range_field(&fields, &name, &value);) {
        const char *key = text_is(name, "sizes")   ? "Input Dims"
                          : text_is(name, "seq")   ? "seq"
                          : text_is(name, "op_id") ? "op_id"
                                                   : "input_op_ids";
        int64_t number;
        if (decimal_parse_integer(value, &number)) {
            gpu_add_integer(feed, key, number);
        } else if (gpu_wants(feed, key)) {
            add_argument(feed, key, ARGUMENT_LITERAL, gpu_string(feed, value));
        }
    }
}

uint32_t gpu_range_label(struct gpu_feed *feed, struct text text) {
    struct text fields;
    struct text name = split_range_name(text, &fields);
    bool *has_shapes = &builder_source(feed->builder)->has_tensor_shapes;
    *has_shapes = *has_shapes || memchr(fields.bytes, '[', fields.length);
    if (feed->wants_arguments) {
        add_range_fields(feed, fields);
    }
    string_id id = strings_intern(&feed->range_names, name);
    array_extend(feed->range_labels, (size_t)id + 1, NO_INDEX);
    if (feed->range_labels.items[id] == NO_INDEX) {
        feed->range_labels.items[id] = gpu_label(feed, name, "user_annotation", SPAN_ANNOTATION);
    }
    return feed->range_labels.items[id];
}

uint32_t gpu_machine(struct gpu_feed *feed, int64_t id) {
    uint32_t *number = map_at(&feed->machines, (uint64_t)id, 0);
    *number = *number == NO_INDEX ? (uint32_t)feed->machines.count - 1 : *number;
    return *number;
}

// Starts a name in the scratch buffer: "GPU 2", or "GPU 2 of machine 1" on any but the first.
static void describe(struct gpu_feed *feed, const char *noun, int64_t number, uint32_t machine) {
    feed->scratch.length = 0;
    buffer_printf(&feed->scratch, number == UNKNOWN ? "%s" : "%s %" PRId64, noun, number);
    if (machine > 0) {
        buffer_printf(&feed->scratch, " of machine %" PRIu32, machine);
    }
}

static event_id described_id(struct gpu_feed *feed) {
    return id_of_text(builder_id_texts(feed->builder), buffer_text(&feed->scratch));
}

uint32_t gpu_process(struct gpu_feed *feed, uint32_t machine, int64_t pid) {
    if (machine == 0 && pid >= 0) {
        return builder_process(feed->builder, (event_id)pid);
    }
    describe(feed, "process", pid, machine);
    return builder_process(feed->builder, described_id(feed));
}

void gpu_name_process(struct gpu_feed *feed, uint32_t process, struct text name, int64_t pid) {
    if (name.length > 0 && pid != UNKNOWN) {
        feed->scratch.length = 0;
        buffer_append(&feed->scratch, name);
        buffer_printf(&feed->scratch, " (%" PRId64 ")", pid);
        builder_process_naming(feed->builder, process)->name =
            gpu_string(feed, buffer_text(&feed->scratch));
    }
}

// Its id is text, so that it cannot be that of a process.
uint32_t gpu_device(struct gpu_feed *feed, uint32_t machine, int64_t device) {
    describe(feed, "GPU", device, machine);
    uint32_t process = builder_process(feed->builder, described_id(feed));
    struct naming *naming = builder_process_naming(feed->builder, process);
    naming->name = naming->device_name = builder_string(feed->builder, buffer_text(&feed->scratch));
    naming->sort_index = (int64_t)map_pack(machine, (uint32_t)device);
    return process;
}

uint32_t gpu_thread(struct gpu_feed *feed, uint32_t process, int64_t tid) {
    if (tid >= 0) {
        return builder_thread(feed->builder, process, (event_id)tid);
    }
    describe(feed, "thread", tid, 0);
    return builder_thread(feed->builder, process, described_id(feed));
}

uint32_t gpu_lane(struct gpu_feed *feed, uint32_t process, const char *category, int64_t id) {
    return builder_async_lane(feed->builder, process, gpu_string(feed, text_of(category)),
                              (event_id)larger(id, 0), true);
}

// Where processes share a device, the first to use a stream's number has it to itself.
static uint32_t create_stream(struct gpu_feed *feed, struct gpu_place place) {
    uint32_t device = gpu_device(feed, place.machine, place.device);
    uint32_t *owner =
        map_at(&feed->stream_owners, map_pack(device, place.is_queue), (uint64_t)place.stream);
    bool is_first = *owner == NO_INDEX;
    *owner = 0;
    const char *noun = place.stream == UNKNOWN ? "whole device"
                       : place.is_queue        ? "queue"
                                               : "stream";
    describe(feed, noun, place.stream, 0);
    if (!is_first) {
        buffer_printf(&feed->scratch, " of process %" PRId64, place.pid);
    }
    bool is_number = is_first && !place.is_queue && place.stream >= 0;
    uint32_t track = builder_thread(feed->builder, device,
                                    is_number ? (event_id)place.stream : described_id(feed));
    builder_track_naming(feed->builder, track)->sort_index =
        place.stream < 0 ? INT64_MAX : place.stream;
    return track;
}

uint32_t gpu_stream(struct gpu_feed *feed, struct gpu_place place) {
    uint64_t device = map_pack(place.machine << 1 | place.is_queue, (uint32_t)place.device);
    uint32_t stream = place.stream == UNKNOWN ? NO_INDEX : (uint32_t)place.stream;
    uint32_t *track = map_at(&feed->streams, device, map_pack((uint32_t)place.pid, stream));
    if (*track == NO_INDEX) {
        *track = create_stream(feed, place);
    }
    return *track;
}

uint32_t gpu_stream_or_queue(struct gpu_feed *feed, struct gpu_place place, int64_t queue) {
    place.is_queue = place.stream <= 0 && queue > 0;
    place.stream = place.is_queue ? queue : place.stream;
    return gpu_stream(feed, place);
}

bool gpu_wants(const struct gpu_feed *feed, const char *key) {
    return feed->wants_arguments &&
           argument_is_wanted(&feed->reading->options->arguments, text_of(key));
}

void gpu_add_integer(struct gpu_feed *feed, const char *key, int64_t value) {
    if (value != UNKNOWN && gpu_wants(feed, key) &&
        !feed->reading->options->arguments.keeps_secrets) {
        add_argument(feed, key, ARGUMENT_INTEGER, value);
    }
}

void gpu_add_text(struct gpu_feed *feed, const char *key, struct text value) {
    if (value.length > 0 && gpu_wants(feed, key)) {
        add_argument(feed, key, ARGUMENT_STRING, gpu_string(feed, value));
    }
}

void gpu_add_string(struct gpu_feed *feed, const char *key, string_id value) {
    if (value != EMPTY_STRING && gpu_wants(feed, key)) {
        add_argument(feed, key, ARGUMENT_STRING, value);
    }
}

static void add_scratch_literal(struct gpu_feed *feed, const char *key) {
    add_argument(feed, key, ARGUMENT_LITERAL,
                 builder_string(feed->builder, buffer_text(&feed->scratch)));
}

void gpu_add_real(struct gpu_feed *feed, const char *key, double value) {
    if (gpu_wants(feed, key)) {
        feed->scratch.length = 0;
        spell_real(&feed->scratch, value);
        add_scratch_literal(feed, key);
    }
}

void gpu_add_triple(struct gpu_feed *feed, const char *key, int64_t x, int64_t y, int64_t z) {
    if (x != UNKNOWN && y != UNKNOWN && z != UNKNOWN && gpu_wants(feed, key)) {
        feed->scratch.length = 0;
        buffer_printf(&feed->scratch, "[%" PRId64 ", %" PRId64 ", %" PRId64 "]", x, y, z);
        add_scratch_literal(feed, key);
    }
}

bool gpu_check_time(struct gpu_feed *feed, int64_t time_ns) {
    if (time_ns >= EARLIEST_TIME_NS && time_ns <= LATEST_TIME_NS) {
        return true;
    }
    gpu_report(feed, time_ns == UNKNOWN ? ISSUE_MALFORMED_EVENT : ISSUE_TIME_OUT_OF_RANGE);
    return false;
}

bool gpu_check_times(struct gpu_feed *feed, int64_t start_ns, int64_t end_ns) {
    if (!gpu_check_time(feed, start_ns) || !gpu_check_time(feed, end_ns)) {
        return false;
    }
    if (end_ns < start_ns) {
        gpu_report(feed, ISSUE_NEGATIVE_DURATION);
    } else if (end_ns - start_ns > LONGEST_DURATION_NS) {
        gpu_report(feed, ISSUE_DURATION_OUT_OF_RANGE);
    } else if (start_ns == 0 && end_ns == 0) {
        // What drivers give to work that they have no time for.
        gpu_report(feed, ISSUE_ZERO_TIMESTAMP);
    } else {
        return true;
    }
    return false;
}

static uint32_t take_arguments(struct gpu_feed *feed) {
    return feed->wants_arguments ? builder_end_arguments(feed->builder) : NO_ARGUMENTS;
}

void gpu_add_span(struct gpu_feed *feed, uint32_t track, uint32_t label, int64_t start_ns,
                  int64_t end_ns, event_id correlation) {
    int64_t duration_ns = end_ns == UNKNOWN ? DURATION_OPEN : end_ns - start_ns;
    builder_add_span(
        feed->builder, track,
        (struct span_draft){start_ns, duration_ns, correlation, label, take_arguments(feed)});
}

void gpu_add_instant(struct gpu_feed *feed, uint32_t track, uint32_t label, int64_t time_ns) {
    builder_add_instant(feed->builder,
                        (struct instant){time_ns, track, label, take_arguments(feed)});
}
