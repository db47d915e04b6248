// How a set of durations is distributed. Percentiles are exact, by nearest rank.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Every field is UNKNOWN for an empty set. The mean is rounded down.
struct spread {
    int64_t mean_ns, min_ns, p50_ns, p90_ns, p99_ns, max_ns;
};

// Sorts the durations, which are read as unsigned.
struct spread spread_measure(int64_t *durations_ns, size_t count);
