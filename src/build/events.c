// Puts everything but spans and flows on the trace's tracks and clock, and in order.
#include "base/sort.h"
#include "build/draft.h"

static void settle(const struct builder *builder, uint32_t *track, int64_t *time_ns) {
    *time_ns += draft_source_of(builder, *track)->shift_ns;
    *track = builder->tracks.items[*track].final_index;
}

static bool instant_precedes(const void *left_item, const void *right_item) {
    const struct instant *left = left_item;
    const struct instant *right = right_item;
    return left->track != right->track ? left->track < right->track
                                       : left->time_ns < right->time_ns;
}

static void place_instants(struct builder *builder) {
    struct trace *trace = &builder->trace;
    for (size_t index = 0; index < trace->instants.count; index++) {
        struct instant *instant = &trace->instants.items[index];
        settle(builder, &instant->track, &instant->time_ns);
        trace->tracks.items[instant->track].instant_count++;
    }
    array_sort(trace->instants, instant_precedes);
    for (uint32_t track = 0, first = 0; track < trace->tracks.count; track++) {
        trace->tracks.items[track].first_instant = first;
        first += trace->tracks.items[track].instant_count;
    }
}

static void place_hits(struct builder *builder) {
    for (size_t index = 0; index < builder->trace.hits.count; index++) {
        struct cache_hits *hits = &builder->trace.hits.items[index];
        if (hits->track != NO_INDEX) {
            settle(builder, &hits->track, &hits->time_ns);
        }
    }
}

static void place_allocations(struct builder *builder) {
    for (size_t index = 0; index < builder->trace.allocations.count; index++) {
        struct allocation *allocation = &builder->trace.allocations.items[index];
        settle(builder, &allocation->track, &allocation->time_ns);
        allocation->span = draft_span_of_handle(builder, allocation->span);
    }
}

struct named_counter {
    struct counter_draft *draft;
    uint32_t process;
    struct text name;
};

static bool counter_precedes(const void *left_item, const void *right_item) {
    const struct named_counter *left = left_item;
    const struct named_counter *right = right_item;
    return left->process != right->process ? left->process < right->process
                                           : text_compare(left->name, right->name) < 0;
}

static bool sample_precedes(const void *left, const void *right) {
    return ((const struct sample *)left)->time_ns < ((const struct sample *)right)->time_ns;
}

static void place_counter(struct builder *builder, struct counter_draft *draft, uint32_t process) {
    struct trace *trace = &builder->trace;
    int64_t shift_ns = builder->sources.items[trace->processes.items[process].source].shift_ns;
    array_push(trace->counters,
               (struct counter){process, draft->counter.name, draft->counter.unit,
                                (uint32_t)trace->samples.count, (uint32_t)draft->samples.count});
    array_sort(draft->samples, sample_precedes);
    for (size_t index = 0; index < draft->samples.count; index++) {
        struct sample sample = draft->samples.items[index];
        array_push(trace->samples, (struct sample){sample.time_ns + shift_ns, sample.value});
    }
    array_free(draft->samples);
}

static void place_counters(struct builder *builder) {
    ARRAY(struct named_counter) order = {0};
    for (size_t index = 0; index < builder->counters.count; index++) {
        struct counter_draft *draft = &builder->counters.items[index];
        if (draft->samples.count > 0) {
            array_push(order,
                       (struct named_counter){
                           draft, builder->processes.items[draft->counter.process].final_index,
                           builder_text(builder, draft->counter.name)});
        }
    }
    array_sort(order, counter_precedes);
    for (size_t index = 0; index < order.count; index++) {
        place_counter(builder, order.items[index].draft, order.items[index].process);
    }
    array_free(order);
}

struct timed_step {
    struct step step;
    int64_t start_ns;
};

static bool step_precedes(const void *left_item, const void *right_item) {
    const struct timed_step *left = left_item;
    const struct timed_step *right = right_item;
    return left->step.source != right->step.source ? left->step.source < right->step.source
                                                   : left->start_ns < right->start_ns;
}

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

static void place_steps(struct builder *builder) {
    struct trace *trace = &builder->trace;
    uint32_t *step_of_label = memory_allocate(trace->labels.count, sizeof *step_of_label);
    for (size_t label = 0; label < trace->labels.count; label++) {
        step_of_label[label] = map_get(&builder->step_numbers, label, 0);
    }
    ARRAY(struct timed_step) steps = {0};
    for (uint32_t span = 0; span < trace->spans.count && builder->steps.count > 0; span++) {
        uint32_t step = step_of_label[trace->spans.label[span]];
        if (step != NO_INDEX) {
            uint32_t source = trace_track_process(trace, trace_span_track(trace, span))->source;
            array_push(steps, (struct timed_step){{builder->steps.items[step], span, source},
                                                  trace->spans.start_ns[span]});
        }
    }
    array_sort(steps, step_precedes);
    for (size_t index = 0; index < steps.count; index++) {
        const struct timed_step *timed = &steps.items[index];
        bool is_last = index + 1 == steps.count || timed[1].step.source != timed->step.source;
        if (index == 0 || !is_last || !is_closing_stub(trace, timed[-1].step, timed->step)) {
            array_push(trace->steps, timed->step);
        }
    }
    array_free(steps);
    memory_free(step_of_label);
}

void place_events(struct builder *builder) {
    place_instants(builder);
    place_hits(builder);
    place_allocations(builder);
    place_counters(builder);
    place_steps(builder);
}
