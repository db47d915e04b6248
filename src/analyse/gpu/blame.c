#include "analyse/gpu/blame.h"

#include "analyse/steps.h"
#include "analyse/sums.h"
#include "base/sort.h"

// Of a device's idle time. docs/gpu.md states it.
#define LEAST_BLAMED_SHARE 0.10
// Measuring one takes a pass over its process's spans.
#define MOST_SUSPECTS 5

static int64_t overlap_ns(struct interval left, struct interval right) {
    return larger(smaller(left.end_ns, right.end_ns) - larger(left.start_ns, right.start_ns), 0);
}

static bool is_step(const struct trace *trace, uint32_t source, uint32_t span) {
    uint32_t step = steps_find(trace, source, trace->spans.start_ns[span]);
    return step != NO_INDEX && trace->steps.items[step].span == span;
}

void blame_see(struct blame *blame, const struct gap *gap) {
    const struct trace *trace = blame->trace;
    struct interval wait = {gap->start_ns, gap->start_ns + gap->cause_ns[IDLE_HOST]};
    array_push(blame->gaps, (struct interval){gap->start_ns, gap->start_ns + gap->duration_ns});
    if (wait.end_ns == wait.start_ns) {
        return;
    }
    array_push(blame->waits, wait);
    if (gap->host_span == NO_INDEX ||
        is_step(trace, trace->processes.items[gap->process].source, gap->host_span)) {
        return;
    }
    uint32_t *index = map_at(&blame->names, trace_span_label(trace, gap->host_span)->name, 0);
    if (*index == NO_INDEX) {
        *index = (uint32_t)blame->suspects.count;
        array_push(blame->suspects, (struct suspect){.span = gap->host_span});
    }
    blame->suspects.items[*index].idle_ns +=
        overlap_ns(wait, interval_of_span(trace, gap->host_span));
}

static bool starts_earlier(const void *left, const void *right) {
    return ((const struct interval *)left)->start_ns < ((const struct interval *)right)->start_ns;
}

// When any span of the same name ran in the span's process, by start.
static blame_times list_times_of_name(const struct trace *trace, uint32_t example) {
    const struct process *process = trace_track_process(trace, trace_span_track(trace, example));
    const struct track *first = &trace->tracks.items[process->first_track];
    const struct track *last = first + process->track_count - 1;
    string_id name = trace_span_label(trace, example)->name;
    blame_times times = {0};
    for (uint32_t span = first->first_span; span < last->first_span + last->span_count; span++) {
        if (trace_span_label(trace, span)->name == name) {
            array_push(times, interval_of_span(trace, span));
        }
    }
    array_sort(times, starts_earlier);
    return times;
}

static int64_t measure_overlap(blame_times times, blame_times waits) {
    struct cover cover = {0};
    for (size_t time = 0, wait = 0; time < times.count && wait < waits.count;) {
        struct interval left = times.items[time], right = waits.items[wait];
        if (overlap_ns(left, right) > 0) {
            cover_add(&cover, (struct interval){larger(left.start_ns, right.start_ns),
                                                smaller(left.end_ns, right.end_ns)});
        }
        *(left.end_ns < right.end_ns ? &time : &wait) += 1;
    }
    return cover.length_ns;
}

static bool is_more_suspect(const void *left, const void *right) {
    return ((const struct suspect *)left)->idle_ns > ((const struct suspect *)right)->idle_ns;
}

culprit_array blame_finish(struct blame *blame, int64_t idle_ns) {
    culprit_array culprits = {0};
    array_keep_first(blame->suspects, MOST_SUSPECTS, is_more_suspect);
    for (size_t index = 0; index < blame->suspects.count; index++) {
        uint32_t span = blame->suspects.items[index].span;
        blame_times times = list_times_of_name(blame->trace, span);
        if (share_of(measure_overlap(times, blame->waits), idle_ns) >= LEAST_BLAMED_SHARE) {
            array_push(culprits, (struct culprit){
                                     .name = trace_text(blame->trace,
                                                        trace_span_label(blame->trace, span)->name),
                                     .idle_ns = measure_overlap(times, blame->gaps)});
        }
        array_free(times);
    }
    array_free(blame->gaps);
    map_free(&blame->names);
    array_free(blame->suspects);
    array_free(blame->waits);
    return culprits;
}
