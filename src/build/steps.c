// Lists the spans that are steps of a loop.
#include "base/sort.h"
#include "build/draft.h"

struct timed_step {
    struct step step;
    int64_t start_ns;
    uint32_t process;
};

typedef ARRAY(struct timed_step) timed_steps;

ORDER_BY(step_precedes, timed_step, RISING(step.source) RISING(start_ns))

// Whether any thread of the step's source begins an operator or a launch during it.
static bool has_activity(const struct trace *trace, struct step step) {
    int64_t start_ns = trace->spans.start_ns[step.span];
    int64_t end_ns = trace_span_end_ns(trace, step.span);
    for (uint32_t index = 0; index < trace->tracks.count; index++) {
        const struct track *track = &trace->tracks.items[index];
        if (trace_track_process(trace, index)->source != step.source) {
            continue;
        }
        bool is_stream = track->kind == TRACK_STREAM;
        for (uint32_t span = trace_first_span_from(trace, index, start_ns);
             span < track->first_span + track->span_count &&
             (is_stream || trace->spans.start_ns[span] < end_ns);
             span++) {
            enum span_kind kind = trace_span_label(trace, span)->kind;
            uint32_t launch = trace->spans.launch[span];
            int64_t launch_ns = trace->spans.start_ns[launch == NO_INDEX ? span : launch];
            if ((kind == SPAN_OPERATOR || span_kind_is_device_work(kind)) &&
                launch_ns >= start_ns && launch_ns < end_ns) {
                return true;
            }
        }
    }
    return false;
}

// A profiler that is told of a step's end opens the next, and closes it when it stops. That stub
// holds none of the loop's work, and is far shorter than a step.
static bool is_closing_stub(const struct trace *trace, struct step before, struct step last) {
    const int64_t *durations_ns = trace->spans.duration_ns;
    return before.source == last.source &&
           trace_span_end_ns(trace, before.span) <= trace->spans.start_ns[last.span] &&
           durations_ns[last.span] < durations_ns[before.span] / 2 && !has_activity(trace, last) &&
           (durations_ns[last.span] < durations_ns[before.span] / 20 ||
            has_activity(trace, before));
}

// Several steps without a number inside another such are its parts, as a draft and its check are. A
// lone one marks the same batch more closely, without the wait for the batch before.
static void add_track_steps(const struct builder *builder, const struct track *track,
                            timed_steps *steps) {
    const struct trace *trace = &builder->trace;
    uint32_t source = trace->processes.items[track->process].source;
    struct timed_step outer = {0};
    size_t outer_index = 0, inner_count = 0;
    int64_t covered_until_ns = INT64_MIN;
    for (uint32_t span = track->first_span; span < track->first_span + track->span_count; span++) {
        uint32_t mark = builder->step_of_label.items[trace->spans.label[span]];
        if (mark == NO_INDEX) {
            continue;
        }
        struct timed_step timed = {
            .step = {.number = builder->steps.items[mark], .span = span, .source = source},
            .start_ns = trace->spans.start_ns[span],
            .process = track->process};
        if (timed.step.number != UNKNOWN) {
            array_push(*steps, timed);
        } else if (trace_span_end_ns(trace, span) <= covered_until_ns) {
            steps->items[outer_index] = ++inner_count == 1 ? timed : outer;
        } else {
            covered_until_ns = trace_span_end_ns(trace, span);
            outer = timed;
            outer_index = steps->count;
            inner_count = 0;
            array_push(*steps, timed);
        }
    }
}

void find_steps(struct builder *builder) {
    struct trace *trace = &builder->trace;
    if (builder->steps.count == 0) {
        return;
    }
    array_extend(builder->step_of_label, trace->labels.count, NO_INDEX);
    bool *is_counted_source = memory_allocate(trace->sources.count, sizeof *is_counted_source);
    int64_t *counts = memory_allocate(trace->processes.count, sizeof *counts);
    timed_steps steps = {0};
    ARRAY_EACH (const struct track, track, trace->tracks) {
        add_track_steps(builder, track, &steps);
    }
    array_sort(steps, step_precedes);
    ARRAY_EACH (const struct timed_step, timed, steps) {
        is_counted_source[timed->step.source] |= timed->step.number == UNKNOWN;
    }
    for (size_t index = 0; index < steps.count; index++) {
        struct timed_step *timed = &steps.items[index];
        bool is_last = index + 1 == steps.count || timed[1].step.source != timed->step.source;
        if (timed->step.number == UNKNOWN) {
            timed->step.number = ++counts[timed->process];
            array_push(trace->steps, timed->step);
        } else if (!is_counted_source[timed->step.source] &&
                   (index == 0 || !is_last ||
                    !is_closing_stub(trace, timed[-1].step, timed->step))) {
            array_push(trace->steps, timed->step);
        }
    }
}
