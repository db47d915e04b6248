// What ties a backward pass to its forward pass. A node is an operator of the backward pass. It has
// the sequence number of the forward operator that made it, and the file may also draw a flow
// between the two. Each thread counts for itself, and numbers may come again later in a trace.
#pragma once

#include "base/map.h"
#include "model/owners.h"

struct numbered_span {
    int64_t number, start_ns;
    uint32_t process, track, span;
    uint32_t outermost_node; // around it, or NO_INDEX
};

struct span_run {
    uint32_t first, last;
};

struct backward_links {
    const struct trace *trace;
    string_id number_keys[2], thread_key;
    struct map forward_of_node;
    struct map recomputed_of_node; // an index of `recomputed`
    ARRAY(struct span_run) recomputed;
    ARRAY(struct numbered_span) nodes; // by process, then time
    uint32_t *first_node_of_track;     // or NO_INDEX
};

static inline bool label_is_backward_node(const struct label *label) {
    return label_is_operator(label) &&
           (label->phase == PHASE_BACKWARD || label->phase == PHASE_RECOMPUTATION);
}

// Among ranges, only its number tells a custom operator from an annotation.
static inline bool label_may_be_numbered(const struct label *label) {
    return label->kind == SPAN_OPERATOR || label->kind == SPAN_ANNOTATION;
}

struct backward_links backward_links_find(const struct trace *trace);

// An operator has one if it ran while gradients were recorded. Otherwise it is UNKNOWN.
int64_t backward_sequence_number(const struct backward_links *links, uint32_t span);

// The operator that made the node, which started before it; or NO_INDEX.
static inline uint32_t backward_find_forward(const struct backward_links *links, uint32_t node) {
    return map_get(&links->forward_of_node, node, 0);
}

// Whether the numbers show that a span of the node does forward work again.
bool backward_recomputes(const struct backward_links *links, uint32_t node, uint32_t span);

// When the process's first node after the time starts, or INT64_MAX.
int64_t backward_first_start(const struct backward_links *links, uint32_t process,
                             int64_t after_ns);
