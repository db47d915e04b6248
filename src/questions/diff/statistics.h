// Confidence intervals for many changes at once, from few samples.
//
// If nothing changed, every way to deal the samples into "before" and "after" was as likely as the
// real one. So the largest t statistic of any row is computed for each deal, and a row has changed
// only if its own exceeds nearly all of those (Westfall and Young's max-T test). The risk then
// holds for all rows together, whatever the shape of the noise and however the rows are related.
//
// Each row is first winsorised without regard to sides, which tames outliers and leaves the deals
// equally likely. Its interval is the range of shifts that the same test would not reject.
#pragma once

#include <stddef.h>

// With fewer, there are too few deals for any of them to be rare.
#define LEAST_SAMPLES 5

struct design {
    size_t before_count, after_count;
    unsigned jobs;
};

struct shift {
    const double *samples; // those before, and then those after
    double low, high;      // of after less before; infinite if there is no bound
};

// Sets every interval. Each holds the difference of the medians. The chance that any unchanged
// row's leaves out zero is at most `risk`. The result is the same every time, for any jobs.
void shifts_estimate(struct shift *shifts, size_t count, struct design design, double risk);

// There must be a value.
double median_of(const double *values, size_t count);
