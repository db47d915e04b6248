// What changed between runs before and runs after, and whether it is more than noise.
#pragma once

#include "questions/diff/digest.h"
#include "questions/question.h"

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

// A span name on one side, or a total. Figures are in nanoseconds, or in bytes for memory.
struct diff_row {
    struct text name;
    struct text shapes;  // no bytes unless operators are split by them
    uint32_t name_index; // NO_INDEX for a total
    enum total total;    // TOTAL_COUNT for a span name
    enum side side;
    enum diff_scope scope;
    enum unit unit;
    double *samples; // one for each run: those before, and then those after
    double medians[VERSION_COUNT];
    double calls[VERSION_COUNT]; // medians too; NaN for a total
    double low, high;            // of the change; NaN if it was not tested
    double weight;               // its larger median, as a share of the whole before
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

// The rows that are shown. The verdict comes from all rows, whatever the limit.
struct diff_tables {
    struct table runs[VERSION_COUNT];
    struct table totals, rows;
    const struct diff_figures *memory; // or NULL
};

struct diff {
    const struct digests *digests;
    enum diff_group group;
    double threshold;     // of the gate, as a share; NaN for no gate
    bool has_enough_runs; // to tell a change from noise
    double confidence;    // with which all intervals hold together; NaN without enough runs
    enum step_kind steps; // NO_STEPS unless every run has steps or frames
    bool has_equal_steps; // in number, so that whole runs can be compared
    diff_rows totals;     // the first is the whole; empty if the runs are in different units
    diff_rows rows;       // those beyond noise first, and then by the size of the change
    double whole_ceiling; // a one-sided 95% bound on the whole's change, or NaN
    double (*path_ns)[VERSION_COUNT]; // medians for each call path; per step, where there are steps
    enum diff_verdict verdict;
    enum weft_gate gate;
    ARRAY(struct diff_reason) reasons;
    struct text headline, explanation, method; // sentences; the explanation may be empty
    struct text title;                         // "Slower: the 5% gate fails"
    ARRAY(struct text) paragraphs; // the headline with its explanation, and then each reason
    struct diff_tables shown;
};

extern const struct table_type diff_type, diff_section_type;

// Fails unless every operand is on a side, and each side has one.
bool diff_check_operands(const struct request *request, struct error *error);

// Reads each run into `trace`, which must be zeroed. Gives the answer the health of all runs, and
// the last run as its selection.
bool diff_read_runs(struct answer *answer, struct digests *digests, struct trace *trace,
                    struct error *error);

// Takes a comparison that has its threshold and its digests, with a run on each side. The
// selection's text chooses the span names.
void diff_compute(struct diff *diff, const struct selection *selection, unsigned jobs);

// Sets what is shown, and returns its totals and rows as one table.
struct table diff_tabulate(struct diff *diff, size_t limit);

struct table diff_make_section(const struct page *page);

void diff_write_text(const struct answer *answer, const struct terminal *terminal);
void diff_write_markdown(struct buffer *out, const struct diff *diff, size_t limit);

// "slower", "faster", "same" or "inconclusive". Memory is "larger" or "smaller" instead.
const char *diff_row_verdict_name(const struct diff_row *row);

// A limit never hides a row that fails the gate.
static inline bool diff_row_is_shown(const struct diff *diff, size_t index, size_t limit) {
    return index < limit || diff->rows.items[index].fails_gate;
}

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

static inline struct text diff_with_shapes(struct text name, struct text shapes) {
    return shapes.bytes ? text_printf("%s %s", name.bytes, shapes.bytes) : name;
}

static inline struct text diff_row_title(const struct diff_row *row) {
    return diff_with_shapes(row->name, row->shapes);
}

static inline struct text diff_path_title(const struct diff *diff, uint32_t path) {
    return diff_with_shapes(diff_path_name(diff, path)->text, diff_path_name(diff, path)->shapes);
}

// It has no bytes if nothing explains the row.
static inline struct text diff_cause_name(const struct diff *diff, const struct diff_row *row) {
    return row->cause == NO_INDEX ? (struct text){0} : diff_path_title(diff, row->cause);
}

// UNKNOWN for what is not finite.
static inline int64_t diff_round(double amount) {
    return isfinite(amount) ? llround(fmax(fmin(amount, 9e18), -9e18)) : UNKNOWN;
}

// An amount as a share of the row's median before: "+12.5%".
struct figure diff_spell_share(const struct diff_row *row, double amount);

// "+12.5%".
struct figure diff_signed_share(double share);

// "1.25 ms" or "3.00 MB", as suits the row.
struct figure diff_amount(const struct diff_row *row, double amount, bool is_signed);
