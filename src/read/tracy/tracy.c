// The JSONL of the Zig library "tracy": schema tracy.event/v0, one event a line.
#include "build/gpu_matcher.h"
#include "read/texts.h"
#include "read/tracy/host.h"

struct tracy_reader {
    const struct reading *reading;
    struct capture capture;
    struct tracy_host host;
    struct gpu_matcher *gpu;
};

// Only the first lines are searched, since another format's event could mention these words.
// Older writers had no schema.
static bool recognises(struct text head) {
    head.length = head.length < 1024 ? head.length : 1024;
    bool has_schema = HOLDS_ANY(head, "\"tracy.event/", "\"tracy.flight/");
    bool has_keys = text_find(head, TEXT("\"v\"")) && text_find(head, TEXT("\"kind\"")) &&
                    text_find(head, TEXT("\"time_ns\""));
    return (has_schema || has_keys) && !HOLDS_ANY(head, "\"ph\"", "\"traceEvents\"");
}

static void clear_batch(void *cleared) {
    struct tracy_batch *batch = cleared;
    batch->lines.count = 0;
    batch->health = (struct health){0};
    batch->flight.is_present = false;
    if (strings_count(&batch->strings.strings) > MAX_LOCAL_STRINGS) {
        local_strings_free(&batch->strings);
    }
}

static void add_gpu_event(struct tracy_reader *reader, const struct tracy_line *line) {
    struct gpu_record record = {{line->time_ns, line->sequence, line->thread, .ticks = line->ticks,
                                 .context = line->context, .query = line->query, .name = line->name,
                                 .kind = line->kind, .flags = line->flags}};
    if (line->kind == GPU_ZONE_BEGIN) {
        record.function = line->function;
        record.file = line->file;
    } else if (line->kind == GPU_CONTEXT) {
        record.api = line->text;
        record.policy = line->is_calibrated ? GPU_CLOCK_CALIBRATED : GPU_CLOCK_SYNCED;
        record.period_ns = line->value;
        record.valid_bits = 0;
    } else if (gpu_kind_is_annotation(line->kind)) {
        record.event.annotation = (int64_t)line->id;
        record.event.value = line->value;
    } else {
        record.elapsed_ns = line->elapsed_ns;
    }
    gpu_matcher_add(reader->gpu, &record);
}

static void commit_line(struct tracy_reader *reader, struct tracy_batch *batch,
                        struct tracy_line *line) {
    struct builder *builder = reader->reading->builder;
    string_id *strings[] = {&line->name, &line->function, &line->file, &line->text};
    for (size_t index = 0; index < COUNT_OF(strings); index++) {
        if (*strings[index] != EMPTY_STRING) {
            *strings[index] = local_commit(&batch->strings, builder, *strings[index]);
        }
    }
    enum capture_event kind = line->kind == LINE_START  ? CAPTURE_START_EVENT
                              : line->kind == LINE_STOP ? CAPTURE_STOP_EVENT
                                                        : CAPTURE_ORDINARY_EVENT;
    capture_add(&reader->capture, kind, line->sequence, line->time_ns);
    if (line->time_ns != 0) { // which stands for no time
        builder_cover_time(builder, line->time_ns);
    }
    if (line->kind <= LINE_LAST_GPU) {
        add_gpu_event(reader, line);
    } else {
        tracy_host_add(&reader->host, line);
    }
}

static void commit_batch(void *context, void *committed) {
    struct tracy_reader *reader = context;
    struct tracy_batch *batch = committed;
    health_merge(builder_health(reader->reading->builder), &batch->health, reader->reading->path);
    for (size_t index = 0; index < batch->lines.count; index++) {
        commit_line(reader, batch, &batch->lines.items[index]);
    }
    if (batch->flight.is_present) {
        reader->capture.flight = batch->flight;
    }
}

static void read_lines(struct tracy_reader *reader) {
    const struct reading *reading = reader->reading;
    struct json_series_format format = {.schema = tracy_schema,
                                        .required_fields = tracy_required_fields,
                                        .keeps_to_lines = true,
                                        .batch_size = sizeof(struct tracy_batch),
                                        .decode = tracy_decode,
                                        .clear = clear_batch,
                                        .commit = commit_batch};
    reading_take_json(reading, reading->stream, JSON_LINES, &format, reader);
}

static bool read_file(const struct reading *reading) {
    struct builder *builder = reading->builder;
    reading_begin_source(reading, &tracy_format);
    uint32_t process = builder_process(builder, 1);
    struct gpu_matcher_options options = {process,
                                          .keeps_events = reading->options->keeps_gpu_events};
    struct tracy_reader reader = {reading, .host = {builder, &reading->options->arguments, process},
                                  .gpu = gpu_matcher_create(builder, options)};
    read_lines(&reader);
    tracy_host_finish(&reader.host);
    reader.capture.unbalanced = (uint64_t)gpu_matcher_finish(reader.gpu);
    builder_source(builder)->capture = reader.capture;
    if (reader.capture.events > 0 || reader.capture.flight.is_present) {
        builder_keep_source(builder);
        builder_report_capture(builder);
    } else {
        error_set(reading->refusal, "has no line that is a whole event of tracy.event/v0, which is "
                                    "the only version of Tracy JSONL that weft reads.");
    }
    return builder_end_source(builder);
}

const struct format tracy_format = {
    .name = "Tracy JSONL",
    .recognises = recognises,
    .read = read_file,
};
