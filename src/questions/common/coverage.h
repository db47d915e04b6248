// For each kind of evidence: how much of it the trace holds, why, and how to record it.
#pragma once

#include "model/trace.h"
#include "table/column.h"

struct evidence_coverage {
    enum level level;
    const char *reason;
    const char *remedy; // NULL if there is nothing to do
};

struct coverage {
    struct evidence_coverage kinds[EVIDENCE_COUNT];
    const struct trace *trace;
};

// Has the keys `coverage` and `evidence_counts`.
extern const struct table_type coverage_type;

struct coverage coverage_compute(const struct trace *trace);

// Its key in `coverage`, such as "host_time".
const char *evidence_name(enum evidence kind);

// In the order invalid, unavailable, partial, complete.
enum level level_weaker(enum level left, enum level right);
