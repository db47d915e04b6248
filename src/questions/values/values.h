// What a program measured beside time: counters, scalars, tensor statistics and gradients.
// A figure that is unknown or not finite is NaN, and a text that is unknown has no bytes.
#pragma once

#include "questions/common/selection.h"

// A counter or gauge, or all the scalars of one label. Its figures are those of its finite values.
struct series_row {
    struct text name, process;
    const char *unit; // "bytes" or NULL
    int64_t count, non_finite;
    double first, last, min, max, mean;
    const struct counter *counter; // or NULL
};

// One observation or one gradient.
struct value_row {
    struct text label, span_name;
    int64_t occurrence; // among those of its label, from 1
    int64_t time_ns;
    // Of a scalar or a tensor:
    struct text shape, type;
    int64_t elements, non_finite;
    double mean, rms, abs_max;
    // Of a gradient:
    struct text root, family;
    const char *state, *expectation;
    double norm;
    bool needs_attention;
    uint32_t span;
    uint32_t series; // of a scalar
};

typedef ARRAY(struct value_row) value_rows;
typedef ARRAY(struct series_row) series_rows;

// A round ends when a member's gradient is recorded again, as in the next step. The counts and the
// verdict are those of the first round that fails, or else of the last.
struct family_row {
    struct text family;
    const char *expectation, *verdict;
    int64_t min_present, members;
    int64_t counts[GRADIENT_STATE_COUNT], unrecorded;
    int64_t round, rounds, failed_rounds;
};

struct total_row {
    struct text name;
    const char *kind;
    int64_t count, total_ns, mean_ns, median_ns, min_ns, max_ns;
};

typedef ARRAY(struct total_row) total_rows;

// Kernels, then calls, then transfers, each by total.
total_rows totals_list(const struct selection *selection);

struct values {
    series_rows counters, scalar_series;
    value_rows scalars, statistics, gradients;
    ARRAY(struct family_row) families;
};

struct values values_compute(const struct selection *selection);

// Without the counters, which cost a pass over all their samples.
struct values values_of_model(const struct selection *selection);

// Keeps the rows that need attention and then the earliest, in their order. Returns how many it
// left out.
size_t value_rows_limit(value_rows *rows, size_t limit);

void values_free(struct values *values);

// The rest is for the files of this analysis.

// Counts one more under a key of a map, whose values start one below 0.
static inline int64_t count_occurrence(uint32_t *earlier) {
    *earlier += 1;
    return (int64_t)*earlier + 1;
}

// Returns false if the selection leaves the row out.
bool value_row_place(struct value_row *row, const struct selection *selection,
                     const struct place *place);
void values_add_gradients(struct values *values, const struct selection *selection);
