// What changed between runs before and runs after, and whether it is more than noise.
#pragma once

#include "base/units.h"
#include "questions/diff/digest.h"

// All intervals hold together with this confidence.
#define DIFF_CONFIDENCE 0.95

enum diff_verdict {
    DIFF_INCONCLUSIVE, // not tested, or too noisy to tell
    DIFF_SAME,         // a change that would matter is ruled out
    DIFF_SLOWER,
    DIFF_FASTER,
};

enum diff_scope {
    SCOPE_RUN,
    SCOPE_STEP,
    SCOPE_OUTSIDE_STEPS, // for each run
};

enum diff_calls {
    CALLS_ALIKE,
    CALLS_NEW,
    CALLS_GONE,
    CALLS_MORE,
    CALLS_FEWER,
};

enum diff_gate {
    GATE_ABSENT,
    GATE_PASSED,
    GATE_FAILED,
    GATE_UNDECIDED,
};

// A span name on one side, or a total. Figures are in nanoseconds, or in bytes for memory.
struct diff_row {
    struct text name;
    uint32_t name_index; // NO_INDEX for a total
    enum total total;    // TOTAL_COUNT for a span name
    enum side side;
    enum diff_scope scope;
    enum unit unit;
    double *samples; // one for each run: those before, and then those after
    size_t sample_counts[PHASE_COUNT];
    double medians[PHASE_COUNT];
    double calls[PHASE_COUNT]; // medians too; NaN for a total
    double low, high;          // of the change; NaN if it was not tested
    double weight;             // its larger median, as a share of the whole before
    enum diff_calls call_change;
    enum diff_verdict verdict;
    bool fails_gate;
    uint32_t cause;     // the call path of the deepest span that explains the change, or NO_INDEX
    double cause_share; // of the change
};

typedef ARRAY(struct diff_row) diff_rows;

// Why there is no verdict.
struct diff_reason {
    const char *code;
    struct text message, remedy;
};

struct diff_options {
    double threshold;                  // a share, or NaN for no gate
    const struct selection *selection; // whose text chooses the span names
    unsigned jobs;
};

struct diff {
    const struct digests *digests;
    double threshold;
    bool has_enough_runs;  // to tell a change from noise
    const char *step_noun; // NULL unless every run has steps or frames
    bool has_equal_steps;  // in number, so that whole runs can be compared
    diff_rows totals;      // the first is the whole; empty if the runs are in different units
    diff_rows rows;        // those beyond noise first, and then by the size of the change
    double whole_ceiling;  // a one-sided 95% bound on the whole's change, or NaN
    double (*path_ns)[PHASE_COUNT]; // medians for each call path; per step, where there are steps
    enum diff_verdict verdict;
    enum diff_gate gate;
    ARRAY(struct diff_reason) reasons;
    struct text headline, explanation, method; // sentences; the explanation may be empty
    struct arena arena;
};

// There must be a run on each side. The digests must outlive the result.
struct diff diff_compute(const struct digests *digests, struct diff_options options);
void diff_free(struct diff *diff);

static inline double diff_row_change(const struct diff_row *row) {
    return row->medians[AFTER] - row->medians[BEFORE];
}

// An amount as a share of the row's median before; NaN if that is nothing.
static inline double diff_row_share(const struct diff_row *row, double amount) {
    return row->medians[BEFORE] > 0 ? amount / row->medians[BEFORE] : (double)NAN;
}

static inline bool diff_row_is_tested(const struct diff_row *row) {
    return !isnan(row->low);
}

static inline bool diff_row_has_changed(const struct diff_row *row) {
    return row->verdict == DIFF_SLOWER || row->verdict == DIFF_FASTER;
}

static inline const struct stable_name *diff_path_name(const struct diff *diff, uint32_t path) {
    return &diff->digests->names.items[diff->digests->paths.items[path].name];
}

// UNKNOWN for what is not finite.
static inline int64_t diff_round(double amount) {
    return isfinite(amount) ? llround(fmax(fmin(amount, 9e18), -9e18)) : UNKNOWN;
}

// "+12.5%".
struct figure diff_signed_share(double share);

// "1.25 ms" or "3.00 MB", as suits the row.
struct figure diff_amount(const struct diff_row *row, double amount, bool is_signed);
