// The JSONL traces of candle-graph, schemas 9 and 10.
#include "read/candle/run.h"
#include "read/texts.h"

static const struct issue_type own_issue_types[] = {
#define ISSUE(constant, ...) {__VA_ARGS__},
#include "read/candle/issue_types.h"
};

const struct issue_type *candle_issue_type(int issue) {
    return issue < ISSUE_COUNT ? &issue_types[issue] : &own_issue_types[issue - ISSUE_COUNT - 1];
}

// A writer may sort its keys, and the contract that then comes before the schema can be long.
static bool recognises(struct text head) {
    head = text_trim(head);
    struct text rest = head, first = take_until(&rest, '\n');
    bool has_meta = HOLDS_ANY(first, "\"capture_contract\"", "\"candle-graph/trace/");
    bool has_spans =
        text_find(head, TEXT("\"span_start\"")) && text_find(head, TEXT("\"span_kind\""));
    return (has_meta || has_spans) && text_starts_with(head, TEXT("{")) &&
           !text_find(first, TEXT("\"ph\"")) && !text_find(head, TEXT("\"traceEvents\""));
}

static void clear_batch(void *cleared) {
    struct candle_batch *batch = cleared;
    batch->lines.count = batch->inputs.count = 0;
    array_free(batch->health.own_issues);
    batch->health = (struct health){0};
    if (strings_count(&batch->strings.strings) > MAX_LOCAL_STRINGS) {
        local_strings_free(&batch->strings);
    }
}

static void commit_line(struct candle_run *run, struct candle_batch *batch,
                        struct candle_line line) {
    for (size_t index = 0; index < LINE_STRING_COUNT; index++) {
        line.strings[index] = local_commit(&batch->strings, run->builder, line.strings[index]);
    }
    for (size_t index = line.first_input; index < line.first_input + line.input_count; index++) {
        string_id id = local_commit(&batch->strings, run->builder, batch->inputs.items[index]);
        array_push(run->inputs, id);
    }
    line.first_input = (uint32_t)run->inputs.count - line.input_count;
    bool is_first = run->lines[LINE_META].count + run->lines[LINE_SPAN_START].count == 0;
    if (run->lines[LINE_TERMINAL].count > 0 || (line.kind == LINE_META && !is_first)) {
        run_report(run, ISSUE_IRREGULAR_LIFECYCLE, &line);
    }
    array_push(run->lines[line.kind], line);
}

static void commit_batch(void *context, void *committed) {
    struct candle_run *run = context;
    struct candle_batch *batch = committed;
    health_merge(builder_health(run->builder), &batch->health, run->reading->path);
    for (size_t index = 0; index < batch->lines.count; index++) {
        commit_line(run, batch, batch->lines.items[index]);
    }
}

// The first line has more keys than a schema can name, so it is copied as it passes.
struct tap {
    struct stream stream;
    struct candle_run *run;
    bool has_line;
};

static size_t fill_tap(struct stream *stream, char *bytes, size_t capacity) {
    struct tap *tap = (struct tap *)stream;
    struct buffer *line = &tap->run->meta_line;
    size_t length = stream_read(tap->run->reading->stream, bytes, capacity);
    const char *start = line->length > 0 ? bytes : memchr(bytes, '{', length);
    if (start && !tap->has_line) {
        const char *end = memchr(start, '\n', (size_t)(bytes + length - start));
        buffer_append(line, text_between(start, end ? end : bytes + length));
        tap->has_line = end || line->length > JSON_MAX_RECORD_BYTES;
    }
    return length;
}

static void take_meta(struct candle_run *run) {
    struct text line = buffer_text(&run->meta_line);
    struct json_scanner scanner = {line.bytes, text_end(line), .is_final = true};
    struct json_value object;
    if (json_scan_value(&scanner, '\n', &object)) {
        struct json_value kind = json_member(&object, "kind");
        run->meta = text_is(json_source_text(&kind), "meta") ? object : run->meta;
    }
}

static bool has_known_schema(struct candle_run *run) {
    struct text schema = builder_text(run->builder, run_member_string(run, &run->meta, "schema"));
    return run->meta.type == JSON_ABSENT || text_is(schema, "candle-graph/trace/9") ||
           text_is(schema, "candle-graph/trace/10") ||
           error_set(run->reading->refusal,
                     "has the schema \"%.40s\", and weft reads candle-graph/trace/9 and /10; "
                     "record it again with a version of candle-graph that writes one of those.",
                     schema.bytes);
}

static void read_lines(struct candle_run *run) {
    struct json_series_format format = {.schema = candle_schema,
                                        .required_fields = JSON_FIELD_BIT(FIELD_kind),
                                        .keeps_to_lines = true,
                                        .batch_size = sizeof(struct candle_batch),
                                        .decode = candle_decode,
                                        .clear = clear_batch,
                                        .commit = commit_batch};
    struct tap tap = {{.fill = fill_tap, .inner = run->reading->stream}, run};
    reading_take_json(run->reading, &tap.stream, JSON_LINES, &format, run);
}

static void read_outcome(struct candle_run *run) {
    run->is_cut = run->lines[LINE_TERMINAL].count == 0;
    if (run->is_cut) {
        run_report(run, ISSUE_UNFINISHED_RECORDING, NULL);
        builder_add_fact(run->builder, TEXT("outcome"), TEXT("cut short"));
        return;
    }
    const struct candle_line *terminal = run->lines[LINE_TERMINAL].items;
    run->is_complete = !terminal->has_failed;
    builder_add_fact(run->builder, TEXT("outcome"),
                     terminal->has_failed ? TEXT("failed") : TEXT("complete"));
    if (terminal->name != EMPTY_STRING) {
        builder_add_fact(run->builder, TEXT("reason"), builder_text(run->builder, terminal->name));
    }
    if (terminal->has_failed) {
        run_report(run, ISSUE_CAPTURE_FAILED, terminal);
    }
    if (terminal->has_failed && run_is_blank(run, terminal->name)) {
        run_report(run, ISSUE_FAILED_WITHOUT_REASON, terminal);
    } else if (!terminal->has_failed && terminal->name != EMPTY_STRING) {
        run_report(run, ISSUE_COMPLETE_WITH_FAILURE_REASON, terminal);
    }
}

static void add_run(struct candle_run *run) {
    run->process = builder_process(run->builder, 1);
    run->main_track = builder_thread(run->builder, run->process, 0);
    builder_track_naming(run->builder, run->main_track)->name =
        builder_string(run->builder, TEXT("main"));
    builder_cover_time(run->builder, 0);
    read_outcome(run);
    run_read_meta(run);
    run_add_spans(run);
    run_check_labels(run);
    run_add_tensors(run);
    run_add_memory(run);
    run_add_intervals(run);
    run_add_gradients(run);
    // A run that failed before its first span still has its identity and its reason to show.
    if (run->meta.type != JSON_ABSENT) {
        builder_keep_source(run->builder);
    }
}

static void free_run(struct candle_run *run) {
    for (size_t kind = 0; kind < LINE_KIND_COUNT; kind++) {
        array_free(run->lines[kind]);
    }
    array_free(run->inputs);
    array_free(run->nodes);
    map_free(&run->span_ids);
}

static bool read_file(const struct reading *reading) {
    struct candle_run run = {reading, reading->builder, .meta.bytes = "", .capture_step = UNKNOWN};
    reading_begin_source(reading, &candle_format);
    read_lines(&run);
    take_meta(&run);
    if (has_known_schema(&run)) {
        add_run(&run);
    }
    free_run(&run);
    return builder_end_source(run.builder);
}

#define RECORD_EVENTS(kind) ("Have candle-graph record " kind " events.")

const struct format candle_format = {
    .name = "candle-graph trace",
    .recognises = recognises,
    .read = read_file,
    .remedies =
        {
            [EVIDENCE_HOST_TIME] = RECORD_EVENTS("span_start and span_end"),
            [EVIDENCE_DEVICE_TIME] = RECORD_EVENTS("device_interval"),
            [EVIDENCE_OPERATIONS] = RECORD_EVENTS("op"),
            [EVIDENCE_TENSORS] = RECORD_EVENTS("tensor"),
            [EVIDENCE_LOGICAL_MEMORY] = RECORD_EVENTS("memory"),
            [EVIDENCE_PHYSICAL_MEMORY] = RECORD_EVENTS("device_memory"),
            [EVIDENCE_GRADIENTS] = RECORD_EVENTS("gradient"),
            [EVIDENCE_FRAMES] = "Mark one span as measured.",
        },
    .how_to_promise = "If it is all there, declare it complete in the capture contract.",
    .issue_types = own_issue_types,
    .issue_type_count = COUNT_OF(own_issue_types),
};
