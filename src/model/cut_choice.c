// Decides which rows of each table a cut keeps. It goes by the schema, so a new table is cut too.
#include "model/cut.h"
#include "model/schema.h"

enum {
    KEPT = 0
}; // until the kept rows are numbered

struct choosing {
    const struct trace *trace;
    const struct cut_choice *choice;
    uint32_t **rows;
};

// These tables hold what others name, and keep only the rows that are still named.
static bool is_kept_on_demand(enum table_id table) {
    return table == TABLE_PROCESSES || table == TABLE_TRACKS || table == TABLE_LABELS ||
           table == TABLE_COUNTERS || table == TABLE_GPU_SITES;
}

static bool has_name(const struct choosing *choosing, string_id name) {
    return choosing->choice->has_name(choosing->choice->context, trace_text(choosing->trace, name));
}

static bool has_time(const struct choosing *choosing, uint32_t source, int64_t time_ns) {
    return choosing->choice->has_time(choosing->choice->context, source, time_ns);
}

static bool has_file_time(const struct choosing *choosing, uint32_t source, int64_t time_ns) {
    return has_time(choosing, source, time_ns - choosing->trace->sources.items[source].origin_ns);
}

static bool has_moment(const struct choosing *choosing, uint32_t track, int64_t time_ns) {
    return choosing->choice->has_track[track] &&
           has_time(choosing, trace_track_process(choosing->trace, track)->source, time_ns);
}

static bool has_flow_end(const struct choosing *choosing, struct flow_end end) {
    return end.span != NO_INDEX ? choosing->choice->has_span[end.span]
                                : has_moment(choosing, end.track, end.time_ns);
}

// A total is of the whole run, and would be wrong for any part of it.
static bool has_hits(const struct choosing *choosing, const struct cache_hits *hits) {
    const struct cut_choice *choice = choosing->choice;
    return has_name(choosing, choosing->trace->labels.items[hits->label].name) &&
           (hits->track == NO_INDEX ? !choice->is_timed && choice->has_all_tracks
                                    : has_moment(choosing, hits->track, hits->time_ns));
}

static bool has_zone(const struct choosing *choosing, const struct gpu_zone *zone) {
    const struct gpu_tables *gpu = &choosing->trace->gpu;
    uint32_t track = gpu->threads.items[zone->thread].track;
    if (zone->span != NO_INDEX) {
        return choosing->choice->has_span[zone->span];
    }
    return (track == NO_INDEX ? choosing->choice->has_all_tracks
                              : choosing->choice->has_track[track]) &&
           has_name(choosing, gpu->sites.items[zone->site].name) &&
           has_file_time(choosing, gpu->contexts.items[zone->context].source, zone->cpu_ns[0]);
}

// Everything that the row names must be kept, and its first time must be in the cut.
static bool has_ordinary_row(const struct choosing *choosing, const struct table_type *table,
                             const void *row) {
    uint32_t source = 0;
    int64_t time_ns = UNKNOWN;
    for (size_t index = 0; index < table->column_count; index++) {
        const struct column *column = &table->columns[index];
        int64_t value = column_get(column, row);
        time_ns = column->unit == UNIT_TIME && time_ns == UNKNOWN ? value : time_ns;
        if (column->type != COLUMN_ROW || column_is_none(column, value)) {
            continue;
        }
        if (column->target == TABLE_SOURCES) {
            source = (uint32_t)value;
        } else if (column->target == TABLE_TRACKS) {
            source = trace_track_process(choosing->trace, (uint32_t)value)->source;
        }
        if (column->target == TABLE_TRACKS ? !choosing->choice->has_track[value]
                                           : !is_kept_on_demand(column->target) &&
                                                 choosing->rows[column->target][value] != KEPT) {
            return false;
        }
    }
    return time_ns == UNKNOWN || has_time(choosing, source, time_ns);
}

static bool has_row(const struct choosing *choosing, enum table_id table, const void *row) {
    const struct instant *instant = row;
    const struct flow *flow = row;
    const struct gpu_event_row *recorded = row;
    switch (table) {
    case TABLE_INSTANTS:
        return has_moment(choosing, instant->track, instant->time_ns) &&
               has_name(choosing, choosing->trace->labels.items[instant->label].name);
    case TABLE_CACHE_HITS:
        return has_hits(choosing, row);
    case TABLE_FLOWS:
        return has_flow_end(choosing, flow->from) && has_flow_end(choosing, flow->to);
    case TABLE_REPORTED_TOTALS:
        return !choosing->choice->is_timed && choosing->choice->has_all_tracks &&
               has_name(choosing, ((const struct reported_total *)row)->name);
    case TABLE_GPU_THREADS:
        return true;
    case TABLE_GPU_ZONES:
        return has_zone(choosing, row);
    case TABLE_GPU_EVENTS:
        return recorded->event.kind <= GPU_CONTEXT_NAME ||
               has_file_time(choosing, recorded->event.source, recorded->event.time_ns);
    default:
        return has_ordinary_row(choosing, schema_table(table), row);
    }
}

// The GPU's contexts and threads may do without their processes and tracks.
static void demand_named_rows(const struct choosing *choosing, enum table_id id, const void *row) {
    const struct table_type *table = schema_table(id);
    for (size_t index = 0;
         index < table->column_count && id != TABLE_GPU_CONTEXTS && id != TABLE_GPU_THREADS;
         index++) {
        const struct column *column = &table->columns[index];
        int64_t value = column_get(column, row);
        if (column->type == COLUMN_ROW && is_kept_on_demand(column->target) &&
            !column_is_none(column, value)) {
            choosing->rows[column->target][value] = KEPT;
        }
    }
}

static void choose_spans(const struct choosing *choosing) {
    const struct trace *trace = choosing->trace;
    for (uint32_t index = 0; index < trace->tracks.count; index++) {
        const struct track *track = &trace->tracks.items[index];
        for (uint32_t span = track->first_span; span < track->first_span + track->span_count;
             span++) {
            if (choosing->choice->has_span[span]) {
                choosing->rows[TABLE_SPANS][span] = choosing->rows[TABLE_TRACKS][index] = KEPT;
                choosing->rows[TABLE_LABELS][trace->spans.label[span]] = KEPT;
            }
        }
    }
}

// A counter goes with its process's tracks.
static void choose_samples(const struct choosing *choosing, uint32_t index) {
    const struct trace *trace = choosing->trace;
    const struct counter *counter = &trace->counters.items[index];
    const struct process *process = &trace->processes.items[counter->process];
    bool is_chosen = choosing->choice->has_all_tracks;
    for (uint32_t track = 0; track < process->track_count && !is_chosen; track++) {
        is_chosen = choosing->choice->has_track[process->first_track + track];
    }
    is_chosen &= has_name(choosing, counter->name);
    for (uint32_t offset = 0; offset < counter->sample_count && is_chosen; offset++) {
        uint32_t sample = counter->first_sample + offset;
        if (has_time(choosing, process->source, trace->samples.items[sample].time_ns)) {
            choosing->rows[TABLE_SAMPLES][sample] = choosing->rows[TABLE_COUNTERS][index] = KEPT;
            choosing->rows[TABLE_PROCESSES][counter->process] = KEPT;
        }
    }
}

static void choose_table(const struct choosing *choosing, enum table_id table) {
    struct buffer scratch = {0};
    size_t count = schema_count_rows(choosing->trace, table);
    for (size_t index = 0; index < count; index++) {
        const void *row = schema_rows(choosing->trace, table, index, 1, &scratch);
        if (has_row(choosing, table, row)) {
            choosing->rows[table][index] = KEPT;
            demand_named_rows(choosing, table, row);
        }
    }
    buffer_free(&scratch);
}

void cut_choose_rows(const struct trace *trace, const struct cut_choice *choice, uint32_t **rows) {
    struct choosing choosing = {trace, choice, rows};
    for (enum table_id table = 0; table < TABLE_COUNT; table++) {
        size_t count = schema_count_rows(trace, table);
        rows[table] = memory_resize(NULL, count, sizeof(uint32_t));
        memset(rows[table], 0xFF, count * sizeof(uint32_t));
    }
    choose_spans(&choosing);
    for (uint32_t counter = 0; counter < trace->counters.count; counter++) {
        choose_samples(&choosing, counter);
    }
    for (enum table_id table = TABLE_SOURCES; table <= TABLE_GPU_EVENTS; table++) {
        if (!is_kept_on_demand(table) && table != TABLE_SPANS && table != TABLE_SAMPLES) {
            choose_table(&choosing, table);
        }
    }
    for (size_t track = 0; track < trace->tracks.count; track++) {
        if (rows[TABLE_TRACKS][track] == KEPT) {
            rows[TABLE_PROCESSES][trace->tracks.items[track].process] = KEPT;
        }
    }
    for (enum table_id table = 0; table < TABLE_COUNT; table++) {
        size_t count = schema_count_rows(trace, table);
        for (uint32_t index = 0, kept = 0; index < count; index++) {
            rows[table][index] = rows[table][index] == KEPT ? kept++ : NO_INDEX;
        }
    }
}
