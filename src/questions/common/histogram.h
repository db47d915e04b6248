// The bins of a histogram of durations. They spread over orders of magnitude, so the bins are equal
// in log(1 + ns), from the shortest to the longest.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define HISTOGRAM_BINS 32

// Returns how many bins it filled: none if the durations are all the same.
size_t histogram_fill(int64_t bins[HISTOGRAM_BINS], const int64_t *sorted_ns, size_t count);
