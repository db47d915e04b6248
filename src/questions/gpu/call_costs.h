// What each piece of a trace's GPU work had to compute and move, and the least time that this takes
// on its device. An operator's cost is divided among the work that it launched, so that any
// grouping of that work can sum it.
#pragma once

#include "questions/gpu/peak_options.h"

// How surely a piece of a call's work is what multiplies, going by its name.
enum multiplying {
    MULTIPLIES_NOT,
    MULTIPLIES_PERHAPS,
    MULTIPLIES_SURELY,
    MULTIPLYING_COUNT,
};

enum multiplying judge_multiplying(const struct label *label);

struct call_cost {
    double flops, bytes; // each is NaN where it is not known
    // The least times that the device's peaks allow, or NaN if a peak is not known.
    double compute_ns, memory_ns;
    // Its cost goes to the work that is at least so sure to multiply, and not to what prepares.
    enum multiplying least_multiplying;
    double weight; // of all that work
    bool is_operator, is_matrix_work, is_recomputation;
};

struct call_costs {
    const struct trace *trace;
    struct gpu_peaks *peaks; // by process
    ARRAY(struct call_cost) calls;
    uint32_t *call_of_span; // one more than its index; 0 for work that has no model
    bool has_operators;     // among the calls, which are otherwise only copies
};

// It never changes afterwards, so any thread may read it.
const struct call_costs *call_costs_create(const struct trace *trace,
                                           const struct peak_overrides *overrides);

static inline const struct call_cost *call_costs_find(const struct call_costs *costs,
                                                      uint32_t span) {
    uint32_t number = costs->call_of_span[span];
    return number == 0 ? NULL : &costs->calls.items[number - 1];
}

// The part of its call's cost that the span does in `duration_ns` of its time.
double call_costs_part(const struct call_costs *costs, uint32_t span, int64_t duration_ns);
