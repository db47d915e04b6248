// Visits the selected spans of a track, parents around their children, and works out self times.
// It is inlined so that each use is compiled with its own visitor.
#pragma once

#include "model/nesting.h"
#include "questions/common/selection.h"

#define WALK_INLINE static inline __attribute__((always_inline))

struct visit {
    int64_t duration_ns;      // of the selected part
    int64_t self_ns;          // final only when the span is left
    int64_t covered_until_ns; // by its children so far
    uint32_t span;
    uint32_t depth;      // 1 for a span without a parent
    uint32_t note;       // for the visitor to use; it starts as the parent's, or NO_INDEX
    uint32_t work_depth; // of the innermost work among it and its ancestors, or 0
    bool is_selected;
};

typedef void walk_visitor(void *context, uint32_t track, struct visit *visit);

static inline void walk_ignore(void *context, uint32_t track, struct visit *visit) {
    (void)context, (void)track, (void)visit;
}

// Working memory, reusable from track to track. Release with array_free.
typedef ARRAY(struct visit) walk_stack;

// Children come in order of their starts, so their union needs only its latest end.
WALK_INLINE void walk_cover(struct visit *parent, struct interval child) {
    int64_t added_ns = child.end_ns - larger(child.start_ns, parent->covered_until_ns);
    if (added_ns > 0) {
        parent->self_ns -= added_ns;
        parent->covered_until_ns = child.end_ns;
    }
}

// Work loses self time only to the work inside it, whatever lies between the two. Returns the
// depth of the innermost work around the span.
WALK_INLINE uint32_t walk_cover_ancestors(walk_stack *stack, uint32_t depth, struct interval part,
                                          bool is_selected, bool is_work) {
    uint32_t work_depth = depth > 0 ? stack->items[depth - 1].work_depth : 0;
    if (is_selected && is_work && work_depth > 0) {
        walk_cover(&stack->items[work_depth - 1], part);
    }
    if (is_selected && work_depth != depth) {
        walk_cover(&stack->items[depth - 1], part);
    }
    return work_depth;
}

// A thread does one thing at a time. Where an include and another span overlap without nesting,
// the time that they share is the later one's.
static inline void walk_give_way(const struct selection *selection, walk_stack *stack,
                                 uint32_t track, uint32_t span) {
    const struct trace *trace = selection->trace;
    for (size_t depth = stack->count;
         depth > 0 && stack->items[depth - 1].span != trace->spans.parent[span]; depth--) {
        struct visit *visit = &stack->items[depth - 1];
        struct interval part;
        if (selection_clip(selection, track, visit->span, &part)) {
            walk_cover(visit, (struct interval){trace->spans.start_ns[span], part.end_ns});
        }
    }
}

// Async spans mostly wait for what threads do, so beside any thread's spans they are not work.
static inline bool walk_sets_async_apart(const struct selection *selection) {
    bool has_thread = false, has_async = false;
    for (uint32_t index = 0; index < selection->trace->tracks.count; index++) {
        const struct track *track = &selection->trace->tracks.items[index];
        bool has_spans = selection->has_track[index] && track->span_count > 0;
        has_thread |= has_spans && track->kind == TRACK_THREAD;
        has_async |= has_spans && track->kind == TRACK_ASYNC;
    }
    return has_thread && has_async;
}

static inline bool track_is_host_async(const struct trace *trace, uint32_t track) {
    return trace->tracks.items[track].kind == TRACK_ASYNC &&
           trace_track_process(trace, track)->side == SIDE_HOST;
}

WALK_INLINE void walk_pop(walk_stack *stack, uint32_t track, walk_visitor *leave, void *context) {
    struct visit *visit = &stack->items[--stack->count];
    if (visit->is_selected) {
        leave(context, track, visit);
    }
}

// Leaves what is finished, and returns how many visits on the stack are the span's ancestors.
// A kernel may outlast an annotation that still has children to come, so that one stays.
WALK_INLINE uint32_t walk_to_parent(const struct trace *trace, walk_stack *stack, uint32_t track,
                                    uint32_t span, bool is_leaf, walk_visitor *leave,
                                    void *context) {
    uint32_t parent = trace->spans.parent[span];
    while (stack->count > 0 && array_last(*stack).span != parent &&
           !(is_leaf &&
             trace_span_end_ns(trace, array_last(*stack).span) >= trace->spans.start_ns[span])) {
        walk_pop(stack, track, leave, context);
    }
    size_t depth = stack->count;
    while (depth > 0 && stack->items[depth - 1].span != parent) {
        depth--;
    }
    return (uint32_t)depth;
}

WALK_INLINE void walk_track(const struct selection *selection, uint32_t track, walk_stack *stack,
                            walk_visitor *enter, walk_visitor *leave, void *context) {
    const struct trace *trace = selection->trace;
    const struct track *range = &trace->tracks.items[track];
    uint32_t end = range->first_span + (selection->has_track[track] ? range->span_count : 0);
    bool has_includes = track_has_includes(trace, range);
    for (uint32_t span = range->first_span; span < end; span++) {
        const struct label *label = trace_span_label(trace, span);
        bool is_leaf = range->kind == TRACK_STREAM && span_kind_is_leaf(label->kind);
        if (has_includes) {
            walk_give_way(selection, stack, track, span);
        }
        uint32_t depth = walk_to_parent(trace, stack, track, span, is_leaf, leave, context);
        struct interval part;
        bool is_selected = selection_clip(selection, track, span, &part);
        int64_t duration_ns = is_selected ? part.end_ns - part.start_ns : 0;
        bool is_work = label_is_work(label);
        uint32_t work_depth = walk_cover_ancestors(stack, depth, part, is_selected, is_work);
        uint32_t note = depth > 0 ? stack->items[depth - 1].note : NO_INDEX;
        array_push(*stack, (struct visit){.duration_ns = duration_ns,
                                          .self_ns = duration_ns,
                                          .covered_until_ns = part.start_ns,
                                          .span = span,
                                          .depth = depth + 1,
                                          .note = note,
                                          .work_depth = is_work ? depth + 1 : work_depth,
                                          .is_selected = is_selected});
        if (is_selected) {
            enter(context, track, &array_last(*stack));
        }
        if (is_leaf) {
            walk_pop(stack, track, leave, context);
        }
    }
    while (stack->count > 0) {
        walk_pop(stack, track, leave, context);
    }
}
