// Sums that several analyses keep.
#pragma once

#include "questions/common/selection.h"

// Unknown only if both are: one part that lacks a figure does not hide another's.
static inline int64_t add_known(int64_t left, int64_t right) {
    return left == UNKNOWN ? right : right == UNKNOWN ? left : add_saturating(left, right);
}

static inline void accumulate(int64_t *sum, int64_t part) {
    *sum = add_known(*sum, part);
}

// The union of intervals that come in order of their starts. A zeroed one is empty.
struct cover {
    int64_t until_ns, length_ns;
};

// Returns how much of the part is new.
static inline int64_t cover_add(struct cover *cover, struct interval part) {
    int64_t added_ns = larger(part.end_ns - larger(part.start_ns, cover->until_ns), 0);
    cover->length_ns += added_ns;
    cover->until_ns = larger(cover->until_ns, part.end_ns);
    return added_ns;
}
