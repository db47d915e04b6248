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

#define HISTOGRAM_BINS 32

// Durations spread over orders of magnitude, so the bins are equal in log(1 + ns), from the
// shortest to the longest. Returns how many bins it filled: none if the durations are all the same.
size_t histogram_fill(int64_t bins[HISTOGRAM_BINS], const int64_t *sorted_ns, size_t count);
