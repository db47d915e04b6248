// What some of a thread trace's waves cost, line by line.
#pragma once

#include "model/trace.h"
#include "questions/common/sums.h"

// Any of these may be UNKNOWN, which lets everything pass.
struct wave_filter {
    int64_t dispatch, engine, simd, slot, number;
    // An instruction counts whole where it starts. States are cut at the ends.
    int64_t since_cycle, until_cycle;
};

#define NO_WAVE_FILTER                                                                             \
    ((struct wave_filter){UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN})

// What was not recorded is UNKNOWN.
struct wave_totals {
    int64_t waves;
    struct wave_cost cost;
    int64_t unmatched; // instructions that are in `cost` and on no line
    int64_t executed_lines;
    int64_t state_cycles[WAVE_STATE_COUNT];
    int64_t begin_cycle, end_cycle, lifetime_cycles;
    int64_t wait_records, wait_pairs;
};

// A branch back to the same line or an earlier one.
struct wave_loop {
    uint32_t head, branch;
    int64_t taken;
};

struct dispatch_profile {
    const struct wave_dispatch *dispatch;
    int64_t number; // its id if all have different ones, and else its place, from 1
    const struct wave_line *lines;
    bool is_from_listing; // it has no waves, so the totals are the listing's own
    struct wave_totals totals;
    struct wave_cost *line_costs, *type_costs;
    ARRAY(struct wave_loop) loops;              // by head, then branch
    ARRAY(struct wave_dependency) dependencies; // each pair once, by wait and then memory line
};

struct wave_profile {
    const struct trace *trace;
    struct wave_filter filter;
    ARRAY(struct dispatch_profile) dispatches;
    struct wave_totals totals;
};

struct wave_profile wave_profile_compute(const struct trace *trace, struct wave_filter filter);

// Whether the filter asks for more than a choice of dispatch.
bool wave_filter_needs_waves(const struct wave_filter *filter);
bool wave_filter_passes(const struct wave_filter *filter, const struct wave *wave);

static inline bool wave_filter_allows(int64_t wanted, uint32_t value) {
    return wanted == UNKNOWN || wanted == value;
}

// The totals of one wave, without `executed_lines` and `wait_pairs`.
struct wave_totals wave_measure(const struct trace *trace, const struct dispatch_profile *dispatch,
                                const struct wave *wave, const struct wave_filter *filter);

// The dependencies of one wait, as a run of the profile's.
struct wave_run dispatch_dependencies_of(const struct dispatch_profile *dispatch, uint32_t line);

// The cycles in which a wave was resident, in whatever state; or UNKNOWN.
int64_t wave_state_sum(const struct wave_totals *totals);

void wave_cost_add_known(struct wave_cost *sum, struct wave_cost cost);

#define UNKNOWN_WAVE_COST ((struct wave_cost){UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN})
