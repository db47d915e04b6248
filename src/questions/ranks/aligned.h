// Several ranks that are in memory together, on one clock.
#pragma once

#include "questions/ranks/ranks.h"

// Whether it has several devices, or several sources whose threads communicate.
bool ranks_may_be_in(const struct trace *trace, const struct gpu_filter *filter);

// Moves a newly loaded trace's ranks onto one clock. Clocks that all agree within their uncertainty
// keep their recorded times, unless `is_exact` asks for the very clock on which ranks are compared.
void ranks_align_clocks(struct trace *trace, struct gpu_filter filter, bool is_exact);

// The comparison of a trace's ranks. It points into itself, so it must stay where it is made.
struct aligned_ranks {
    const struct trace *trace;
    struct ranks *ranks; // NULL if no ranks meet in it
    struct digest digest;
    struct ranks comparison;
};

// The trace's clocks must have been aligned exactly, with the same filter.
void aligned_ranks_create(struct aligned_ranks *aligned, const struct trace *trace,
                          struct gpu_filter filter);
void aligned_ranks_free(struct aligned_ranks *aligned);
