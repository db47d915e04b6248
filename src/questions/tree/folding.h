// Folded stacks, as flame graph tools read them: "outer;inner SELF_NS", a line for each path.
#pragma once

#include "questions/tree/tree.h"

// Start with the tree set, which must be top down.
struct folding {
    const struct tree *tree;
    struct buffer path;
    ARRAY(size_t) lengths;  // of the path, up to each depth
    struct strings changed; // the names that the format cannot spell
    int64_t omitted_spans;  // those that are not work
};

// Takes every node in order, and appends its line if it has one.
void folding_add(struct folding *folding, const struct tree_node *node, struct buffer *out);
