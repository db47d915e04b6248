// A span's parent is the nearest earlier one that wholly contains it. Kernels, copies and memsets
// have no children.
#include "model/nesting.h"

#include "base/search.h"

struct ancestor {
    int64_t end_ns;
    uint32_t span;
    bool may_overlap;
};

struct nesting {
    ARRAY(struct ancestor) stack; // each contains the next
    int64_t leaves_end_ns;        // the latest end of any leaf so far
    bool is_leaf_counted;         // the leaf with that end, as one that encloses others
    struct overlaps overlaps;
};

// A span that outlasts an ancestor contains whatever else that one would, so it replaces it.
static uint32_t nest_branch(struct nesting *nesting, int64_t start_ns, struct ancestor span) {
    bool overlaps = false;
    while (nesting->stack.count > 0 && array_last(nesting->stack).end_ns < span.end_ns) {
        const struct ancestor *sibling = &nesting->stack.items[--nesting->stack.count];
        overlaps |= sibling->end_ns > start_ns && !sibling->may_overlap;
    }
    nesting->overlaps.partial += overlaps && !span.may_overlap;
    uint32_t parent = nesting->stack.count > 0 ? array_last(nesting->stack).span : NO_INDEX;
    array_push(nesting->stack, span);
    return parent;
}

static void check_leaf(struct nesting *nesting, int64_t start_ns, int64_t end_ns) {
    bool overlaps = start_ns < nesting->leaves_end_ns;
    if (end_ns > nesting->leaves_end_ns) {
        nesting->overlaps.partial += overlaps;
        nesting->leaves_end_ns = end_ns;
        nesting->is_leaf_counted = false;
    } else if (overlaps && end_ns > start_ns && !nesting->is_leaf_counted) {
        nesting->overlaps.enclosing_kernels++;
        nesting->is_leaf_counted = true;
    }
}

// A leaf replaces nobody, since it cannot be a parent itself.
static uint32_t nest_leaf(const struct nesting *nesting, int64_t end_ns) {
    size_t containing;
    SEARCH_FIRST(containing, 0, nesting->stack.count,
                 nesting->stack.items[containing].end_ns < end_ns);
    return containing > 0 ? nesting->stack.items[containing - 1].span : NO_INDEX;
}

struct overlaps nest_track(struct trace *trace, const struct track *track) {
    struct nesting nesting = {0};
    // Nothing promises that async spans, includes, or markers drawn over a stream nest.
    bool is_loose = track->kind == TRACK_ASYNC || track_has_includes(trace, track);
    for (uint32_t span = track->first_span; span < track->first_span + track->span_count; span++) {
        enum span_kind kind = trace_span_label(trace, span)->kind;
        int64_t start_ns = trace->spans.start_ns[span];
        int64_t end_ns = trace_span_end_ns(trace, span);
        if (span_kind_is_leaf(kind)) {
            check_leaf(&nesting, start_ns, end_ns);
            trace->spans.parent[span] = nest_leaf(&nesting, end_ns);
        } else {
            bool may_overlap = is_loose || kind == SPAN_DEVICE_MARKER;
            trace->spans.parent[span] = nest_branch(
                &nesting, start_ns,
                (struct ancestor){.end_ns = end_ns, .span = span, .may_overlap = may_overlap});
        }
    }
    array_free(nesting.stack);
    return nesting.overlaps;
}
