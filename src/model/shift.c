#include "model/shift.h"

#include "model/schema.h"

// One pass over every time of a trace, which either measures the sources or moves them.
struct pass {
    const struct trace *trace;
    struct time_extent *extents;
    const int64_t *by_ns;
};

static void extend(struct time_extent *extent, int64_t first_ns, int64_t last_ns) {
    extent->first_ns = smaller(extent->first_ns, first_ns);
    extent->last_ns = larger(extent->last_ns, last_ns);
}

static void visit(const struct pass *pass, uint32_t source, int64_t *time_ns, int64_t length_ns) {
    if (pass->by_ns) {
        *time_ns += pass->by_ns[source];
    } else {
        extend(&pass->extents[source], *time_ns, *time_ns + length_ns);
    }
}

static void visit_spans_and_samples(const struct pass *pass) {
    const struct trace *trace = pass->trace;
    for (uint32_t index = 0; index < trace->tracks.count; index++) {
        const struct track *track = &trace->tracks.items[index];
        const struct process *process = trace_track_process(trace, index);
        uint32_t end = track->first_span + (process->has_own_clock ? 0 : track->span_count);
        for (uint32_t span = track->first_span; span < end; span++) {
            visit(pass, process->source, &trace->spans.start_ns[span],
                  trace->spans.duration_ns[span]);
        }
    }
    ARRAY_EACH (const struct counter, counter, trace->counters) {
        for (uint32_t sample = 0; sample < counter->sample_count; sample++) {
            visit(pass, trace->processes.items[counter->process].source,
                  &trace->samples.items[counter->first_sample + sample].time_ns, 0);
        }
    }
}

// A time belongs to the source or track that its row names last before it, so the two ends of a
// flow each go with their own.
static void visit_row(const struct pass *pass, const struct table_type *table, char *row) {
    uint32_t source = NO_INDEX;
    for (size_t index = 0; index < table->column_count; index++) {
        const struct column *column = &table->columns[index];
        int64_t value = column_get(column, row);
        if (column_is_none(column, value)) {
            continue;
        }
        if (column->type == COLUMN_ROW && column->target == TABLE_SOURCES) {
            source = (uint32_t)value;
        } else if (column->type == COLUMN_ROW && column->target == TABLE_TRACKS) {
            source = trace_track_process(pass->trace, (uint32_t)value)->source;
        } else if (column->unit == UNIT_TIME && source != NO_INDEX) {
            visit(pass, source, (void *)(row + column->offset), 0);
        }
    }
}

// Spans and samples are stored in their own forms. The times of GPU zones stay on their files'
// clocks, and follow their sources' origins.
static void visit_times(const struct pass *pass) {
    visit_spans_and_samples(pass);
    for (enum table_id id = 0; id < TABLE_COUNT; id++) {
        const struct table_type *table = schema_table(id);
        bool has_times = false;
        for (size_t index = 0; index < table->column_count && schema_has_array(id); index++) {
            has_times |= table->columns[index].unit == UNIT_TIME;
        }
        size_t count = has_times ? schema_count_rows(pass->trace, id) : 0;
        for (size_t index = 0; index < count; index++) {
            visit_row(pass, table, (char *)schema_rows(pass->trace, id, index, 1, NULL));
        }
    }
}

struct time_extent *trace_source_extents(const struct trace *trace) {
    struct time_extent *extents = memory_allocate(trace->sources.count, sizeof *extents);
    for (size_t source = 0; source < trace->sources.count; source++) {
        extents[source] = (struct time_extent){.first_ns = INT64_MAX, .last_ns = INT64_MIN};
    }
    visit_times(&(struct pass){.trace = trace, .extents = extents});
    return extents;
}

static struct time_extent extent_after_shift(const struct trace *trace, const int64_t *offsets_ns) {
    struct time_extent *extents = trace_source_extents(trace);
    struct time_extent whole = {.first_ns = INT64_MAX, .last_ns = INT64_MIN};
    for (size_t source = 0; source < trace->sources.count; source++) {
        if (extents[source].first_ns <= extents[source].last_ns) {
            extend(&whole, add_saturating(extents[source].first_ns, -offsets_ns[source]),
                   add_saturating(extents[source].last_ns, -offsets_ns[source]));
        }
    }
    return whole;
}

void trace_shift(struct trace *trace, const int64_t *offsets_ns) {
    struct time_extent whole = extent_after_shift(trace, offsets_ns);
    if (whole.first_ns > whole.last_ns || whole.first_ns < -LATEST_TIME_NS) {
        return;
    }
    int64_t duration_ns = add_saturating(whole.last_ns, -whole.first_ns);
    int64_t origin_ns = add_saturating(trace->origin_ns, whole.first_ns);
    int64_t *by_ns = memory_allocate(trace->sources.count, sizeof *by_ns);
    for (size_t index = 0; index < trace->sources.count; index++) {
        by_ns[index] = larger(add_saturating(-offsets_ns[index], -whole.first_ns), -INT64_MAX);
        // A saved trace must not have the shared clock behind that of any file.
        origin_ns =
            larger(origin_ns, add_saturating(trace->sources.items[index].origin_ns, -by_ns[index]));
    }
    if (origin_ns >= EARLIEST_TIME_NS && duration_ns <= LATEST_TIME_NS - origin_ns) {
        visit_times(&(struct pass){.trace = trace, .by_ns = by_ns});
        for (enum table_id table = 0; table < TABLE_COUNT; table++) {
            schema_sort(trace, table);
        }
        for (size_t index = 0; index < trace->sources.count; index++) {
            struct source *source = &trace->sources.items[index];
            source->origin_ns = add_saturating(source->origin_ns, -by_ns[index]);
            source->clock_offset_ns = add_saturating(trace->origin_ns - origin_ns, -by_ns[index]);
        }
        trace->origin_ns = origin_ns;
        trace->duration_ns = duration_ns;
    }
}
