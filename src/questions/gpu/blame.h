// Which of the host's activities a device mostly waited for.
#pragma once

#include "base/map.h"
#include "questions/gpu/idle.h"

struct suspect {
    uint32_t span;   // one of its name
    int64_t idle_ns; // in the gaps where it was the innermost activity
};

// Start with the trace set.
struct blame {
    const struct trace *trace;
    struct map names;
    ARRAY(struct suspect) suspects;
    ARRAY(struct interval) waits; // for the host, in order
};

struct culprit {
    struct text name; // with no bytes if nothing was a real part of the idle time
    int64_t idle_ns;  // waiting for the host while a span of that name ran
};

// Takes one device's gaps in order.
void blame_see(struct blame *blame, const struct gap *gap);

// Frees the blame.
struct culprit blame_finish(struct blame *blame, int64_t idle_ns);
