// The stages of a comparison, in their order.
#pragma once

#include "questions/diff/diff.h"

// A row counts towards the verdict and the gate if it is this much of the whole.
#define LEAST_WEIGHT 0.01

// Without a gate, runs are called the same only if a slowdown of this much is ruled out.
#define DEFAULT_TOLERANCE 0.10

static inline double diff_tolerance(const struct diff *diff) {
    return isnan(diff->threshold) ? DEFAULT_TOLERANCE : diff->threshold;
}

static inline bool diff_row_is_noise(const struct diff_row *row) {
    return diff_row_is_tested(row) && !diff_row_has_changed(row);
}

static inline bool diff_row_counts(const struct diff *diff, const struct diff_row *row) {
    return row == diff->totals.items || row->weight >= LEAST_WEIGHT;
}

// Sets the reasons that are known before any figure is. Returns false if the runs
// have no unit in common.
bool diff_check_runs(struct diff *diff);

// The totals and rows, with their samples and medians, and the median time of each call path.
void diff_collect_rows(struct diff *diff, const struct selection *selection);

void diff_check_names(struct diff *diff);

// The causes of the totals and the first rows.
void diff_find_causes(struct diff *diff);

// A name whose self time makes up a large share of a row's change.
struct diff_part {
    struct text name;
    double share;
};

typedef ARRAY(struct diff_part) diff_parts;

// The largest few, in order. The row must have changed.
diff_parts diff_split_change(const struct diff *diff, const struct diff_row *row);

// Whether the call paths are in the row's unit, and can add up to it.
bool diff_row_is_in_tree(const struct diff *diff, const struct diff_row *row);

// The verdict, the gate and the sentences.
void diff_conclude(struct diff *diff);

// `lead` is the row that the verdict rests on, or NULL if there are no rows.
void diff_write_sentences(struct diff *diff, const struct diff_row *lead);

static inline void diff_add_reason(struct diff *diff, const char *code, struct text message,
                                   struct text remedy) {
    array_push(diff->reasons,
               (struct diff_reason){.code = code, .message = message, .remedy = remedy});
}

// A few rows past the limit are listed apart, if they are new, gone or called more often.
enum diff_listing {
    DIFF_TOTALS,
    DIFF_SPANS,
    DIFF_CALLS,
    DIFF_LISTING_COUNT,
};

// Spells the rows out for text and Markdown, and returns how many are in none of the tables. A
// heading that starts with a space is that of figures, which are padded to align on the right.
size_t diff_list_lines(const struct diff *diff, size_t limit, const char *failing_verdict,
                       struct table tables[DIFF_LISTING_COUNT]);
