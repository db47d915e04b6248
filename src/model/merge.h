// Makes one trace of several that were finished apart.
#pragma once

#include "base/map.h"
#include "model/trace.h"

// Takes the parts over, and leaves them zeroed. They must count the same unit, and their origins
// must be on one clock. Equal strings and labels become one. Processes are shown by rank if the
// ranks are distinct, and otherwise in the order of the parts, as all other rows are.
//
// A lone part is not copied. The result is the same for any number of jobs.
struct trace trace_merge(struct trace *const *parts, size_t count, unsigned jobs);

// The rest are steps that the builder takes too.

// Whether every source has a rank, and no two have the same.
bool trace_has_distinct_ranks(const struct trace *trace);

// Finds or adds the label, and returns its index. `known` must have seen all the trace's labels.
uint32_t trace_intern_label(struct trace *trace, struct map *known, struct label label);

// Makes zeroed columns for `spans->count` spans.
void spans_allocate(struct spans *spans, bool has_arguments);
