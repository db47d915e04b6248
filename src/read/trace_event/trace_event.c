// Trace Event JSON, as Chrome, PyTorch, clang and many others write it.
#include "read/reader.h"
#include "read/texts.h"
#include "read/trace_event/document.h"

// Events behind something else: a file that lost its start, or a log that runs into a trace.
static bool recognises_remains(struct text head) {
    return text_find(head, TEXT("\"ph\"")) && text_find(head, TEXT("\"ts\""));
}

static void begin_batch(void *context, void *begun) {
    struct trace_event_reader *reader = context;
    struct batch *batch = begun;
    batch->wanted_arguments = &reader->reading->options->arguments;
    batch->ignores_launch_flows = &reader->has_correlation;
}

static void clear_batch(void *cleared) {
    struct batch *batch = cleared;
    batch->events.count = batch->arguments.count = batch->allocations.count = 0;
    batch->health = (struct health){0};
    batch->has_correlation = batch->has_tensor_shapes = false;
    if (strings_count(&batch->strings.strings) + batch->respaced_arrays.count > MAX_LOCAL_STRINGS) {
        memset(batch->field_keys, 0, sizeof batch->field_keys);
        strings_free(&batch->array_spellings);
        array_free(batch->respaced_arrays);
        local_strings_free(&batch->strings);
        array_free(batch->labels);
        map_free(&batch->label_indices);
        array_free(batch->latest_label_of_name);
    }
}

static void end_document(struct trace_event_reader *reader) {
    struct document *document = &reader->document;
    document_commit_deferred(reader);
    document_name_devices(reader);
    reader->has_events |= general_end_source(reader->builder, document->clock_base_ns,
                                             document->is_export ? &document->parts : NULL);
    array_free(document->launch_flows);
    array_free(document->timeless_spans);
    map_free(&document->tracks);
    *document = (struct document){0};
}

// What workers have decoded ahead cannot be taken back, so `has_correlation` holds for all of a
// file's documents from the first that has one.
static void next_document(void *context) {
    struct trace_event_reader *reader = context;
    end_document(reader);
    reading_begin_source(reader->reading, &trace_event_format);
}

static const char *const envelope_keys[] = {"traceEvents",     "baseTimeNanoseconds",
                                            "distributedInfo", "deviceProperties",
                                            "beginningOfTime", NULL};

static const struct json_series_format series_format = {
    .schema = {trace_event_fields, FIELD_COUNT},
    .required_fields = JSON_FIELD_BIT(FIELD_PHASE),
    .envelope_keys = envelope_keys,
    .batch_size = sizeof(struct batch),
    .begin_batch = begin_batch,
    .decode = batch_decode,
    .clear = clear_batch,
    .commit = document_commit,
    .envelope_member = document_read_member,
    .next_document = next_document,
};

static enum json_layout find_layout(struct text head) {
    struct json_record first;
    head = text_trim(head);
    // Scanning the whole head in vain would take longer than reading a small trace.
    bool starts_with_event =
        text_starts_with(head, TEXT("{")) && !text_starts_with(head, TEXT("{\"traceEvents\"")) &&
        json_scan_record(&series_format.schema, head, true, &first) == JSON_COMPLETE &&
        (json_has(&first, FIELD_PHASE) || !first.present);
    return starts_with_event ? JSON_LINES : JSON_DOCUMENT;
}

static bool read_file(const struct reading *reading) {
    struct trace_event_reader reader = {.reading = reading, .builder = reading->builder};
    reading_begin_source(reading, &trace_event_format);
    if (!starts_as_json(reading->head) && !text_find(reading->head, TEXT("\"traceEvents\""))) {
        builder_report(reader.builder, ISSUE_MALFORMED_EVENT, 1, 0);
    }
    reading_take_json(reading, reading->stream, find_layout(reading->head), &series_format,
                      &reader);
    end_document(&reader);
    return reader.has_events;
}

const struct format trace_event_format = {
    .name = "Trace Event JSON",
    .recognises = starts_as_json,
    .read = read_file,
    .endings = {".json", ".jsonl"},
    .common_ending = ".ndjson",
};

const struct format trace_event_remains_format = {
    .recognises = recognises_remains, .read = read_file, .is_long_shot = true};

const struct format pytorch_format = {
    .name = "PyTorch trace",
    .remedies =
        {
            [EVIDENCE_HOST_TIME] = "In PyTorch, add ProfilerActivity.CPU to the activities.",
            [EVIDENCE_DEVICE_TIME] = "In PyTorch, add ProfilerActivity.CUDA to the activities.",
            [EVIDENCE_OPERATIONS] = "In PyTorch, add ProfilerActivity.CPU to the activities.",
            [EVIDENCE_TENSORS] = "In PyTorch, pass record_shapes=True.",
            [EVIDENCE_LOGICAL_MEMORY] = "In PyTorch, pass profile_memory=True.",
            [EVIDENCE_FRAMES] = "In PyTorch, give the profiler a schedule and call its step().",
        },
    .is_session = true,
    .describes_devices = true,
};
