// What a program measured beside time: counters, scalars, tensor statistics and gradients.
// A figure that is unknown or not finite is NaN, and a text that is unknown has no bytes.
#pragma once

#include "questions/common/findings.h"
#include "table/table.h"

// A counter or gauge, or all the scalars of one label. Its figures are those of its finite values.
struct series_row {
    struct text name, process;
    const char *unit; // "bytes" or NULL
    int64_t count, non_finite;
    double first, last, min, max, mean;
    const struct counter *counter; // or NULL
};

// The state of a member of a family that has no gradient in the trace.
#define GRADIENT_NOT_RECORDED GRADIENT_STATE_COUNT

// One observation or one gradient.
struct value_row {
    struct text label, span_name;
    int64_t occurrence; // among those of its label, from 1
    int64_t time_ns, non_finite;
    uint32_t span;
    bool needs_attention; // it is the last to be left out
    // Of a scalar or a tensor:
    struct text shape, type;
    int64_t elements;
    double mean, rms, abs_max;
    uint32_t series; // of a scalar
    // Of a gradient:
    bool is_gradient;
    struct text root, family;
    enum gradient_state state; // or GRADIENT_NOT_RECORDED
    const char *expectation;
    double norm;
};

typedef ARRAY(struct value_row) value_rows;
typedef ARRAY(struct series_row) series_rows;

// A round ends when a member's gradient is recorded again, as in the next step. The counts and the
// verdict are those of the first round that fails, or else of the last.
struct family_row {
    struct text family;
    enum gradient_expectation expectation;
    const char *verdict;
    int64_t min_present, members;
    int64_t counts[GRADIENT_STATE_COUNT], unrecorded;
    int64_t round, rounds, failed_rounds;
};

struct values {
    series_rows counters, scalar_series;
    value_rows scalars, statistics, gradients;
    ARRAY(struct family_row) families;
    struct table totals;
};

struct values values_compute(const struct selection *selection);

// Without the totals, and without the counters, which cost a pass over all their samples.
struct values values_of_model(const struct selection *selection);

// Rows of struct reported_total: kernels, then calls, then transfers, each by total.
struct table totals_list(const struct selection *selection);

// What values.c and gradients.c share.

// Counts from 1 in a map's value, which starts as NO_INDEX and so wraps round to 0.
static inline int64_t count_occurrence(uint32_t *earlier) {
    *earlier += 1;
    return (int64_t)*earlier + 1;
}

// Returns false if the selection leaves the row out.
bool value_row_place(struct value_row *row, const struct selection *selection,
                     const struct place *place);
void values_add_gradients(struct values *values, const struct selection *selection);

diagnosis find_unhealthy_values, find_largest_total;
