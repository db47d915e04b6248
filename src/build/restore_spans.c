#include "build/builder_measurements.h"
#include "build/restore_rows.h"

static enum side side_of(const struct builder *builder, uint32_t label) {
    return span_kind_side(builder->trace.labels.items[label].kind);
}

static bool restore_span_times(const struct restoring *restoring,
                               const struct process_draft *process, const struct span_draft *span) {
    int64_t end_ns = add_saturating(span->start_ns, span->duration_ns);
    if (process->naming.has_own_clock) {
        return span->start_ns >= 0 && end_ns <= LATEST_TIME_NS - EARLIEST_TIME_NS;
    }
    return restore_time(restoring, process->source, span->start_ns) &&
           restore_time(restoring, process->source, end_ns);
}

static bool restore_span(struct restoring *restoring, const struct span_row *row) {
    struct builder *builder = restoring->builder;
    struct track_draft *track = &builder->tracks.items[row->track];
    const struct process_draft *process = &builder->processes.items[track->process];
    size_t tracks_begun = (size_t)row->track + 1;
    uint32_t handle = (uint32_t)builder->span_of_handle.count;
    struct span_draft span = {row->start_ns, row->duration_ns, handle_as_correlation(handle),
                              row->label, row->arguments};
    if (tracks_begun < restoring->first_spans.count ||
        side_of(builder, row->label) != process->side ||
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
            builder_add_call(builder, (struct call){row->launch, handle});
        }
    }
    return true;
}

size_t restore_spans(struct restoring *restoring, const struct span_row *rows, size_t count) {
    size_t taken = 0;
    while (taken < count && restore_span(restoring, &rows[taken])) {
        taken++;
    }
    restoring->counts[TABLE_SPANS] += (uint32_t)taken;
    return taken;
}

const struct span_draft *restore_find_span(const struct restoring *restoring, uint32_t handle,
                                           uint32_t *track) {
    const uint32_t *firsts = restoring->first_spans.items;
    size_t low = 0;
    for (size_t count = restoring->first_spans.count; count > 1; count -= count / 2) {
        low += firsts[low + count / 2] <= handle ? count / 2 : 0;
    }
    *track = (uint32_t)low;
    return &restoring->builder->tracks.items[*track].spans.items[handle - firsts[low]];
}

static bool is_host_span(const struct restoring *restoring, uint32_t handle) {
    const struct builder *builder = restoring->builder;
    if (handle >= builder->span_of_handle.count) {
        return false;
    }
    uint32_t track;
    restore_find_span(restoring, handle, &track);
    return builder->tracks.items[track].kind != TRACK_STREAM;
}

void restore_check_launches(struct restoring *restoring) {
    struct measurement_tables *tables = &restoring->builder->trace.measurements;
    size_t kept = 0;
    for (size_t index = 0; index < tables->calls.count; index++) {
        if (is_host_span(restoring, tables->calls.items[index].caller)) {
            tables->calls.items[kept++] = tables->calls.items[index];
        }
    }
    restoring->dangling += (int64_t)(tables->calls.count - kept);
    tables->calls.count = kept;
}
