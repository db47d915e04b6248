// The call tree: spans merged where the names on the path to them are equal. Threads share one
// tree a side. The tree of launches has only the work of devices, under the host's stacks that
// launched it.
#pragma once

#include "questions/common/grouping.h"

// Every node of the call tree starts a chain of callers, so without a limit the inverted tree of a
// deep trace would grow with the square of its depth.
#define TREE_DEFAULT_INVERTED_DEPTH 128

enum tree_order {
    TREE_BY_SHARE,
    TREE_BY_TOTAL,
    TREE_BY_SELF,
    TREE_BY_COUNT,
    TREE_BY_NAME,
};

struct tree_options {
    struct group_key key; // zeroed: by name
    bool is_inverted;
    enum tree_order order; // among siblings
    size_t limit;          // keep this many of the nodes with the largest shares; SIZE_MAX for all
    size_t max_depth;      // in levels; 0 for the default
    bool counts_hits;      // gives single cache hits to the node of the span that was running
    bool is_of_launches;
    bool keeps_every_frame; // of those stacks, as it was recorded
};

// In an inverted tree, a root is a name and its children are its callers. Each node then describes
// the spans of the root's name that were reached by way of that chain of callers.
struct tree_node {
    struct text name;
    enum side side;   // whose time it has
    bool is_launcher; // in the tree of launches, it is a frame of the host
    uint32_t group;   // in the tree's grouping
    uint32_t parent;  // or NO_INDEX
    int64_t depth;    // 0 for a root
    bool is_work;     // if not, it has no share
    int64_t count, total_ns, self_ns;
    // The part of its total time, or its self time if inverted, that is work. An annotation passes
    // on that of the work which it holds.
    int64_t work_ns;
    uint32_t label;       // of its longest span; NO_INDEX if no span has its name
    int64_t hits, misses; // top down only
    double share;         // its work over all work on that side; or NaN
};

// Nodes are in depth-first order, the host's before the device's.
struct tree {
    ARRAY(struct tree_node) nodes;
    size_t omitted_nodes; // by the limit and the depth
    struct grouping grouping;
};

struct tree tree_compute(const struct selection *selection, struct tree_options options);
// Walks the spans once for both. The inverted tree borrows the other's grouping.
void tree_compute_both(const struct selection *selection, struct tree_options options,
                       size_t inverted_limit, struct tree *top_down, struct tree *inverted);
