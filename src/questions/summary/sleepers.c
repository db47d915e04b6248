// Rows of a ranking that only say that a thread was waiting.
#include "model/purposes.h"
#include "questions/common/sums.h"
#include "questions/summary/summary.h"

// Only the first rows can reach a table or a finding, so only they are looked into.
#define MOST_ROWS_EXAMINED 32
#define LEAST_STILL_SHARE 0.95

// How long the track runs the backward pass within the time.
static int64_t measure_backward(const struct trace *trace, uint32_t track, struct interval time) {
    const struct track *thread = &trace->tracks.items[track];
    struct cover backward = {0};
    for (uint32_t span = trace_first_span_from(trace, track, time.start_ns);
         span < thread->first_span + thread->span_count &&
         trace->spans.start_ns[span] < time.end_ns;
         span++) {
        if (trace_span_label(trace, span)->traits & TRAIT_RUNS_BACKWARD) {
            cover_add(&backward,
                      (struct interval){trace->spans.start_ns[span],
                                        smaller(trace_span_end_ns(trace, span), time.end_ns)});
        }
    }
    return backward.length_ns;
}

// The longest time in the span that none of its children covers.
static struct interval find_longest_pause(const struct trace *trace, uint32_t track,
                                          uint32_t span) {
    const struct track *thread = &trace->tracks.items[track];
    struct interval whole = interval_of_span(trace, span), longest = {0};
    int64_t covered_ns = whole.start_ns;
    for (uint32_t next = span + 1; covered_ns < whole.end_ns; next++) {
        bool is_inside = next < thread->first_span + thread->span_count &&
                         trace->spans.start_ns[next] < whole.end_ns;
        int64_t start_ns = is_inside ? trace->spans.start_ns[next] : whole.end_ns;
        if (start_ns - covered_ns > longest.end_ns - longest.start_ns) {
            longest = (struct interval){covered_ns, start_ns};
        }
        covered_ns = larger(covered_ns, is_inside ? trace_span_end_ns(trace, next) : whole.end_ns);
    }
    return longest;
}

// The thread that starts a backward pass stays in its span while another runs the pass.
static bool waits_for_backward(const struct trace *trace, const struct top_row *row) {
    uint32_t track = trace_span_track(trace, row->longest_span);
    const struct process *process = trace_track_process(trace, track);
    struct interval pause = find_longest_pause(trace, track, row->longest_span);
    int64_t backward_ns = 0;
    for (uint32_t other = process->first_track; other < process->first_track + process->track_count;
         other++) {
        backward_ns =
            larger(backward_ns, other == track ? 0 : measure_backward(trace, other, pause));
    }
    return backward_ns > row->self_ns / row->count / 2;
}

// Python's profiler sees every call, but not one that began before it. So a frame that calls
// nothing for the whole recording, while other threads work, is asleep in such a call.
static bool stands_still(const struct trace *trace, const struct top *top,
                         const struct top_row *row) {
    return trace_span_label(trace, row->longest_span)->traits & TRAIT_PYTHON_FRAME &&
           share_of(row->self_ns / row->count, trace->duration_ns) >= LEAST_STILL_SHARE &&
           share_of(row->self_ns, top->self_ns[SIDE_HOST]) < LEAST_STILL_SHARE;
}

static bool only_waits(const struct trace *trace, const struct top *top, const struct top_row *row,
                       bool looks_inside) {
    if (row->side != SIDE_HOST || row->longest_span == NO_INDEX || row->count == 0) {
        return false;
    }
    const struct label *label = trace_span_label(trace, row->longest_span);
    return label->purpose == PURPOSE_SLEEPS || stands_still(trace, top, row) ||
           (looks_inside && (label->kind == SPAN_PLAIN || label->kind == SPAN_ANNOTATION) &&
            waits_for_backward(trace, row));
}

void summary_drop_sleepers(const struct trace *trace, struct top *top) {
    bool has_backward = false;
    ARRAY_EACH (const struct label, label, trace->labels) {
        has_backward |= (label->traits & TRAIT_RUNS_BACKWARD) != 0;
    }
    ARRAY_KEEP(
        struct top_row, row, top->rows,
        !only_waits(trace, top, row, has_backward && row - top->rows.items < MOST_ROWS_EXAMINED));
}
