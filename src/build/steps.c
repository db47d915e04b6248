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

// A step without a number that lies inside another such is a part of that one.
static timed_steps list_marked_spans(const struct builder *builder, bool *is_counted_source) {
    const struct trace *trace = &builder->trace;
    timed_steps steps = {0};
    ARRAY_EACH (const struct track, track, trace->tracks) {
        uint32_t source = trace->processes.items[track->process].source;
        int64_t covered_until_ns = INT64_MIN;
        for (uint32_t span = track->first_span; span < track->first_span + track->span_count;
             span++) {
            uint32_t mark = builder->step_of_label.items[trace->spans.label[span]];
            if (mark == NO_INDEX) {
                continue;
            }
            int64_t number = builder->steps.items[mark];
            if (number == UNKNOWN) {
                if (trace_span_end_ns(trace, span) <= covered_until_ns) {
                    continue;
                }
                covered_until_ns = trace_span_end_ns(trace, span);
                is_counted_source[source] = true;
            }
            array_push(steps, (struct timed_step){
                                  .step = {.number = number, .span = span, .source = source},
                                  .start_ns = trace->spans.start_ns[span],
                                  .process = track->process});
        }
    }
    array_sort(steps, step_precedes);
    return steps;
}

void find_steps(struct builder *builder) {
    struct trace *trace = &builder->trace;
    if (builder->steps.count == 0) {
        return;
    }
    array_extend(builder->step_of_label, trace->labels.count, NO_INDEX);
    bool *is_counted_source = memory_allocate(trace->sources.count, sizeof *is_counted_source);
    int64_t *counts = memory_allocate(trace->processes.count, sizeof *counts);
    timed_steps steps = list_marked_spans(builder, is_counted_source);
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
