#include "base/sort.h"
#include "questions/diff/parts.h"
#include "questions/diff/statistics.h"

// The 5% risk is shared out, so that a thousand tiny rows cannot blunt the test of those that
// matter, and fifty of those cannot blunt the test of the whole.
enum test_family {
    FAMILY_WHOLE,
    FAMILY_LARGE,
    FAMILY_SMALL,
    FAMILY_COUNT,
};

// Ten runs can be dealt into two sides of five in 252 ways, which come in mirrored pairs. So the
// smallest risk that a test of five runs a side can have is 0.8%.
static const double risks[FAMILY_COUNT] = {
    [FAMILY_WHOLE] = 0.010, [FAMILY_LARGE] = 0.032, [FAMILY_SMALL] = 0.008};
#define CONFIDENCE 0.95 // what those three leave

// A smaller change would be shown as 0.0%, however sure it is.
#define LEAST_CHANGE 0.0005

#define CEILING_RISK 0.10 // of which half lies above

static struct diff_row *row_at(const struct diff *diff, size_t index) {
    return index < diff->totals.count ? &diff->totals.items[index]
                                      : &diff->rows.items[index - diff->totals.count];
}

static bool can_test(const struct diff *diff, const struct diff_row *row) {
    bool grows_with_steps = row->scope != SCOPE_STEP && row->total != TOTAL_SLOW_STEP &&
                            row->total != TOTAL_PEAK_MEMORY;
    return diff->has_equal_steps || !grows_with_steps;
}

static double mean_of(const struct diff *diff, const struct diff_row *row) {
    size_t count = diff->digests->runs.count;
    double sum = 0;
    for (size_t index = 0; index < count; index++) {
        sum += row->samples[index];
    }
    return sum / (double)count;
}

// The choice must not depend on which side a sample is from, or the test would not be fair.
// A new row that counts for the gate is nothing on one side, hence the lower bar.
static enum test_family family_of(const struct diff *diff, const struct diff_row *row) {
    if (row == diff->totals.items) {
        return FAMILY_WHOLE;
    }
    bool is_large = row->name_index == NO_INDEX ||
                    mean_of(diff, row) >= 0.4 * LEAST_WEIGHT * mean_of(diff, diff->totals.items);
    return is_large ? FAMILY_LARGE : FAMILY_SMALL;
}

// A row is called the same only if its interval is too narrow to hide a change that matters.
static enum diff_verdict judge_row(const struct diff *diff, const struct diff_row *row) {
    double least = fmin(LEAST_CHANGE, diff_tolerance(diff)) * row->medians[BEFORE];
    if ((row->low > 0 || row->high < 0) && fabs(diff_row_change(row)) >= least) {
        return row->low > 0 ? DIFF_SLOWER : DIFF_FASTER;
    }
    bool is_narrow = fmax(row->high, -row->low) <= diff_tolerance(diff) * row->medians[BEFORE];
    return is_narrow ? DIFF_SAME : DIFF_INCONCLUSIVE;
}

static void test_family(struct diff *diff, enum test_family family, struct design design) {
    ARRAY(struct shift) shifts = {0};
    index_array members = {0};
    for (uint32_t index = 0; index < diff->totals.count + diff->rows.count; index++) {
        const struct diff_row *row = row_at(diff, index);
        if (can_test(diff, row) && family_of(diff, row) == family) {
            array_push(shifts, (struct shift){.samples = row->samples});
            array_push(members, index);
        }
    }
    shifts_estimate(shifts.items, shifts.count, design, risks[family]);
    for (size_t index = 0; index < members.count; index++) {
        struct diff_row *row = row_at(diff, members.items[index]);
        row->low = fmax(shifts.items[index].low, -row->medians[BEFORE]);
        row->high = shifts.items[index].high;
        row->verdict = judge_row(diff, row);
    }
}

static void test_rows(struct diff *diff, unsigned jobs) {
    const struct diff_row *whole = diff->totals.items;
    struct design design = {.before_count = diff->digests->run_counts[BEFORE],
                            .after_count = diff->digests->run_counts[AFTER],
                            .jobs = jobs};
    for (enum test_family family = 0; family < FAMILY_COUNT; family++) {
        test_family(diff, family, design);
    }
    struct shift shift = {.samples = whole->samples};
    shifts_estimate(&shift, 1, design, CEILING_RISK);
    diff->whole_ceiling = shift.high;
}

// Rows for each step are in another unit than those outside the steps, so they do not mix.
static bool row_precedes(const void *left_item, const void *right_item) {
    const struct diff_row *left = left_item;
    const struct diff_row *right = right_item;
    int order = COMPARE(diff_row_has_changed(right), diff_row_has_changed(left));
    order = order
                ? order
                : COMPARE(left->scope == SCOPE_OUTSIDE_STEPS, right->scope == SCOPE_OUTSIDE_STEPS);
    order = order ? order : COMPARE(fabs(diff_row_change(right)), fabs(diff_row_change(left)));
    order = order ? order : COMPARE(right->weight, left->weight);
    return (order ? order : text_compare(left->name, right->name)) < 0;
}

void diff_compute(struct diff *diff, const struct selection *selection, unsigned jobs) {
    bool has_one_unit = diff_check_runs(diff);
    diff->confidence = diff->has_enough_runs ? CONFIDENCE : (double)NAN;
    diff->whole_ceiling = (double)NAN;
    if (has_one_unit) {
        diff_collect_rows(diff, selection);
        if (diff->has_enough_runs) {
            test_rows(diff, jobs);
        }
        array_sort(diff->rows, row_precedes);
        diff_check_names(diff);
        diff_find_causes(diff);
    }
    diff_conclude(diff);
}
