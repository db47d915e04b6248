// Tracks, and what is on them beside spans.
#include "sql/declare.h"

static const struct sql_column tracks[] = {
    {ID},
    {SAME(TEXT, "name")},
    {SAME(TEXT, "kind")},
    {"side", MEMBER(TEXT, "process.side")},
    {SAME(TEXT, "tid")},
    {"process_name", MEMBER(TEXT, "process.name")},
    {"process_id", LINK(PROCESSES, "process")},
    {"source_id", LINK(SOURCES, "process.source")},
};

static const struct sql_column processes[] = {
    {ID},
    {SAME(TEXT, "name")},
    {SAME(TEXT, "side")},
    {SAME(TEXT, "pid")},
    {SAME(TEXT, "detail")},
    {SAME(INTEGER, "has_own_clock")},
    {"rank", MEMBER(INTEGER, "source.rank")},
    {"source_id", LINK(SOURCES, "source")},
};

static const struct sql_column instants[] = {
    {ID},
    {"name", MEMBER(TEXT, "label.name")},
    {"category", MEMBER(TEXT, "label.category")},
    {SAME(INTEGER, "time_ns"), .is_ordered = true},
    {"track_id", OWNER(TRACKS)},
};

static size_t count_instants(struct sql_model *model, uint32_t track) {
    return model->trace->tracks.items[track].instant_count;
}

static const struct sql_column flows[] = {
    {ID},
    {"name", MEMBER(TEXT, "label.name")},
    {"category", MEMBER(TEXT, "label.category")},
    {SAME(INTEGER, "from_ns")},
    {SAME(INTEGER, "to_ns")},
    {"from_span_id", LINK(SPANS, "from_span")},
    {"to_span_id", LINK(SPANS, "to_span")},
    {"from_track_id", LINK(TRACKS, "from_track")},
    {"to_track_id", LINK(TRACKS, "to_track")},
};

static const struct sql_column counters[] = {
    {ID},
    {"name", MEMBER(TEXT, "counter.name")},
    {SAME(INTEGER, "time_ns"), .is_ordered = true},
    {SAME(REAL, "value")},
    {"series_id", OWNER(COUNTER_SERIES)},
    {"process_id", LINK(PROCESSES, "counter.process")},
};

static size_t count_samples(struct sql_model *model, uint32_t series) {
    return model->trace->counters.items[series].sample_count;
}

static const struct sql_column series[] = {
    {ID},
    {SAME(TEXT, "name")},
    {SAME(TEXT, "unit")},
    {"process_id", LINK(PROCESSES, "process")},
};

static const struct sql_column steps[] = {
    {ID},
    {SAME(INTEGER, "number")},
    {"start_ns", MEMBER(INTEGER, "span.start_ns")},
    {"duration_ns", MEMBER(INTEGER, "span.duration_ns")},
    {"span_id", LINK(SPANS, "span")},
    {"source_id", LINK(SOURCES, "source")},
    {"step_ns", FIELD(INTEGER, 0)},
};

static struct cell read_step(struct sql_rows *rows, uint32_t row, int field) {
    (void)field;
    struct sql_model *model = rows->model;
    if (model->steps.count == 0) {
        model->steps = step_times(model->trace);
    }
    return cell_of_integer(model->steps.items[row].duration_ns);
}

static const struct sql_column hits[] = {
    {ID},
    {"name", MEMBER(TEXT, "label.name")},
    {"category", MEMBER(TEXT, "label.category")},
    {SAME(INTEGER, "time_ns")},
    {SAME(INTEGER, "count")},
    {"track_id", LINK(TRACKS, "track")},
};

enum zone_field {
    CPU_START,
    CPU_DURATION,
};

static const struct sql_column zones[] = {
    {ID},
    {"name", MEMBER(TEXT, "site.name")},
    {"function", MEMBER(TEXT, "site.function")},
    {"file", MEMBER(TEXT, "site.file")},
    {"context", MEMBER(INTEGER, "context.number")},
    {"start_ns", FIELD(INTEGER, CPU_START)},
    {"cpu_ns", FIELD(INTEGER, CPU_DURATION)},
    {"gpu_ns", MEMBER(INTEGER, "span.duration_ns")},
    {"span_id", LINK(SPANS, "span")},
    {"track_id", LINK(TRACKS, "thread.track")},
    {"source_id", LINK(SOURCES, "context.source")},
};

// The model keeps a zone's times on the clock of its file, where 0 is no time.
static struct cell read_zone(struct sql_rows *rows, uint32_t row, int field) {
    const struct trace *trace = rows->model->trace;
    const struct gpu_zone *zone = &trace->gpu.zones.items[row];
    if (zone->cpu_ns[0] == 0) {
        return NULL_CELL;
    }
    if (field == CPU_START) {
        uint32_t source = trace->gpu.contexts.items[zone->context].source;
        return cell_of_integer(
            add_saturating(zone->cpu_ns[0], -trace->sources.items[source].origin_ns));
    }
    bool is_timed = (zone->flags & GPU_ZONE_HAS_END) && zone->cpu_ns[1] >= zone->cpu_ns[0];
    return is_timed ? cell_of_integer(zone->cpu_ns[1] - zone->cpu_ns[0]) : NULL_CELL;
}

const struct sql_table timeline_tables[SQL_TABLE_END] = {
    [SQL_TRACKS] = {"tracks", "threads, GPU streams and async lanes", COLUMNS(tracks),
                    TABLE_TRACKS},
    [SQL_PROCESSES] = {"processes", "host processes and devices", COLUMNS(processes),
                       TABLE_PROCESSES},
    [SQL_INSTANTS] = {"instants", "events that took no time", COLUMNS(instants), TABLE_INSTANTS,
                      .count_owned = count_instants},
    [SQL_FLOWS] = {"flows", "arrows from one place to another", COLUMNS(flows), TABLE_FLOWS},
    [SQL_COUNTERS] = {"counters", "every sample of every counter", COLUMNS(counters), TABLE_SAMPLES,
                      .count_owned = count_samples},
    [SQL_COUNTER_SERIES] = {"counter_series", "the counters themselves", COLUMNS(series),
                            TABLE_COUNTERS},
    [SQL_STEPS] = {"steps", "steps of a training or inference loop", COLUMNS(steps), TABLE_STEPS,
                   read_step},
    [SQL_CACHE_HITS] = {"cache_hits", "results that came from a cache, and took no time",
                        COLUMNS(hits), TABLE_CACHE_HITS},
    [SQL_GPU_ZONES] = {"gpu_zones", "GPU zones as the host began them, failed ones too",
                       COLUMNS(zones), TABLE_GPU_ZONES, read_zone},
};
