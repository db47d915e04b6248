// For each kind of evidence: how much of it the trace holds, why, and how to record it.
#pragma once

#include "model/trace.h"

struct evidence_coverage {
    const char *kind;
    enum level level;
    const char *reason;
    const char *remedy; // NULL if there is nothing to do
};

struct evidence_counts {
    int64_t tensors, tensor_uses, allocation_events, memory_samples;
    int64_t observations, gradients, gradient_families, reported_totals;
};

struct coverage {
    struct evidence_coverage kinds[EVIDENCE_COUNT];
    struct evidence_counts counts;
};

struct coverage coverage_compute(const struct trace *trace);

// In the order invalid, unavailable, partial, complete.
enum level level_weaker(enum level left, enum level right);
