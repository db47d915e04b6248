// Moves a trace's files in time, as when their clocks turn out to differ.
#pragma once

#include "model/trace.h"

// From a source's first time to its last. It starts after it ends if it has none.
struct time_extent {
    int64_t first_ns, last_ns;
};

// One for each source.
struct time_extent *trace_source_extents(const struct trace *trace);

// Takes from each source's times, in every table, how far its clock is ahead. A trace that would
// then be too long to hold stays as it is.
void trace_shift(struct trace *trace, const int64_t *offsets_ns);
