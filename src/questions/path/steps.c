// Where each path starts and ends.
#include "questions/common/steps.h"
#include "base/search.h"
#include "base/sort.h"
#include "questions/common/frame_span.h"
#include "questions/path/graph.h"

typedef ARRAY(struct step_member) member_array;

static void add_member(member_array *members, const struct trace *trace, uint32_t span,
                       int64_t number) {
    uint32_t track = trace_span_track(trace, span);
    struct interval host = interval_of_span(trace, span);
    array_push(*members, (struct step_member){.number = number,
                                              .host = host,
                                              .start_ns = host.start_ns,
                                              .end_ns = host.end_ns,
                                              .process = trace->tracks.items[track].process,
                                              .track = track,
                                              .last_work = NO_INDEX});
}

ORDER_BY(member_precedes, step_member, RISING(process) RISING(host.start_ns))

static member_array list_members(const struct trace *trace, const char *span_name) {
    member_array members = {0};
    bool *has_label = span_name ? frame_span_choose_labels(trace, span_name) : NULL;
    bool are_steps = !has_label || frame_span_chooses_steps(trace, has_label);
    step_time_array times = are_steps ? step_times(trace) : (step_time_array){0};
    ARRAY_EACH (const struct step_time, time, times) {
        if (!has_label || has_label[trace->spans.label[time->step.span]]) {
            add_member(&members, trace, time->step.span, time->step.number);
            array_last(members).start_ns = time->paced.start_ns;
        }
    }
    index_array spans =
        are_steps ? (index_array){0} : frame_span_list(trace, has_label, SIDE_HOST, true);
    ARRAY_EACH (const uint32_t, span, spans) {
        add_member(&members, trace, *span, 1);
    }
    array_free(times);
    array_free(spans);
    memory_free(has_label);
    array_sort(members, member_precedes);
    for (size_t index = 1; index < members.count && !are_steps; index++) {
        struct step_member *member = &members.items[index];
        member->number = member[-1].process == member->process ? member[-1].number + 1 : 1;
    }
    return members;
}

// Work belongs to the latest step of its process to have begun by its launch, if that has not
// ended.
static void add_work(const struct trace *trace, const member_array *members,
                     const struct ended_work *work) {
    struct step_member launch = {.process = work->host_process,
                                 .host = interval_of_span(trace, trace->spans.launch[work->span])};
    size_t next;
    SEARCH_FIRST(next, 0, members->count, member_precedes(&launch, &members->items[next]));
    struct step_member *member = next > 0 ? &members->items[next - 1] : NULL;
    if (member && member->process == launch.process && launch.host.start_ns < member->host.end_ns &&
        work->end_ns > member->end_ns) {
        member->end_ns = work->end_ns;
        member->last_work = work->span;
    }
}

ORDER_BY(has_lower_number, step_member, RISING(number) RISING(start_ns))

ORDER_BY(starts_earlier, path_step, RISING(start_ns))

// A number that one process uses twice is two steps.
static path_steps join_members(const struct trace *trace, member_array *members) {
    path_steps steps = {0};
    size_t *step_of_process = memory_allocate(trace->processes.count, sizeof *step_of_process);
    array_sort(*members, has_lower_number);
    for (size_t index = 0; index < members->count; index++) {
        const struct step_member *member = &members->items[index];
        if (index == 0 || member[-1].number != member->number ||
            step_of_process[member->process] == steps.count) {
            array_push(steps, (struct path_step){.number = member->number,
                                                 .start_ns = member->start_ns,
                                                 .length_ns = -1,
                                                 .members = member});
        }
        step_of_process[member->process] = steps.count;
        struct path_step *step = &array_last(steps);
        step->member_count++;
        step->host_length_ns = larger(step->host_length_ns, member->host.end_ns - step->start_ns);
        if (member->end_ns - step->start_ns > step->length_ns) {
            step->length_ns = member->end_ns - step->start_ns;
            step->last_work = member->last_work;
            step->last_track = member->last_work == NO_INDEX
                                   ? member->track
                                   : trace_span_track(trace, member->last_work);
        }
    }
    array_sort(steps, starts_earlier);
    return steps;
}

// Where some threads launch work, the others are mostly asleep until the program ends.
static void add_whole_trace(const struct path_graph *graph, path_steps *steps) {
    const struct trace *trace = graph->trace;
    bool has_launchers = memchr(graph->is_launcher, true, trace->tracks.count) != NULL;
    struct path_step step = {.number = UNKNOWN, .start_ns = INT64_MAX, .host_length_ns = UNKNOWN};
    int64_t end_ns = UNKNOWN;
    for (uint32_t index = 0; index < trace->tracks.count; index++) {
        const struct track *track = &trace->tracks.items[index];
        bool is_active = track->kind == TRACK_THREAD ? !has_launchers || graph->is_launcher[index]
                                                     : track->kind == TRACK_STREAM;
        bool is_followed = is_active && !trace_track_process(trace, index)->has_own_clock;
        for (uint32_t span = track->first_span;
             is_followed && span < track->first_span + track->span_count; span++) {
            const struct label *label = trace_span_label(trace, span);
            if (span_kind_side(label->kind) == SIDE_DEVICE ? !path_takes_work(graph, span)
                                                           : !label_is_work(label)) {
                continue;
            }
            step.start_ns = smaller(step.start_ns, trace->spans.start_ns[span]);
            if (trace_span_end_ns(trace, span) > end_ns) {
                end_ns = trace_span_end_ns(trace, span);
                step.last_track = index;
                step.last_work = span_kind_is_device_work(label->kind) ? span : NO_INDEX;
            }
        }
    }
    if (end_ns != UNKNOWN) {
        step.length_ns = end_ns - step.start_ns;
        array_push(*steps, step);
    }
}

static path_steps list_build(const struct path_graph *graph) {
    path_steps steps = {0};
    if (graph->chain.count > 0) {
        int64_t start_ns = graph->chain.items->time.start_ns;
        array_push(steps,
                   (struct path_step){.number = UNKNOWN,
                                      .start_ns = start_ns,
                                      .length_ns = array_last(graph->chain).time.end_ns - start_ns,
                                      .host_length_ns = UNKNOWN,
                                      .build = graph->build});
    }
    return steps;
}

path_steps path_list_steps(const struct path_graph *graph, const char *span_name) {
    const struct trace *trace = graph->trace;
    if (graph->build != NOT_A_BUILD && !span_name) {
        return list_build(graph);
    }
    member_array members = list_members(trace, span_name);
    for (size_t source = 0; source < trace->sources.count; source++) {
        const ended_work_array *work = &graph->waits.work_of_source[source];
        for (size_t index = 0; index < work->count; index++) {
            if (trace->spans.launch[work->items[index].span] != NO_INDEX) {
                add_work(trace, &members, &work->items[index]);
            }
        }
    }
    path_steps steps = join_members(trace, &members);
    if (steps.count == 0 && !span_name) {
        add_whole_trace(graph, &steps);
    }
    return steps;
}

struct path_step *path_typical_step(const path_steps *steps) {
    int64_t *lengths_ns = memory_allocate(steps->count, sizeof *lengths_ns);
    for (size_t index = 0; index < steps->count; index++) {
        lengths_ns[index] = steps->items[index].length_ns;
    }
    int64_t median_ns = spread_measure(lengths_ns, steps->count).p50_ns;
    memory_free(lengths_ns);
    struct path_step *step = steps->items;
    while (step->length_ns != median_ns) {
        step++;
    }
    return step;
}
