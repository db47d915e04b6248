#include "questions/gpu/blame.h"

#include "base/sort.h"
#include "questions/common/steps.h"
#include "questions/common/sums.h"

// Of a device's idle time. docs/gpu.md states it.
#define LEAST_BLAMED_SHARE 0.10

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

// The part of the waits during which any span of the same name ran in the span's process.
static int64_t measure_name(const struct blame *blame, uint32_t example) {
    const struct trace *trace = blame->trace;
    const struct process *process = trace_track_process(trace, trace_span_track(trace, example));
    const struct track *first = &trace->tracks.items[process->first_track];
    const struct track *last = first + process->track_count - 1;
    string_id name = trace_span_label(trace, example)->name;
    ARRAY(struct interval) times = {0};
    for (uint32_t span = first->first_span; span < last->first_span + last->span_count; span++) {
        if (trace_span_label(trace, span)->name == name) {
            array_push(times, interval_of_span(trace, span));
        }
    }
    array_sort(times, starts_earlier);
    struct cover cover = {0};
    for (size_t time = 0, wait = 0; time < times.count && wait < blame->waits.count;) {
        struct interval left = times.items[time], right = blame->waits.items[wait];
        if (overlap_ns(left, right) > 0) {
            cover_add(&cover, (struct interval){larger(left.start_ns, right.start_ns),
                                                smaller(left.end_ns, right.end_ns)});
        }
        *(left.end_ns < right.end_ns ? &time : &wait) += 1;
    }
    array_free(times);
    return cover.length_ns;
}

struct culprit blame_finish(struct blame *blame, int64_t idle_ns) {
    struct suspect chief = {.span = NO_INDEX};
    for (size_t index = 0; index < blame->suspects.count; index++) {
        if (blame->suspects.items[index].idle_ns > chief.idle_ns) {
            chief = blame->suspects.items[index];
        }
    }
    struct culprit culprit = {0};
    int64_t under_ns = chief.span == NO_INDEX ? 0 : measure_name(blame, chief.span);
    if (share_of(under_ns, idle_ns) >= LEAST_BLAMED_SHARE) {
        culprit.name = trace_text(blame->trace, trace_span_label(blame->trace, chief.span)->name);
        culprit.idle_ns = under_ns;
    }
    map_free(&blame->names);
    array_free(blame->suspects);
    array_free(blame->waits);
    return culprit;
}
