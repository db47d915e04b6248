// How the NVTX ranges in a report of `nsys stats` compare with the trace's spans. Only names are
// compared: the two clocks are never aligned.
#pragma once

#include "questions/common/findings.h"

enum range_verdict {
    RANGE_MATCHED,
    RANGE_NO_RANGE,
    RANGE_NO_SPAN,
    RANGE_CPU_ONLY,
    RANGE_UNEXPECTED,
    RANGE_COUNTS_DIFFER,
    RANGE_NO_GPU_WORK,
};

struct match_row {
    string_id name_id;
    struct text name;
    enum range_verdict verdict;
    int64_t range_count, span_count;
    int64_t gpu_operations, projected_ns, host_ns;
    uint32_t span; // the first, or NO_INDEX
};

extern const struct table_type range_match_type;

// It has no rows unless the trace has ranges.
struct range_matches {
    ARRAY(struct match_row) rows; // those that did not match come first
    int64_t unmatched_count;
    bool has_spans; // without any on the host, nothing was compared
};

struct range_matches ranges_match(const struct trace *trace);

// Findings about how far a trace can be trusted.
diagnosis find_damage, find_unmatched_ranges;
