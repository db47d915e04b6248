#include "read/gpu/importer.h"

#include <inttypes.h>

#include "base/decimal.h"
#include "read/gpu/names.h"
#include "read/texts.h"
#include "read/vocabulary/vocabulary.h"

struct gpu_importer gpu_begin(const struct reading *reading, const struct format *format) {
    reading_begin_source(reading, format);
    return (struct gpu_importer){.reading = reading,
                                 .builder = reading->builder,
                                 .wants_arguments =
                                     any_argument_is_wanted(&reading->options->arguments),
                                 .offset = UNKNOWN};
}

bool gpu_end(struct gpu_importer *importer, int64_t bytes) {
    strings_free(&importer->range_names);
    strings_free(&importer->signatures);
    builder_source(importer->builder)->bytes = bytes;
    return builder_end_source(importer->builder);
}

bool gpu_refuse(const struct reading *reading, const char *predicate) {
    reading_report(reading, ISSUE_UNREADABLE_FILE, 1, UNKNOWN);
    return error_set(reading->refusal, "%s", predicate);
}

void gpu_report(struct gpu_importer *importer, enum issue issue) {
    builder_report(importer->builder, issue, 1, importer->offset);
}

string_id gpu_string(struct gpu_importer *importer, struct text text) {
    return intern_repaired(importer->builder, text, importer->offset);
}

uint32_t gpu_label(struct gpu_importer *importer, struct text name, const char *category,
                   enum span_kind kind) {
    struct label label = {gpu_string(importer, name), .kind = kind};
    label.category = gpu_string(importer, text_of(category));
    return event_label(importer->builder, label);
}

uint32_t gpu_kernel_label(struct gpu_importer *importer, struct text name, struct text signature) {
    uint32_t traits = vocabulary_traits(signature, SPAN_KERNEL);
    if (signature.length > 0 && vocabulary_traits(name, SPAN_KERNEL) != traits) {
        name = qualified_kernel_name(signature);
        name = vocabulary_traits(name, SPAN_KERNEL) == traits ? name : signature;
    }
    return gpu_label(importer, name, "kernel", SPAN_KERNEL);
}

struct kernel_name gpu_kernel_name(struct gpu_importer *importer, struct text signature) {
    string_id id = strings_intern(&importer->signatures, signature);
    array_extend(importer->kernel_names, (size_t)id + 1, (struct kernel_name){NO_INDEX});
    struct kernel_name *name = &importer->kernel_names.items[id];
    if (name->label == NO_INDEX) {
        name->full = gpu_string(importer, signature);
        signature = builder_text(importer->builder, name->full);
        name->label = gpu_kernel_label(importer, short_kernel_name(signature), signature);
    }
    return *name;
}

static void add_argument(struct gpu_importer *importer, const char *key, enum argument_type type,
                         int64_t value) {
    builder_add_argument(importer->builder,
                         (struct argument){gpu_string(importer, text_of(key)), type, value});
}

static void add_range_fields(struct gpu_importer *importer, struct text fields) {
    for (struct text name, value; next_range_field(&fields, &name, &value);) {
        const char *key = text_is(name, "sizes")   ? SHAPES_ARGUMENT
                          : text_is(name, "seq")   ? "seq"
                          : text_is(name, "op_id") ? "op_id"
                                                   : "input_op_ids";
        int64_t number;
        if (decimal_parse_integer(value, &number)) {
            gpu_add_integer(importer, key, number);
        } else if (gpu_wants(importer, key)) {
            add_argument(importer, key, ARGUMENT_LITERAL, gpu_string(importer, value));
        }
    }
}

uint32_t gpu_range_label(struct gpu_importer *importer, struct text text) {
    struct text fields;
    struct text name = split_range_name(text, &fields);
    bool *has_shapes = &builder_source(importer->builder)->has_tensor_shapes;
    *has_shapes = *has_shapes || memchr(fields.bytes, '[', fields.length);
    if (importer->wants_arguments) {
        add_range_fields(importer, fields);
    }
    string_id id = strings_intern(&importer->range_names, name);
    array_extend(importer->range_labels, (size_t)id + 1, NO_INDEX);
    if (importer->range_labels.items[id] == NO_INDEX) {
        importer->range_labels.items[id] =
            gpu_label(importer, name, "user_annotation", SPAN_ANNOTATION);
    }
    return importer->range_labels.items[id];
}

uint32_t gpu_machine(struct gpu_importer *importer, int64_t id) {
    uint32_t *number = map_at(&importer->machines, (uint64_t)id, 0);
    *number = *number == NO_INDEX ? (uint32_t)importer->machines.count - 1 : *number;
    return *number;
}

// Starts a name in the scratch buffer: "GPU 2", or "GPU 2 of machine 1" on any but the first.
static void describe(struct gpu_importer *importer, const char *noun, int64_t number,
                     uint32_t machine) {
    importer->scratch.length = 0;
    buffer_printf(&importer->scratch, number == UNKNOWN ? "%s" : "%s %" PRId64, noun, number);
    if (machine > 0) {
        buffer_printf(&importer->scratch, " of machine %" PRIu32, machine);
    }
}

static event_id described_id(struct gpu_importer *importer) {
    return id_of_text(builder_id_texts(importer->builder), buffer_text(&importer->scratch));
}

uint32_t gpu_process(struct gpu_importer *importer, uint32_t machine, int64_t pid) {
    if (machine == 0 && pid >= 0) {
        return builder_process(importer->builder, (event_id)pid);
    }
    describe(importer, "process", pid, machine);
    return builder_process(importer->builder, described_id(importer));
}

void gpu_name_process(struct gpu_importer *importer, uint32_t process, struct text name,
                      int64_t pid) {
    if (name.length > 0 && pid != UNKNOWN) {
        importer->scratch.length = 0;
        buffer_append(&importer->scratch, name);
        buffer_printf(&importer->scratch, " (%" PRId64 ")", pid);
        builder_process_naming(importer->builder, process)->name =
            gpu_string(importer, buffer_text(&importer->scratch));
    }
}

// Its id is text, so that it cannot be that of a process.
uint32_t gpu_device(struct gpu_importer *importer, uint32_t machine, int64_t device) {
    describe(importer, "GPU", device, machine);
    uint32_t process = builder_process(importer->builder, described_id(importer));
    struct naming *naming = builder_process_naming(importer->builder, process);
    naming->name = naming->device_name =
        builder_string(importer->builder, buffer_text(&importer->scratch));
    naming->sort_index = (int64_t)map_pack(machine, (uint32_t)device);
    return process;
}

uint32_t gpu_thread(struct gpu_importer *importer, uint32_t process, int64_t tid) {
    if (tid >= 0) {
        return builder_thread(importer->builder, process, (event_id)tid);
    }
    describe(importer, "thread", tid, 0);
    return builder_thread(importer->builder, process, described_id(importer));
}

uint32_t gpu_lane(struct gpu_importer *importer, uint32_t process, const char *category,
                  int64_t id) {
    return builder_async_lane(importer->builder, process, gpu_string(importer, text_of(category)),
                              (event_id)larger(id, 0), true);
}

// Where processes share a device, the first to use a stream's number has it to itself.
static uint32_t create_stream(struct gpu_importer *importer, struct gpu_place place) {
    uint32_t device = gpu_device(importer, place.machine, place.device);
    uint32_t *owner =
        map_at(&importer->stream_owners, map_pack(device, place.is_queue), (uint64_t)place.stream);
    bool is_first = *owner == NO_INDEX;
    *owner = 0;
    const char *noun = place.stream == UNKNOWN ? "whole device"
                       : place.is_queue        ? "queue"
                                               : "stream";
    describe(importer, noun, place.stream, 0);
    if (!is_first) {
        buffer_printf(&importer->scratch, " of process %" PRId64, place.pid);
    }
    bool is_number = is_first && !place.is_queue && place.stream >= 0;
    uint32_t track = builder_thread(importer->builder, device,
                                    is_number ? (event_id)place.stream : described_id(importer));
    builder_track_naming(importer->builder, track)->sort_index =
        place.stream < 0 ? INT64_MAX : place.stream;
    return track;
}

uint32_t gpu_stream(struct gpu_importer *importer, struct gpu_place place) {
    uint64_t device = map_pack(place.machine << 1 | place.is_queue, (uint32_t)place.device);
    uint32_t stream = place.stream == UNKNOWN ? NO_INDEX : (uint32_t)place.stream;
    uint32_t *track = map_at(&importer->streams, device, map_pack((uint32_t)place.pid, stream));
    if (*track == NO_INDEX) {
        *track = create_stream(importer, place);
    }
    return *track;
}

uint32_t gpu_stream_or_queue(struct gpu_importer *importer, struct gpu_place place, int64_t queue) {
    place.is_queue = place.stream <= 0 && queue > 0;
    place.stream = place.is_queue ? queue : place.stream;
    return gpu_stream(importer, place);
}

bool gpu_wants(const struct gpu_importer *importer, const char *key) {
    return importer->wants_arguments &&
           argument_is_wanted(&importer->reading->options->arguments, text_of(key));
}

void gpu_add_integer(struct gpu_importer *importer, const char *key, int64_t value) {
    if (value != UNKNOWN && gpu_wants(importer, key) &&
        !importer->reading->options->arguments.keeps_secrets) {
        add_argument(importer, key, ARGUMENT_INTEGER, value);
    }
}

void gpu_add_text(struct gpu_importer *importer, const char *key, struct text value) {
    if (value.length > 0 && gpu_wants(importer, key)) {
        add_argument(importer, key, ARGUMENT_STRING, gpu_string(importer, value));
    }
}

void gpu_add_string(struct gpu_importer *importer, const char *key, string_id value) {
    if (value != EMPTY_STRING && gpu_wants(importer, key)) {
        add_argument(importer, key, ARGUMENT_STRING, value);
    }
}

static void add_scratch_literal(struct gpu_importer *importer, const char *key) {
    add_argument(importer, key, ARGUMENT_LITERAL,
                 builder_string(importer->builder, buffer_text(&importer->scratch)));
}

void gpu_add_real(struct gpu_importer *importer, const char *key, double value) {
    if (gpu_wants(importer, key)) {
        importer->scratch.length = 0;
        spell_real(&importer->scratch, value);
        add_scratch_literal(importer, key);
    }
}

void gpu_add_triple(struct gpu_importer *importer, const char *key, int64_t x, int64_t y,
                    int64_t z) {
    if (x != UNKNOWN && y != UNKNOWN && z != UNKNOWN && gpu_wants(importer, key)) {
        importer->scratch.length = 0;
        buffer_printf(&importer->scratch, "[%" PRId64 ", %" PRId64 ", %" PRId64 "]", x, y, z);
        add_scratch_literal(importer, key);
    }
}

bool gpu_check_time(struct gpu_importer *importer, int64_t time_ns) {
    if (time_ns >= EARLIEST_TIME_NS && time_ns <= LATEST_TIME_NS) {
        return true;
    }
    gpu_report(importer, time_ns == UNKNOWN ? ISSUE_MALFORMED_EVENT : ISSUE_TIME_OUT_OF_RANGE);
    return false;
}

bool gpu_check_times(struct gpu_importer *importer, int64_t start_ns, int64_t end_ns) {
    if (!gpu_check_time(importer, start_ns) || !gpu_check_time(importer, end_ns)) {
        return false;
    }
    if (end_ns < start_ns) {
        gpu_report(importer, ISSUE_NEGATIVE_DURATION);
    } else if (end_ns - start_ns > LONGEST_DURATION_NS) {
        gpu_report(importer, ISSUE_DURATION_OUT_OF_RANGE);
    } else if (start_ns == 0 && end_ns == 0) {
        // What drivers give to work that they have no time for.
        gpu_report(importer, ISSUE_ZERO_TIMESTAMP);
    } else {
        return true;
    }
    return false;
}

static uint32_t take_arguments(struct gpu_importer *importer) {
    return importer->wants_arguments ? builder_end_arguments(importer->builder) : NO_ARGUMENTS;
}

void gpu_add_span(struct gpu_importer *importer, uint32_t track, uint32_t label, int64_t start_ns,
                  int64_t end_ns, event_id correlation) {
    int64_t duration_ns = end_ns == UNKNOWN ? DURATION_OPEN : end_ns - start_ns;
    builder_add_span(
        importer->builder, track,
        (struct span_draft){start_ns, duration_ns, correlation, label, take_arguments(importer)});
}

void gpu_add_instant(struct gpu_importer *importer, uint32_t track, uint32_t label,
                     int64_t time_ns) {
    builder_add_instant(importer->builder,
                        (struct instant){time_ns, track, label, take_arguments(importer)});
}
