// Places the files whose times are not on the clock that the others share.
#include "read/load_file.h"

#include "read/formats.h"

static bool holds_only_reports(const struct trace *trace) {
    for (size_t index = 0; index < trace->sources.count; index++) {
        if (!format_of(&trace->sources.items[index])->has_own_clock) {
            return false;
        }
    }
    return true;
}

static bool holds_only_thread_traces(const struct trace *trace) {
    return trace->waves.dispatches.count == trace->sources.count;
}

// Makes the spans of the process count from the first of them.
static void give_own_clock(struct trace *trace, struct process *process) {
    if (process->has_own_clock || process->track_count == 0) {
        return;
    }
    const struct track *tracks = &trace->tracks.items[process->first_track];
    const struct track *last = &tracks[process->track_count - 1];
    uint32_t end = last->first_span + last->span_count;
    int64_t first_ns = INT64_MAX;
    for (uint32_t span = tracks->first_span; span < end; span++) {
        first_ns = smaller(first_ns, trace->spans.start_ns[span]);
    }
    for (uint32_t span = tracks->first_span; span < end; span++) {
        trace->spans.start_ns[span] -= first_ns;
    }
    process->has_own_clock = true;
}

// A report counts from the start of its session, which it does not give.
static void move_report(struct trace *report, const struct trace *anchor) {
    for (size_t index = 0; index < report->processes.count; index++) {
        give_own_clock(report, &report->processes.items[index]);
    }
    for (size_t index = 0; index < report->sources.count; index++) {
        report->sources.items[index].origin_ns = anchor->sources.items[0].origin_ns;
    }
}

// A thread trace counts cycles, and has no time at all.
static void move_thread_trace(struct trace *trace, const struct trace *anchor) {
    for (size_t index = 0; index < trace->sources.count; index++) {
        trace->sources.items[index].origin_ns = anchor->origin_ns;
    }
}

static void move_to_anchor(struct trace *const *traces, size_t count,
                           bool (*is_moved)(const struct trace *),
                           void (*move)(struct trace *, const struct trace *anchor)) {
    const struct trace *anchor = NULL;
    for (size_t index = 0; index < count && !anchor; index++) {
        anchor = is_moved(traces[index]) ? NULL : traces[index];
    }
    for (size_t index = 0; index < count && anchor; index++) {
        if (is_moved(traces[index])) {
            move(traces[index], anchor);
            traces[index]->origin_ns = anchor->origin_ns;
            traces[index]->duration_ns = 0;
        }
    }
}

void clocks_reconcile(struct trace *const *traces, size_t count) {
    move_to_anchor(traces, count, holds_only_thread_traces, move_thread_trace);
    move_to_anchor(traces, count, holds_only_reports, move_report);
}
