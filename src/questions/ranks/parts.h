// The stages of comparing ranks, in their order.
#pragma once

#include "questions/ranks/ranks.h"

// Makes the collectives, and estimates the clocks on the way.
void ranks_match(struct ranks *ranks);

// From the calls that are matched so far.
void ranks_estimate_clocks(struct ranks *ranks);

// Pairs the sends and receives that are still unmatched, by their ends.
void ranks_pair_messages(struct ranks *ranks);

void ranks_measure_waits(struct ranks *ranks);

// Takes collectives whose arrivals are known.
void ranks_find_late_starts(struct ranks *ranks);

// Sets what each rank and step cost the others, late starts apart.
void ranks_charge_waits(struct ranks *ranks);

void ranks_find_straggler(struct ranks *ranks);

// Sets each stage's extra work, and names a pipeline's slow stage as the straggler if there is one.
void ranks_find_slow_stage(struct ranks *ranks, int64_t least_delay_ns);

#define MESSAGE_NAME TEXT("send/recv")

// Saturates, since the times of two files may be further apart than 63 bits can hold.
static inline int64_t time_between(int64_t from_ns, int64_t to_ns) {
    return larger(add_saturating(to_ns, -from_ns), -INT64_MAX);
}
