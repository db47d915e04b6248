// Launches of kernels and graphs whose work the trace should have, and lacks. Labels must have
// their traits.
#pragma once

#include "model/trace.h"

struct lost_launch {
    uint32_t source;
    int64_t start_ns;
};

typedef ARRAY(struct lost_launch) lost_launches;

// By source, then time. Release with array_free.
lost_launches missing_work_find(const struct trace *trace);

// Whether one of them began within the two times.
bool missing_work_is_between(const lost_launches *launches, uint32_t source, int64_t first_ns,
                             int64_t last_ns);

// Counts them as an issue of the trace, less any that a converted file has counted already.
void missing_work_report(struct trace *trace);
