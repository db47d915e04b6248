// What the reports of `nsys stats` say, and how their NVTX ranges compare with the trace's spans.
// Only names are compared: the two clocks are never aligned.
#pragma once

#include "questions/common/selection.h"

struct total_row {
    struct text name;
    const char *kind;
    int64_t count, total_ns, mean_ns, median_ns, min_ns, max_ns;
};

typedef ARRAY(struct total_row) total_rows;

// Kernels, then calls, then transfers, each by total. Release with array_free.
total_rows nsight_list_totals(const struct selection *selection);

// One name that has ranges, or should have.
struct match_row {
    struct text name;
    const char *verdict;
    int64_t range_count, span_count;
    int64_t gpu_operations, projected_ns, host_ns; // sums over the ranges, or UNKNOWN
    uint32_t span;                                 // the first, or NO_INDEX
    bool is_matched;
};

// It has no rows unless the trace has ranges.
struct range_matches {
    ARRAY(struct match_row) rows; // those that did not match come first
    int64_t unmatched_count;
    bool has_spans; // without any on the host, nothing was compared
};

// Release the rows with array_free.
struct range_matches nsight_match_ranges(const struct trace *trace);
