// The schema of gpu.h. Its times are on the clocks of their files, and so are plain numbers.
#include "model/cut.h"
#include "model/schema.h"

#define AS_HOST_TIME AS_NUMBER, BETWEEN(EARLIEST_TIME_NS, LATEST_TIME_NS)

static bool has_file_time(const struct trace *trace, const struct cut_choice *choice,
                          uint32_t source, int64_t time_ns) {
    return choice->has_time(choice->context, source,
                            time_ns - trace->sources.items[source].origin_ns);
}

static const struct column gpu_contexts_columns[] = {
    SOURCE_COLUMN(gpu_context),
    COLUMN_OF(gpu_context, process, "the device that shows it", AS_ROW(TABLE_PROCESSES), OR_NULL),
    NAMED_COLUMN("number", gpu_context, id, "as the program gives it", AS_UNSIGNED),
    COLUMN_OF(gpu_context, name, "as the program calls it", AS_STRING),
    COLUMN_OF(gpu_context, api, "such as Vulkan", AS_STRING),
    COLUMN_OF(gpu_context, results, "timestamps that came back", AS_COUNT, NOT_NEGATIVE),
    COLUMN_OF(gpu_context, calibrations, "calibrations of its clock", AS_COUNT, NOT_NEGATIVE),
    COLUMN_OF(gpu_context, syncs, "fresh starts of its clock", AS_COUNT, NOT_NEGATIVE),
    COLUMN_OF(gpu_context, annotations, "values given for its zones", AS_COUNT, NOT_NEGATIVE),
    NAMED_COLUMN("first_ns", gpu_context, range.first_ns, "its first event", AS_NUMBER),
    NAMED_COLUMN("last_ns", gpu_context, range.last_ns, "its last event", AS_NUMBER),
};

MODEL_TABLE(gpu_contexts, gpu_context, "a device's queues, each with its clock",
            STORED_IN(gpu.contexts), .has_weak_references = true, .is_internal = true);

static const struct column gpu_sites_columns[] = {
    COLUMN_OF(gpu_site, name, "the zone's name", AS_STRING),
    COLUMN_OF(gpu_site, function, "the function that recorded it", AS_STRING),
    COLUMN_OF(gpu_site, file, "that function's source file", AS_STRING),
};

MODEL_TABLE(gpu_sites, gpu_site, "where in the program zones were recorded", STORED_IN(gpu.sites),
            .cut_rule = CUT_IF_USED, .is_internal = true);

static const struct column gpu_threads_columns[] = {
    NAMED_COLUMN("tid", gpu_thread, id, "as the file gives it", AS_UNSIGNED),
    COLUMN_OF(gpu_thread, track, "the track that shows it", AS_ROW(TABLE_TRACKS), OR_NULL),
};

MODEL_TABLE(gpu_threads, gpu_thread, "the threads that recorded zones", STORED_IN(gpu.threads),
            .has_weak_references = true, .is_internal = true);

static const struct column gpu_zones_columns[] = {
    COLUMN_OF(gpu_zone, context, "the queue that it ran on", AS_ROW(TABLE_GPU_CONTEXTS)),
    COLUMN_OF(gpu_zone, thread, "the thread that began it", AS_ROW(TABLE_GPU_THREADS)),
    COLUMN_OF(gpu_zone, site, "where in the program", AS_ROW(TABLE_GPU_SITES)),
    COLUMN_OF(gpu_zone, span, "on the device; null if it failed", AS_ROW(TABLE_SPANS), OR_NULL),
    NAMED_COLUMN("cpu_start_ns", gpu_zone, cpu_ns[0], "its start on the host", AS_HOST_TIME),
    NAMED_COLUMN("cpu_end_ns", gpu_zone, cpu_ns[1], "its end on the host", AS_HOST_TIME),
    NAMED_COLUMN("gpu_start_ns", gpu_zone, gpu_ns[0], "its start on the device", AS_NUMBER),
    NAMED_COLUMN("gpu_end_ns", gpu_zone, gpu_ns[1], "its end on the device", AS_NUMBER),
    NAMED_COLUMN("first_query", gpu_zone, queries[0], "that timed its start", AS_UNSIGNED),
    NAMED_COLUMN("second_query", gpu_zone, queries[1], "that timed its end", AS_UNSIGNED),
    COLUMN_OF(gpu_zone, annotations, "how many it has", AS_UNSIGNED),
    NAMED_COLUMN("has_end", gpu_zone, flags, "the host ended it", AS_BIT(GPU_ZONE_HAS_END)),
    NAMED_COLUMN("has_first_result", gpu_zone, flags, "its start came back",
                 AS_BIT(GPU_ZONE_HAS_FIRST_RESULT)),
    NAMED_COLUMN("has_second_result", gpu_zone, flags, "its end came back",
                 AS_BIT(GPU_ZONE_HAS_SECOND_RESULT)),
};

static bool is_zone_in_cut(const struct trace *trace, const struct cut_choice *choice,
                           const void *row) {
    const struct gpu_zone *zone = row;
    if (zone->span != NO_INDEX) {
        return choice->has_span[zone->span];
    }
    uint32_t track = trace->gpu.threads.items[zone->thread].track;
    return (track == NO_INDEX ? choice->has_all_tracks : choice->has_track[track]) &&
           choice->has_name(choice->context,
                            trace_text(trace, trace->gpu.sites.items[zone->site].name)) &&
           has_file_time(trace, choice, trace->gpu.contexts.items[zone->context].source,
                         zone->cpu_ns[0]);
}

// On a file's clock, 0 is no time.
static struct cell give_host_start(const struct table *table, size_t row) {
    const struct trace *trace = table->context;
    const struct gpu_zone *zone = table_row(table, row);
    int64_t origin_ns =
        trace->sources.items[trace->gpu.contexts.items[zone->context].source].origin_ns;
    return zone->cpu_ns[0] == 0 ? NULL_CELL
                                : cell_of_integer(add_saturating(zone->cpu_ns[0], -origin_ns));
}

static struct cell give_host_duration(const struct table *table, size_t row) {
    const struct gpu_zone *zone = table_row(table, row);
    bool is_timed = zone->cpu_ns[0] != 0 && (zone->flags & GPU_ZONE_HAS_END) &&
                    zone->cpu_ns[1] >= zone->cpu_ns[0];
    return is_timed ? cell_of_integer(zone->cpu_ns[1] - zone->cpu_ns[0]) : NULL_CELL;
}

MODEL_TABLE(gpu_zones, gpu_zone, "GPU zones as the host began them, failed ones too",
            STORED_IN(gpu.zones), .is_in_cut = is_zone_in_cut,
            VIEW(SHOWN("site.name"), SHOWN("site.function"), SHOWN("site.file"),
                 SHOWN_AS("context", "context.number"),
                 COMPUTED_COLUMN("start_ns", give_host_start, "when the host began it", AS_TIME),
                 COMPUTED_COLUMN("cpu_ns", give_host_duration, "its time on the host", AS_DURATION),
                 SHOWN_AS("gpu_ns", "span.duration_ns"), SHOWN("span"), SHOWN("thread.track"),
                 SHOWN("context.source")));

static const struct column gpu_series_columns[] = {
    COLUMN_OF(gpu_series, context, "the queue that it is of", AS_ROW(TABLE_GPU_CONTEXTS)),
    NAMED_COLUMN("name", gpu_series, label, "as the program calls it", AS_STRING),
    NAMED_COLUMN("number", gpu_series, id, "as the program gives it", AS_NUMBER),
    COLUMN_OF(gpu_series, count, "how many values it had", AS_COUNT, NOT_NEGATIVE),
    COLUMN_OF(gpu_series, min, "the smallest", AS_REAL),
    COLUMN_OF(gpu_series, max, "the largest", AS_REAL),
    COLUMN_OF(gpu_series, last, "the last", AS_REAL),
    NAMED_COLUMN("first_ns", gpu_series, range.first_ns, "when the first came", AS_NUMBER),
    NAMED_COLUMN("last_ns", gpu_series, range.last_ns, "when the last came", AS_NUMBER),
};

MODEL_TABLE(gpu_series, gpu_series, "the values of each of a context's annotations",
            STORED_IN(gpu.series), .is_internal = true);

static const char *const event_kinds[] = {
    [GPU_CONTEXT] = "context",
    [GPU_CONTEXT_NAME] = "context_name",
    [GPU_ZONE_BEGIN] = "zone_begin",
    [GPU_ZONE_END] = "zone_end",
    [GPU_RESULT] = "result",
    [GPU_CALIBRATION] = "calibration",
    [GPU_SYNC] = "sync",
    [GPU_ANNOTATION_NAME] = "annotation_name",
    [GPU_ANNOTATION] = "annotation",
};

#define EVENT_FLAG_COLUMN(key, bit, meaning)                                                       \
    NAMED_COLUMN(key, gpu_event_row, event.flags, meaning, AS_BIT(bit))

static const struct column gpu_events_columns[] = {
    NAMED_COLUMN("source", gpu_event_row, event.source, "the file that it is from",
                 AS_ROW(TABLE_SOURCES)),
    NAMED_COLUMN("kind", gpu_event_row, event.kind, "what it records", AS_CHOICE(event_kinds)),
    NAMED_COLUMN("time_ns", gpu_event_row, event.time_ns, "on the host", AS_HOST_TIME),
    NAMED_COLUMN("sequence", gpu_event_row, event.sequence, "its number in the file", AS_UNSIGNED),
    NAMED_COLUMN("tid", gpu_event_row, event.thread, "the thread that recorded it", AS_UNSIGNED),
    NAMED_COLUMN("context_number", gpu_event_row, event.context, "its queue", AS_UNSIGNED),
    NAMED_COLUMN("query_number", gpu_event_row, event.query, "its query", AS_UNSIGNED),
    NAMED_COLUMN("name", gpu_event_row, event.name, "the name that it gives", AS_STRING),
    COLUMN_OF(gpu_event_row, ticks, "of the device's clock", AS_NUMBER, OR_NULL),
    COLUMN_OF(gpu_event_row, converted_ns, "those ticks as a time", AS_NUMBER, OR_NULL),
    COLUMN_OF(gpu_event_row, annotation, "the annotation's number", AS_NUMBER, OR_NULL),
    COLUMN_OF(gpu_event_row, value, "the annotation's value", AS_REAL),
    EVENT_FLAG_COLUMN("has_name", GPU_HAS_NAME, "it gives a name"),
    EVENT_FLAG_COLUMN("has_query", GPU_HAS_QUERY, "it gives a query"),
    EVENT_FLAG_COLUMN("has_ticks", GPU_HAS_TICKS, "it gives ticks"),
    EVENT_FLAG_COLUMN("is_unmatched", GPU_UNMATCHED, "no zone goes with it"),
    EVENT_FLAG_COLUMN("is_duplicate_query", GPU_DUPLICATE_QUERY, "its query was still in use"),
    EVENT_FLAG_COLUMN("is_duplicate_result", GPU_DUPLICATE_RESULT, "its result had come already"),
};

static void make_events(const struct trace *trace, size_t first, size_t count, void *rows) {
    for (size_t index = 0; index < count; index++) {
        const struct gpu_event *event = &trace->gpu.events.items[first + index];
        bool is_annotation = gpu_kind_is_annotation(event->kind);
        ((struct gpu_event_row *)rows)[index] =
            (struct gpu_event_row){.event = *event,
                                   .ticks = is_annotation ? UNKNOWN : event->ticks,
                                   .converted_ns = is_annotation ? UNKNOWN : event->converted_ns,
                                   .annotation = is_annotation ? event->annotation : UNKNOWN,
                                   .value = is_annotation ? event->value : NAN};
    }
}

static void append_event(struct trace *trace, const void *row) {
    const struct gpu_event_row *added = row;
    struct gpu_event event = added->event;
    if (gpu_kind_is_annotation(event.kind)) {
        event.annotation = added->annotation;
        event.value = added->value;
    } else {
        event.ticks = added->ticks;
        event.converted_ns = added->converted_ns;
    }
    array_push(trace->gpu.events, event);
}

// The events that introduce a context are needed by any part of the trace.
static bool is_event_in_cut(const struct trace *trace, const struct cut_choice *choice,
                            const void *row) {
    const struct gpu_event *event = &((const struct gpu_event_row *)row)->event;
    return gpu_kind_names_context(event->kind) ||
           has_file_time(trace, choice, event->source, event->time_ns);
}

MODEL_TABLE(gpu_events, gpu_event_row, "GPU events as they were recorded", STORED_IN(gpu.events),
            .make_rows = make_events, .append_row = append_event, .is_in_cut = is_event_in_cut,
            .is_internal = true);
