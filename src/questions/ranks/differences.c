// What the straggler did differently. Before each collective that it held up, it and the median
// rank ran the same stretch of the program: from the collective before to this one. On the host
// that is from launch to launch, and on the device from start to start. Self times there are
// compared. The stages of a pipeline run different parts of it, and are compared throughout.
#include "base/map.h"
#include "base/search.h"
#include "base/sort.h"
#include "questions/ranks/parts.h"

#define BEFORE_TRACE TEXT("(before its trace began)")
#define OUTSIDE_SPANS TEXT("(outside any span)")
#define STEP_ITSELF TEXT("(in the step, outside any span)")

typedef ARRAY(struct interval) interval_array;

struct explainer {
    const struct ranks *ranks;
    struct gpu_filter filter;
    bool *is_compared; // of each collective
    rank_differences differences;
    struct strings names; // which outlive the traces
    struct map indices;
};

// The result is good until the next call.
static struct rank_difference *add_time(struct explainer *explainer, const struct rank_row *row,
                                        struct text name, enum side side, int64_t time_ns) {
    string_id id = strings_intern(&explainer->names, name);
    uint32_t *index = map_at(&explainer->indices, id, side);
    if (*index == NO_INDEX) {
        *index = (uint32_t)explainer->differences.count;
        array_push(
            explainer->differences,
            (struct rank_difference){.name = strings_text(&explainer->names, id), .side = side});
    }
    struct rank_difference *difference = &explainer->differences.items[*index];
    int64_t *sum_ns =
        row == explainer->ranks->straggler.row ? &difference->straggler_ns : &difference->median_ns;
    *sum_ns = add_saturating(*sum_ns, time_ns);
    difference->extra_ns = difference->straggler_ns - difference->median_ns;
    return difference;
}

// In the trace's own times, in order and apart.
static interval_array list_stretches(const struct explainer *explainer, const struct rank_row *row,
                                     const struct trace *trace, enum side side) {
    const struct ranks *ranks = explainer->ranks;
    bool is_stage = ranks->straggler.is_stage;
    interval_array stretches = {0};
    int64_t origin_ns = digest_origin_ns(trace, row->own->source);
    int64_t from_ns = row->own->first_ns;
    for (uint32_t at = 0; at < row->own->call_count; at++) {
        const struct collective_call *call = rank_call(row, at);
        uint32_t collective = row->collective_of_call[at];
        int64_t to_ns = side == SIDE_HOST && !is_stage && call->launch_ns != UNKNOWN
                            ? call->launch_ns
                            : call->start_ns;
        if (to_ns > from_ns &&
            (is_stage || (collective != NO_INDEX && explainer->is_compared[collective]))) {
            array_push(stretches, (struct interval){from_ns - origin_ns, to_ns - origin_ns});
        }
        // A thread's own wait in the call before is an effect, not a cause.
        bool has_waited =
            row->own->has_host_calls || (is_stage && side == SIDE_HOST) ||
            (collective != NO_INDEX && ranks->collectives.items[collective].is_late_start);
        from_ns = larger(from_ns, has_waited ? call->end_ns : to_ns);
    }
    if (is_stage && row->own->last_ns > from_ns) {
        array_push(stretches,
                   (struct interval){from_ns - origin_ns, row->own->last_ns - origin_ns});
    }
    return stretches;
}

static int64_t time_within(const interval_array *stretches, struct interval time) {
    size_t index;
    SEARCH_FIRST(index, 0, stretches->count, stretches->items[index].end_ns > time.start_ns);
    int64_t within_ns = 0;
    for (; index < stretches->count && stretches->items[index].start_ns < time.end_ns; index++) {
        within_ns += smaller(time.end_ns, stretches->items[index].end_ns) -
                     larger(time.start_ns, stretches->items[index].start_ns);
    }
    return within_ns;
}

// The host process that launches a device's work, or NO_INDEX for any.
static uint32_t find_host(const struct rank_row *row, const struct trace *trace) {
    for (uint32_t at = 0; at < row->own->call_count && row->own->device != NO_INDEX; at++) {
        uint32_t span = rank_call(row, at)->span;
        if (span < trace->spans.count && trace->spans.launch[span] != NO_INDEX) {
            return trace->tracks.items[trace_span_track(trace, trace->spans.launch[span])].process;
        }
    }
    return NO_INDEX;
}

// Returns how much of the stretches lies in its spans.
static int64_t sum_track(const struct gpu_scope *scope, const struct track *track,
                         const interval_array *stretches, int64_t *self_ns) {
    const struct trace *trace = scope->trace;
    int64_t covered_ns = 0;
    for (uint32_t span = track->first_span; span < track->first_span + track->span_count; span++) {
        uint32_t label = trace->spans.label[span], parent = trace->spans.parent[span];
        if (!label_is_work(&trace->labels.items[label]) ||
            scope->class_of_label[label] == WORK_COMMUNICATION) {
            continue;
        }
        int64_t time_ns = time_within(stretches, interval_of_span(trace, span));
        self_ns[label] = add_saturating(self_ns[label], time_ns);
        if (parent != NO_INDEX) {
            self_ns[trace->spans.label[parent]] =
                add_saturating(self_ns[trace->spans.label[parent]], -time_ns);
        } else {
            covered_ns = add_saturating(covered_ns, time_ns);
        }
    }
    return covered_ns;
}

static void add_self_times(struct explainer *explainer, const struct rank_row *row,
                           const struct trace *trace, int64_t *self_ns) {
    // Each step has a name of its own.
    for (size_t index = 0; index < trace->steps.count; index++) {
        int64_t *step_ns = &self_ns[trace->spans.label[trace->steps.items[index].span]];
        add_time(explainer, row, STEP_ITSELF, SIDE_HOST, larger(*step_ns, 0));
        *step_ns = 0;
    }
    for (size_t index = 0; index < trace->labels.count; index++) {
        const struct label *label = &trace->labels.items[index];
        if (self_ns[index] > 0) {
            add_time(explainer, row, trace_text(trace, label->name), span_kind_side(label->kind),
                     self_ns[index])
                ->is_span = true;
        }
    }
}

static void add_rank(struct explainer *explainer, const struct rank_row *row,
                     const struct trace *trace) {
    struct selection everything = selection_of_everything(trace);
    struct gpu_scope scope = gpu_scope_create(&everything, explainer->filter);
    interval_array stretches[] = {[SIDE_HOST] = list_stretches(explainer, row, trace, SIDE_HOST),
                                  [SIDE_DEVICE] =
                                      list_stretches(explainer, row, trace, SIDE_DEVICE)};
    uint32_t processes[] = {[SIDE_HOST] = find_host(row, trace), [SIDE_DEVICE] = row->own->device};
    int64_t *self_ns = memory_allocate(trace->labels.count, sizeof *self_ns);
    int64_t covered_ns[SIDE_COUNT] = {0}; // on the busiest track of each side
    for (uint32_t index = 0; index < trace->tracks.count; index++) {
        const struct track *track = &trace->tracks.items[index];
        const struct process *process = trace_track_process(trace, index);
        if (process->source == row->own->source && !process->has_own_clock &&
            track->kind != TRACK_ASYNC &&
            (processes[process->side] == NO_INDEX || processes[process->side] == track->process)) {
            covered_ns[process->side] =
                larger(covered_ns[process->side],
                       sum_track(&scope, track, &stretches[process->side], self_ns));
        }
    }
    if (covered_ns[SIDE_HOST] > 0) {
        int64_t all_ns =
            time_within(&stretches[SIDE_HOST], (struct interval){INT64_MIN, INT64_MAX});
        // A stage's host has nothing to do while its GPU works.
        int64_t explained_ns = explainer->ranks->straggler.is_stage
                                   ? larger(covered_ns[SIDE_HOST], covered_ns[SIDE_DEVICE])
                                   : covered_ns[SIDE_HOST];
        add_time(explainer, row, OUTSIDE_SPANS, SIDE_HOST, larger(all_ns - explained_ns, 0));
    }
    add_self_times(explainer, row, trace, self_ns);
    if (row->collective_of_call[0] != NO_INDEX &&
        explainer->is_compared[row->collective_of_call[0]]) {
        add_time(explainer, row, BEFORE_TRACE, SIDE_HOST,
                 ranks_align(explainer->ranks, row, row->own->first_ns))
            ->is_before_trace = true;
    }
    gpu_scope_free(&scope);
}

ORDER_BY(is_larger, rank_difference, FALLING(extra_ns) ALPHABETICAL(name))

rank_differences ranks_explain(const struct ranks *ranks, const struct trace *of_straggler,
                               const struct trace *of_median, struct gpu_filter filter) {
    const struct straggler *straggler = &ranks->straggler;
    struct explainer explainer = {.ranks = ranks,
                                  .filter = filter,
                                  .is_compared =
                                      memory_allocate(ranks->collectives.count, sizeof(bool))};
    for (size_t index = 0; index < ranks->attendances.count && !straggler->is_stage; index++) {
        struct attendance own = ranks->attendances.items[index];
        const struct collective *collective = &ranks->collectives.items[own.collective];
        explainer.is_compared[own.collective] |=
            &ranks->rows.items[own.row] == straggler->median && !collective->is_message &&
            !collective->is_late_start && collective->last_rank == straggler->row->rank;
    }
    add_rank(&explainer, straggler->row, of_straggler);
    add_rank(&explainer, straggler->median, of_median);
    array_sort(explainer.differences, is_larger);
    // What explains less than a hundredth of the delay is noise.
    while (explainer.differences.count > 0 &&
           array_last(explainer.differences).extra_ns <= straggler->delay_ns / 100) {
        explainer.differences.count--;
    }
    return explainer.differences;
}
