#include "model/backward.h"

#include "base/sort.h"
#include "model/operators.h"

// Of the operators with a node's number, so many of the latest are considered.
enum {
    MOST_CANDIDATES = 64,
};

typedef ARRAY(struct numbered_span) numbered_array;

// Gradients are not recorded in a backward pass, so numbered operators in a node are forward work.
// Where the pass builds a graph of its own they all have numbers, and no other work follows them.
struct open_node {
    uint32_t span;
    struct span_run numbered;
    int64_t numbered_end_ns;
    bool computes, has_later_work;
};

struct link_scan {
    struct backward_links *links;
    numbered_array forwards;
    ARRAY(struct open_node) open;
    struct map votes; // for the track that a forward thread's id stands for
};

static int64_t integer_argument(const struct trace *trace, uint32_t span, string_id key) {
    return trace_find_argument_count(trace, trace_span_argument_list(trace, span), key);
}

int64_t backward_sequence_number(const struct backward_links *links, uint32_t span) {
    int64_t number = integer_argument(links->trace, span, links->number_keys[0]);
    return number != UNKNOWN ? number : integer_argument(links->trace, span, links->number_keys[1]);
}

// A flow ends at the innermost span that starts then, which may be the node's first operator.
static void link_flow(struct backward_links *links, const struct flow *flow) {
    const struct trace *trace = links->trace;
    uint32_t forward = flow->from.span, node = flow->to.span;
    if (forward == NO_INDEX || !label_is_operator(trace_span_label(trace, forward))) {
        return;
    }
    bool is_linked = false;
    for (int level = 0; level < MOST_CANDIDATES && node != NO_INDEX; level++) {
        if (label_is_backward_node(trace_span_label(trace, node)) &&
            trace->spans.start_ns[forward] < trace->spans.start_ns[node]) {
            map_intern(&links->forward_of_node, node, 0, forward);
            if (is_linked) { // this was the engine's span around the node's own
                return;
            }
            is_linked = true;
        } else if (is_linked || trace->spans.start_ns[node] != flow->to.time_ns) {
            return;
        }
        node = trace->spans.parent[node];
    }
}

static void close_node(struct link_scan *scan) {
    struct open_node node = scan->open.items[--scan->open.count];
    if (node.computes && node.has_later_work) {
        map_intern(&scan->links->recomputed_of_node, node.span, 0, scan->links->recomputed.count);
        array_push(scan->links->recomputed, node.numbered);
    }
}

static void note_in_node(struct open_node *node, const struct trace *trace, uint32_t span,
                         bool is_numbered) {
    const struct label *label = trace_span_label(trace, span);
    int64_t end_ns = trace_span_end_ns(trace, span);
    if (node->numbered.first != NO_INDEX && end_ns <= node->numbered_end_ns &&
        trace->spans.start_ns[span] < node->numbered_end_ns) {
        node->numbered.last = span;
    } else if (is_numbered) {
        node->numbered.first = node->numbered.first == NO_INDEX ? span : node->numbered.first;
        node->numbered.last = span;
        node->numbered_end_ns = end_ns;
        node->has_later_work = false;
    } else {
        node->has_later_work |=
            label->work_kind != KIND_OTHER || label->traits & TRAIT_LAUNCHES_KERNEL;
    }
    node->computes |= is_numbered && label->work_kind != KIND_OTHER;
}

// Operators that make no node have the number of the next that does, so the last one counts.
static void add_forward(struct link_scan *scan, struct numbered_span forward) {
    const struct numbered_span *last = scan->forwards.count ? &array_last(scan->forwards) : NULL;
    if (last && last->track == forward.track && last->number == forward.number) {
        scan->forwards.count--;
    }
    array_push(scan->forwards, forward);
}

static void scan_span(struct link_scan *scan, uint32_t track, uint32_t span) {
    struct backward_links *links = scan->links;
    const struct trace *trace = links->trace;
    const struct label *label = trace_span_label(trace, span);
    while (scan->open.count > 0 &&
           trace_span_end_ns(trace, array_last(scan->open).span) < trace_span_end_ns(trace, span)) {
        close_node(scan);
    }
    struct numbered_span numbered = {
        .number = backward_sequence_number(links, span),
        .start_ns = trace->spans.start_ns[span],
        .process = trace->tracks.items[track].process,
        .track = track,
        .span = span,
        .outermost_node = scan->open.count > 0 ? scan->open.items[0].span : NO_INDEX};
    if (label_is_backward_node(label)) {
        uint32_t *first = &links->first_node_of_track[track];
        *first = *first == NO_INDEX ? span : *first;
        array_push(links->nodes, numbered);
        array_push(scan->open, (struct open_node){.span = span, .numbered.first = NO_INDEX});
        return;
    }
    if (scan->open.count > 0) {
        note_in_node(&array_last(scan->open), trace, span, numbered.number != UNKNOWN);
    }
    if (numbered.number != UNKNOWN) {
        add_forward(scan, numbered);
    }
}

ORDER_BY(has_lower_number, numbered_span, RISING(process) RISING(number) RISING(start_ns))
ORDER_BY(starts_earlier, numbered_span, RISING(process) RISING(start_ns))

// The operators that have the node's number and started before it.
static struct span_run find_candidates(const struct link_scan *scan,
                                       const struct numbered_span *node) {
    const struct numbered_span *all = scan->forwards.items;
    uint32_t end;
    SEARCH_FIRST(end, 0, (uint32_t)scan->forwards.count, !has_lower_number(&all[end], node));
    uint32_t first = end;
    while (first > 0 && end - first < MOST_CANDIDATES && all[first - 1].number == node->number &&
           all[first - 1].process == node->process) {
        first--;
    }
    return (struct span_run){.first = first, .last = end};
}

// A node names its forward thread by an id that no track has. It is taken for the track on which
// most of the nodes with that id find their numbers. NO_INDEX has the most that any track got.
static uint32_t *votes_for(struct link_scan *scan, const struct numbered_span *node,
                           uint32_t track) {
    int64_t thread = integer_argument(scan->links->trace, node->span, scan->links->thread_key);
    uint32_t *votes = map_at(&scan->votes, (uint64_t)thread, map_pack(node->process, track));
    *votes = *votes == NO_INDEX ? 0 : *votes;
    return votes;
}

// A checkpoint that runs a backward pass of its own does so over what it has just recomputed. No
// other node comes from a recomputed operator.
static uint32_t find_recomputed(const struct link_scan *scan, const struct numbered_span *node,
                                struct span_run run) {
    for (uint32_t index = run.last; node->outermost_node != NO_INDEX && index-- > run.first;) {
        if (scan->forwards.items[index].outermost_node == node->outermost_node) {
            return scan->forwards.items[index].span;
        }
    }
    return NO_INDEX;
}

static void vote(struct link_scan *scan, const struct numbered_span *node) {
    struct span_run run = find_candidates(scan, node);
    uint32_t recomputed = find_recomputed(scan, node, run);
    if (recomputed != NO_INDEX) {
        map_intern(&scan->links->forward_of_node, node->span, 0, recomputed);
        return;
    }
    uint32_t voted = NO_INDEX;
    for (uint32_t index = run.first; index < run.last; index++) {
        const struct numbered_span *forward = &scan->forwards.items[index];
        if (forward->outermost_node == NO_INDEX && forward->track != voted) {
            voted = forward->track;
            uint32_t votes = ++*votes_for(scan, node, voted);
            uint32_t *most = votes_for(scan, node, NO_INDEX);
            *most = votes > *most ? votes : *most;
        }
    }
}

static void link_number(struct link_scan *scan, const struct numbered_span *node) {
    struct span_run run = find_candidates(scan, node);
    uint32_t most = *votes_for(scan, node, NO_INDEX);
    bool names_thread =
        integer_argument(scan->links->trace, node->span, scan->links->thread_key) != UNKNOWN;
    for (uint32_t index = run.last; index-- > run.first;) {
        const struct numbered_span *forward = &scan->forwards.items[index];
        if (forward->outermost_node == NO_INDEX &&
            (!names_thread || *votes_for(scan, node, forward->track) == most)) {
            map_intern(&scan->links->forward_of_node, node->span, 0, forward->span);
            return;
        }
    }
}

static bool needs_link(const struct backward_links *links, const struct numbered_span *node) {
    return node->number != UNKNOWN && backward_find_forward(links, node->span) == NO_INDEX;
}

static void link_numbers(struct link_scan *scan) {
    bool is_needed = false;
    ARRAY_EACH (const struct numbered_span, node, scan->links->nodes) {
        is_needed = is_needed || needs_link(scan->links, node);
    }
    if (!is_needed) {
        return;
    }
    array_sort(scan->forwards, has_lower_number);
    ARRAY_EACH (const struct numbered_span, node, scan->links->nodes) {
        if (node->number != UNKNOWN) {
            vote(scan, node);
        }
    }
    ARRAY_EACH (const struct numbered_span, node, scan->links->nodes) {
        if (needs_link(scan->links, node)) {
            link_number(scan, node);
        }
    }
}

static bool has_nodes(const struct trace *trace) {
    ARRAY_EACH (const struct label, label, trace->labels) {
        if (label_is_backward_node(label)) {
            return true;
        }
    }
    return false;
}

static void scan_track(struct link_scan *scan, uint32_t index) {
    const struct trace *trace = scan->links->trace;
    const struct track *track = &trace->tracks.items[index];
    for (uint32_t span = track->first_span; span < track->first_span + track->span_count; span++) {
        if (scan->open.count > 0 || label_may_be_numbered(trace_span_label(trace, span))) {
            scan_span(scan, index, span);
        }
    }
    while (scan->open.count > 0) {
        close_node(scan);
    }
}

struct backward_links backward_links_find(const struct trace *trace) {
    struct backward_links links = {
        .trace = trace,
        .number_keys = {strings_find(&trace->strings,
                                     text_of(operator_key_name(OPERATOR_SEQUENCE))),
                        strings_find(&trace->strings,
                                     text_of(operator_key_name(OPERATOR_RANGE_SEQUENCE)))},
        .thread_key =
            strings_find(&trace->strings, text_of(operator_key_name(OPERATOR_FORWARD_THREAD))),
        .first_node_of_track = memory_allocate(trace->tracks.count, sizeof(uint32_t))};
    memset(links.first_node_of_track, 0xFF, trace->tracks.count * sizeof(uint32_t));
    if (!has_nodes(trace)) {
        return links;
    }
    ARRAY_EACH (const struct flow, flow, trace->flows) {
        link_flow(&links, flow);
    }
    struct link_scan scan = {.links = &links};
    for (uint32_t track = 0; track < trace->tracks.count; track++) {
        if (trace->tracks.items[track].kind == TRACK_THREAD) {
            scan_track(&scan, track);
        }
    }
    link_numbers(&scan);
    array_sort(links.nodes, starts_earlier);
    array_free(scan.forwards);
    array_free(scan.open);
    map_free(&scan.votes);
    return links;
}

bool backward_recomputes(const struct backward_links *links, uint32_t node, uint32_t span) {
    uint32_t index = map_get(&links->recomputed_of_node, node, 0);
    return index != NO_INDEX && links->recomputed.items[index].first <= span &&
           span <= links->recomputed.items[index].last;
}

int64_t backward_first_start(const struct backward_links *links, uint32_t process,
                             int64_t after_ns) {
    struct numbered_span key = {.process = process, .start_ns = after_ns};
    size_t next;
    SEARCH_FIRST(next, 0, links->nodes.count, starts_earlier(&key, &links->nodes.items[next]));
    return next < links->nodes.count && links->nodes.items[next].process == process
               ? links->nodes.items[next].start_ns
               : INT64_MAX;
}
