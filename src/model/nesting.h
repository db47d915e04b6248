// Which span lies in which.
#pragma once

#include "model/trace.h"

struct overlaps {
    int64_t partial, enclosing_kernels;
};

// Sets the parents of a track's sorted spans.
struct overlaps nest_track(struct trace *trace, const struct track *track);
