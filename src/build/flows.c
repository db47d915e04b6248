// Links flow points into arrows between spans. A flow stays open after an end, so that one start
// can fan out, and its id may be used again by a later start.
#include "base/parallel.h"
#include "base/sort.h"
#include "build/draft.h"

#define ARROWS_PER_TASK 4096

struct arrow {
    const struct flow_point *from, *to;
};

typedef ARRAY(struct arrow) arrow_array;

// Finding each end's span is most of the work, and is done in parallel.
struct arrow_binding {
    const struct builder *builder;
    const arrow_array *arrows;
    struct flow *flows; // one for each arrow
};

static bool is_same_flow(const struct flow_point_draft *left,
                         const struct flow_point_draft *right) {
    return left->source == right->source && left->process == right->process &&
           left->point.label == right->point.label && left->point.id == right->point.id;
}

ORDER_BY(point_precedes, flow_point_draft,
         RISING(source) RISING(process) RISING(point.label) RISING(point.id) RISING(point.time_ns))

static struct flow_end bind_point(const struct builder *builder, const struct flow_point *point) {
    const struct trace *trace = &builder->trace;
    struct flow_end end = {.time_ns = point->time_ns - builder->first_ns,
                           .track = builder->tracks.items[point->track].final_index,
                           .span = draft_span_of_handle(builder, point->span)};
    if (end.span != NO_INDEX) {
        end.track = trace_span_track(trace, end.span);
        return end;
    }
    if (!point->binds_to_next) {
        end.span = trace_span_at(trace, end.track, end.time_ns);
        return end;
    }
    const struct track *track = &trace->tracks.items[end.track];
    uint32_t next = trace_first_span_from(trace, end.track, end.time_ns);
    if (next < track->first_span + track->span_count) {
        end.span = next;
        end.time_ns = trace->spans.start_ns[next];
    }
    return end;
}

static bool is_launch(const struct trace *trace, const struct flow *flow) {
    return flow->from.span != NO_INDEX && flow->to.span != NO_INDEX &&
           span_kind_side(trace_span_label(trace, flow->from.span)->kind) == SIDE_HOST &&
           span_kind_is_device_work(trace_span_label(trace, flow->to.span)->kind) &&
           trace->spans.launch[flow->to.span] == NO_INDEX;
}

static void bind_arrows(void *context, size_t task, unsigned worker) {
    (void)worker;
    const struct arrow_binding *binding = context;
    size_t first = task * ARROWS_PER_TASK;
    for (size_t index = first; index < binding->arrows->count && index < first + ARROWS_PER_TASK;
         index++) {
        struct arrow arrow = binding->arrows->items[index];
        binding->flows[index] = (struct flow){.from = bind_point(binding->builder, arrow.from),
                                              .to = bind_point(binding->builder, arrow.to),
                                              .label = arrow.from->label};
    }
}

static void add_arrows(struct builder *builder, const arrow_array *arrows, unsigned jobs) {
    struct trace *trace = &builder->trace;
    if (arrows->count == 0) {
        return;
    }
    array_reserve(trace->flows, trace->flows.count + arrows->count);
    struct arrow_binding binding = {
        .builder = builder, .arrows = arrows, .flows = trace->flows.items + trace->flows.count};
    parallel_for(jobs, arrows->count / ARROWS_PER_TASK + 1, bind_arrows, &binding);
    for (size_t index = 0; index < arrows->count; index++) {
        struct flow flow = binding.flows[index];
        if (is_launch(trace, &flow)) {
            trace->spans.launch[flow.to.span] = flow.from.span;
        } else {
            trace->flows.items[trace->flows.count++] = flow;
        }
    }
}

// With one start there is no doubt about what belongs to it, even if two clocks put it late.
static const struct flow_point *find_only_start(const struct flow_point_draft *points,
                                                size_t count) {
    const struct flow_point *start = NULL;
    size_t starts = 0;
    for (size_t index = 0; index < count; index++) {
        if (points[index].point.phase == FLOW_START) {
            start = &points[index].point;
            starts++;
        }
    }
    return starts == 1 ? start : NULL;
}

// Returns how many points were left without a partner.
static int64_t link_flow(const struct flow_point_draft *points, size_t count, arrow_array *arrows) {
    const struct flow_point *only_start = find_only_start(points, count);
    const struct flow_point *open = only_start;
    bool is_open_alone = open != NULL;
    int64_t unmatched = 0;
    for (size_t index = 0; index < count; index++) {
        const struct flow_point *point = &points[index].point;
        if (point == only_start) {
            continue;
        }
        if (point->phase != FLOW_START && open) {
            array_push(*arrows, (struct arrow){open, point});
            open = point->phase == FLOW_STEP ? point : point->frees_id ? NULL : open;
            is_open_alone = false;
        } else if (point->phase == FLOW_END) {
            unmatched++;
        } else {
            unmatched += is_open_alone;
            open = point;
            is_open_alone = true;
        }
    }
    return unmatched + is_open_alone;
}

void link_flows(struct builder *builder, unsigned jobs) {
    array_sort(builder->flow_points, point_precedes);
    const struct flow_point_draft *points = builder->flow_points.items;
    arrow_array arrows = {0};
    for (size_t first = 0, end = 0; first < builder->flow_points.count; first = end) {
        while (end < builder->flow_points.count && is_same_flow(&points[first], &points[end])) {
            end++;
        }
        int64_t unmatched = link_flow(&points[first], end - first, &arrows);
        if (!points[first].point.may_stay_alone) {
            trace_report(&builder->trace, points[first].source, ISSUE_UNMATCHED_FLOW, unmatched);
        }
    }
    add_arrows(builder, &arrows, jobs);
    array_free(arrows);
}
