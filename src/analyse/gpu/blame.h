// Which of the host's activities a device mostly waited for.
#pragma once

#include "analyse/gpu/idle.h"
#include "base/map.h"

struct suspect {
    uint32_t span;   // one of its name
    int64_t idle_ns; // in the gaps where it was the innermost activity
};

typedef ARRAY(struct interval) blame_times;

// Start with the trace set.
struct blame {
    const struct trace *trace;
    struct map names;
    ARRAY(struct suspect) suspects;
    blame_times gaps, waits; // in order; the second are the parts spent waiting for the host
};

struct culprit {
    struct text name;
    int64_t idle_ns; // while a span of that name ran
};

typedef ARRAY(struct culprit) culprit_array;

// Takes one device's gaps in order.
void blame_see(struct blame *blame, const struct gap *gap);

// Gives those that were a real part of the idle time, the chief first, and frees the blame.
culprit_array blame_finish(struct blame *blame, int64_t idle_ns);
