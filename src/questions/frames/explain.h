// One frame beside a typical one: that of its source whose work is the median.
#pragma once

#include "questions/frames/frames.h"

// Self time in each frame and its gap.
struct span_change {
    struct text name;
    enum side side;
    int64_t count, typical_count;
    int64_t self_ns, typical_self_ns, change_ns;
};

struct counter_change {
    struct text name;
    double value, typical_value; // NaN if unknown
};

struct frame_explanation {
    const struct frame_row *frame, *typical; // the typical one is the same if no frame has finished
    ARRAY(struct span_change) spans;         // the largest changes first, in either direction
    ARRAY(struct counter_change) counters;
};

// Of several frames with that number, as on several ranks, it takes the one with the most work.
// `frame` is NULL if there is none.
struct frame_explanation frame_explain(const struct frames *frames, int64_t number, unsigned jobs);

void frame_explanation_free(struct frame_explanation *explanation);
