// The .xplane.pb files of JAX, TensorFlow and PyTorch/XLA. See state.h.
#include "build/builder_measurements.h"
#include "read/texts.h"
#include "read/xplane/state.h"

#define ENVIRONMENT_PLANE "Task Environment"
#define MOST_NOTICES 20 // that are quoted

static const struct issue_type profiler_error = {
    .code = "profiler_error",
    .severity = SEVERITY_LOSS,
    .rank = 2210,
    .singular = "error of the profiler",
    .plural = "errors of the profiler",
    .message =
        "The profiler says that part of it failed or dropped events, so work may be missing.",
    .remedy = "Its words are in the run's identity, which weft check prints.",
};

// A Perfetto trace starts with the same byte, so the first plane's name decides.
static bool recognises(struct text head) {
    struct byte_reader bytes = bytes_of(head);
    struct protobuf_field field;
    if (!xplane_next(&bytes, &field) || field.number != SPACE_PLANE) {
        return false;
    }
    bytes = bytes_of(field.text);
    bool has_field = protobuf_next(&bytes, &field);
    if (has_field && field.number == PLANE_ID && field.type == WIRE_VARINT) {
        has_field = protobuf_next(&bytes, &field);
    }
    return has_field && field.number == PLANE_NAME &&
           STARTS_WITH_ANY(field.text, "/host:", "/device:", "/custom:", ENVIRONMENT_PLANE,
                           "Host CPUs", "Syscalls", "#Chip");
}

static void add_notice(struct xplane_reader *reader, const struct protobuf_field *field,
                       size_t count) {
    struct builder *builder = reader->builder;
    bool is_error = field->number == SPACE_ERROR;
    if (count < MOST_NOTICES) {
        builder_add_fact(builder, is_error ? TEXT("profiler's error") : TEXT("profiler's warning"),
                         builder_text(builder, intern_repaired_quietly(builder, field->text)));
    }
    if (is_error || HOLDS_ANY(field->text, "drop", "Drop", "ignored", "discard")) {
        struct issue_tally tally = {
            .count = 1, .file = reader->reading->path, .first_offset = reader->offset};
        health_add_found(builder_health(builder), (struct found_issue){&profiler_error, tally});
    }
}

// Lines count from the session's start, which the last plane gives. This also finds where the file
// is cut or damaged.
static void survey(struct xplane_reader *reader) {
    struct byte_reader bytes = bytes_of(reader->file);
    for (struct protobuf_field field; protobuf_next(&bytes, &field);) {
        if (field.number == SPACE_PLANE && text_is(plane_name(field.text), ENVIRONMENT_PLANE)) {
            reader->start_ns = plane_open(reader, field.text).values[KNOWN_START_TIME];
            plane_close(reader);
        }
    }
    reader->offset = (const char *)bytes.at - reader->file.bytes;
    if (bytes.has_failed) {
        xplane_report(reader, bytes.at == bytes.end ? ISSUE_TRUNCATED_FILE : ISSUE_MALFORMED_EVENT);
    }
    if (reader->start_ns < 0 || reader->start_ns > LATEST_TIME_NS) {
        reader->start_ns = 0;
        xplane_report(reader, ISSUE_MALFORMED_METADATA);
    }
}

static void read_space(struct xplane_reader *reader) {
    struct builder *builder = reader->builder;
    size_t notices = 0;
    struct byte_reader bytes = bytes_of(reader->file);
    for (struct protobuf_field field; xplane_next(&bytes, &field);) {
        reader->offset = (const char *)bytes.at - field.text.length - reader->file.bytes;
        if (field.number == SPACE_PLANE) {
            plane_read(reader, field.text);
        } else if (field.number == SPACE_ERROR || field.number == SPACE_WARNING) {
            add_notice(reader, &field, notices++);
        } else if (field.number == SPACE_HOST && !bytes.has_failed) {
            string_id name = intern_repaired(builder, field.text, reader->offset);
            event_id host = id_of_text(builder_id_texts(builder), TEXT(HOST_PROCESS));
            builder_process_naming(builder, builder_process(builder, host))->detail = name;
        }
    }
}

static bool read_file(const struct reading *reading) {
    struct buffer whole = reading_take_all(reading);
    struct xplane_reader reader = {.reading = reading,
                                   .builder = reading->builder,
                                   .file = buffer_text(&whole),
                                   .call.track = NO_INDEX};
    reading_begin_source(reading, &xplane_format);
    builder_source(reader.builder)->bytes = (int64_t)whole.length;
    survey(&reader);
    read_space(&reader);
    buffer_free(&whole);
    xplane_add_allocations(&reader);
    if (builder_end_source(reader.builder)) {
        return true;
    }
    return gravest_loss(builder_health(reader.builder))
               ? false
               : error_set(reading->refusal, "is a profile of XLA's with no timed events; check "
                                             "that work ran while the profiler was on.");
}

const struct format xplane_format = {
    .name = "XLA profile",
    .recognises = recognises,
    .read = read_file,
    .endings = {".xplane.pb"},
    .remedies =
        {
            [EVIDENCE_HOST_TIME] = "In the profiler's options, set host_tracer_level to 2.",
            [EVIDENCE_DEVICE_TIME] =
                "On a GPU or TPU, call block_until_ready() before the profiler stops.",
            [EVIDENCE_OPERATIONS] =
                "Turn off command buffers: XLA_FLAGS=--xla_gpu_enable_command_buffer=",
            [EVIDENCE_TENSORS] =
                "XLA records none; on a TPU, an operation's long_name has its shapes.",
            [EVIDENCE_LOGICAL_MEMORY] = "Run on a GPU or TPU with XLA's own allocator.",
            [EVIDENCE_FRAMES] = "In JAX, put each step in jax.profiler.StepTraceAnnotation.",
        },
    .issue_types = &profiler_error,
    .issue_type_count = 1,
    .is_session = true,
    .copy_suffix = ".trace",
    .copy_stem = "perfetto_trace",
};
