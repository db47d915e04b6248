#include "base/search.h"
#include "build/restore_rows.h"

static bool restore_span_times(const struct restoring *restoring,
                               const struct process_draft *process, const struct span_draft *span) {
    int64_t end_ns = add_saturating(span->start_ns, span->duration_ns);
    if (process->naming.has_own_clock) {
        return span->start_ns >= 0 && end_ns <= LATEST_TIME_NS - EARLIEST_TIME_NS;
    }
    return restore_time(restoring, process->source, span->start_ns) &&
           restore_time(restoring, process->source, end_ns);
}

bool restore_span(struct restoring *restoring, const struct span_row *row) {
    struct builder *builder = restoring->builder;
    struct track_draft *track = &builder->tracks.items[row->track];
    const struct process_draft *process = &builder->processes.items[track->process];
    size_t tracks_begun = (size_t)row->track + 1;
    uint32_t handle = (uint32_t)builder->span_of_handle.count;
    struct span_draft span = {row->start_ns, row->duration_ns, handle_as_correlation(handle),
                              row->label, row->arguments};
    if (tracks_begun < restoring->first_spans.count ||
        span_kind_side(builder->trace.labels.items[row->label].kind) != process->side ||
        (restoring->lacks_durations && process->side == SIDE_DEVICE) ||
        !restore_span_times(restoring, process, &span)) {
        return false;
    }
    array_extend(restoring->first_spans, tracks_begun, handle);
    array_push(builder->span_of_handle, NO_INDEX);
    if (row->flags & SPAN_UNFINISHED) {
        span.duration_ns = DURATION_AT_LEAST(span.duration_ns);
    }
    array_push(track->spans, span);
    if (process->side == SIDE_DEVICE) {
        track->kind = TRACK_STREAM;
        if (row->launch != NO_HANDLE) {
            array_push(builder->trace.measurements.calls,
                       (struct call){.caller = row->launch, .callee = handle});
        }
    }
    return true;
}

const struct span_draft *restore_find_span(const struct restoring *restoring, uint32_t handle,
                                           uint32_t *track) {
    const uint32_t *firsts = restoring->first_spans.items;
    uint32_t next;
    SEARCH_FIRST(next, 1, restoring->first_spans.count, firsts[next] > handle);
    *track = next - 1;
    return &restoring->builder->tracks.items[*track].spans.items[handle - firsts[*track]];
}

bool restore_is_on_host(const struct restoring *restoring, uint32_t handle) {
    const struct builder *builder = restoring->builder;
    if (handle >= builder->span_of_handle.count) {
        return false;
    }
    uint32_t track;
    restore_find_span(restoring, handle, &track);
    return builder->tracks.items[track].kind != TRACK_STREAM;
}

// Launches are held as calls. Those from anything but a span on the host are dropped.
void restore_end_table(struct restoring *restoring) {
    if (restoring->table != TABLE_SPANS) {
        return;
    }
    struct measurement_tables *tables = &restoring->builder->trace.measurements;
    size_t stored = tables->calls.count;
    ARRAY_KEEP(struct call, call, tables->calls, restore_is_on_host(restoring, call->caller));
    restoring->dangling += (int64_t)(stored - tables->calls.count);
}
