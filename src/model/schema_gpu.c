// The schema of gpu.h. Its times are on the clocks of their files, and so are plain integers.
#include "model/schema_tables.h"

#define ON_HOST BETWEEN(EARLIEST_TIME_NS, LATEST_TIME_NS)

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

static const struct column contexts[] = {
    {"source", AT(gpu_context, source), ROW_OF(SOURCES)},
    {"process", AT(gpu_context, process), ROW_OF(PROCESSES), OR_NONE},
    {"number", AT(gpu_context, id), UNSIGNED},
    {"name", AT(gpu_context, name), STRING},
    {"api", AT(gpu_context, api), STRING},
    {"results", AT(gpu_context, results), COUNT},
    {"calibrations", AT(gpu_context, calibrations), COUNT},
    {"syncs", AT(gpu_context, syncs), COUNT},
    {"annotations", AT(gpu_context, annotations), COUNT},
    {"first_ns", AT(gpu_context, range.first_ns), INTEGER},
    {"last_ns", AT(gpu_context, range.last_ns), INTEGER},
};

static const struct column sites[] = {
    {"name", AT(gpu_site, name), STRING},
    {"function", AT(gpu_site, function), STRING},
    {"file", AT(gpu_site, file), STRING},
};

static const struct column threads[] = {
    {"tid", AT(gpu_thread, id), UNSIGNED},
    {"track", AT(gpu_thread, track), ROW_OF(TRACKS), OR_NONE},
};

static const struct column zones[] = {
    {"context", AT(gpu_zone, context), ROW_OF(GPU_CONTEXTS)},
    {"thread", AT(gpu_zone, thread), ROW_OF(GPU_THREADS)},
    {"site", AT(gpu_zone, site), ROW_OF(GPU_SITES)},
    {"span", AT(gpu_zone, span), ROW_OF(SPANS), OR_NONE},
    {"cpu_start_ns", AT(gpu_zone, cpu_ns[0]), ON_HOST},
    {"cpu_end_ns", AT(gpu_zone, cpu_ns[1]), ON_HOST},
    {"gpu_start_ns", AT(gpu_zone, gpu_ns[0]), INTEGER},
    {"gpu_end_ns", AT(gpu_zone, gpu_ns[1]), INTEGER},
    {"first_query", AT(gpu_zone, queries[0]), UNSIGNED},
    {"second_query", AT(gpu_zone, queries[1]), UNSIGNED},
    {"annotations", AT(gpu_zone, annotations), UNSIGNED},
    {"has_end", AT(gpu_zone, flags), BIT(GPU_ZONE_HAS_END)},
    {"has_first_result", AT(gpu_zone, flags), BIT(GPU_ZONE_HAS_FIRST_RESULT)},
    {"has_second_result", AT(gpu_zone, flags), BIT(GPU_ZONE_HAS_SECOND_RESULT)},
};

static const struct column series[] = {
    {"context", AT(gpu_series, context), ROW_OF(GPU_CONTEXTS)},
    {"name", AT(gpu_series, label), STRING},
    {"number", AT(gpu_series, id), INTEGER},
    {"count", AT(gpu_series, count), COUNT},
    {"min", AT(gpu_series, min), REAL},
    {"max", AT(gpu_series, max), REAL},
    {"last", AT(gpu_series, last), REAL},
    {"first_ns", AT(gpu_series, range.first_ns), INTEGER},
    {"last_ns", AT(gpu_series, range.last_ns), INTEGER},
};

static const struct column events[] = {
    {"source", AT(gpu_event_row, event.source), ROW_OF(SOURCES)},
    {"kind", AT(gpu_event_row, event.kind), ONE_OF(event_kinds)},
    {"time_ns", AT(gpu_event_row, event.time_ns), ON_HOST},
    {"sequence", AT(gpu_event_row, event.sequence), UNSIGNED},
    {"tid", AT(gpu_event_row, event.thread), UNSIGNED},
    {"context_number", AT(gpu_event_row, event.context), UNSIGNED},
    {"query_number", AT(gpu_event_row, event.query), UNSIGNED},
    {"name", AT(gpu_event_row, event.name), STRING},
    {"ticks", AT(gpu_event_row, ticks), FIGURE},
    {"converted_ns", AT(gpu_event_row, converted_ns), FIGURE},
    {"annotation", AT(gpu_event_row, annotation), FIGURE},
    {"value", AT(gpu_event_row, value), REAL},
    {"has_name", AT(gpu_event_row, event.flags), BIT(GPU_HAS_NAME)},
    {"has_query", AT(gpu_event_row, event.flags), BIT(GPU_HAS_QUERY)},
    {"has_ticks", AT(gpu_event_row, event.flags), BIT(GPU_HAS_TICKS)},
    {"is_unmatched", AT(gpu_event_row, event.flags), BIT(GPU_UNMATCHED)},
    {"is_duplicate_query", AT(gpu_event_row, event.flags), BIT(GPU_DUPLICATE_QUERY)},
    {"is_duplicate_result", AT(gpu_event_row, event.flags), BIT(GPU_DUPLICATE_RESULT)},
};

const struct model_table gpu_schema[TABLE_COUNT] = {
    [TABLE_GPU_CONTEXTS] = KEPT("gpu_contexts", contexts, gpu.contexts),
    [TABLE_GPU_SITES] = KEPT("gpu_sites", sites, gpu.sites),
    [TABLE_GPU_THREADS] = KEPT("gpu_threads", threads, gpu.threads),
    [TABLE_GPU_ZONES] = KEPT("gpu_zones", zones, gpu.zones),
    [TABLE_GPU_SERIES] = KEPT("gpu_series", series, gpu.series),
    [TABLE_GPU_EVENTS] = MADE("gpu_events", events, gpu_event_row),
};
