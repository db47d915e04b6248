// The verdict on all the rows, and the gate's decision.
#include "questions/diff/parts.h"

#define MOST_ADVISED_RUNS 200

// The first row that counts and has the verdict. Span names come before the totals other than the
// whole, since they say more.
static const struct diff_row *find_row(const struct diff *diff, enum diff_verdict verdict,
                                       bool must_fail) {
    const diff_rows lists[] = {{.items = diff->totals.items, .count = 1}, diff->rows, diff->totals};
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        ARRAY_EACH (const struct diff_row, row, lists[list]) {
            if (row->verdict == verdict && diff_row_counts(diff, row) &&
                (row->fails_gate || !must_fail)) {
                return row;
            }
        }
    }
    return NULL;
}

static void apply_gate(const struct diff *diff, diff_rows *rows) {
    ARRAY_EACH (struct diff_row, row, *rows) {
        row->fails_gate = row->verdict == DIFF_SLOWER && diff_row_counts(diff, row) &&
                          diff_row_change(row) > diff->threshold * row->medians[BEFORE];
    }
}

// An interval narrows with the square root of the number of samples.
static struct text advise_on_noise(const struct diff *diff, double room) {
    const struct diff_row *whole = diff->totals.items;
    double excess = (diff->whole_ceiling - diff_row_change(whole)) / room;
    const size_t *counts = diff->digests->run_counts;
    double fewer = fmin((double)counts[BEFORE], (double)counts[AFTER]);
    double needed = ceil(fewer * excess * excess);
    return room > 0 && needed <= MOST_ADVISED_RUNS
               ? text_printf("About %.0f runs a side should settle it, or a quieter machine.",
                             needed)
               : TEXT("It would take a quieter machine, or many more runs.");
}

// One slow run may be the machine's doing, so the slowest is left out.
static double mean_without_slowest(const double *samples, size_t count) {
    double sum = 0;
    double slowest = 0;
    for (size_t index = 0; index < count; index++) {
        sum += samples[index];
        slowest = fmax(slowest, samples[index]);
    }
    return (sum - slowest) / (double)(count - 1);
}

// A median does not see a slowdown that strikes fewer than half of the runs.
static void check_slow_runs(struct diff *diff, double tolerance) {
    const struct diff_row *whole = diff->totals.items;
    const size_t *counts = diff->digests->run_counts;
    double before = mean_without_slowest(whole->samples, counts[BEFORE]);
    double after = mean_without_slowest(whole->samples + counts[BEFORE], counts[AFTER]);
    if (after > before * (1 + tolerance)) {
        diff_add_reason(
            diff, "too_noisy",
            text_printf("Some runs after are much slower than the rest: the mean %s changed by %s, "
                        "even without each side's slowest run.",
                        whole->name.bytes, diff_signed_share(after / before - 1).text),
            TEXT("Look at the slow runs, or repeat them on a quieter machine."));
    }
}

static void check_noise(struct diff *diff) {
    const struct diff_row *whole = diff->totals.items;
    double tolerance = diff_tolerance(diff);
    double allowed = tolerance * whole->medians[BEFORE];
    if (diff->whole_ceiling <= allowed) {
        check_slow_runs(diff, tolerance);
        return;
    }
    diff_add_reason(
        diff, "too_noisy",
        text_printf("The %s is too noisy to rule out a slowdown of %g%%: it changed by %s, and the "
                    "true change may be as much as %s.",
                    whole->name.bytes, tolerance * 100,
                    diff_spell_share(whole, diff_row_change(whole)).text,
                    diff_spell_share(whole, diff->whole_ceiling).text),
        advise_on_noise(diff, allowed - diff_row_change(whole)));
}

// Returns the row that the verdict rests on.
static const struct diff_row *decide(struct diff *diff) {
    const struct diff_row *whole = diff->totals.items;
    apply_gate(diff, &diff->totals);
    apply_gate(diff, &diff->rows);
    const struct diff_row *lead = find_row(diff, DIFF_SLOWER, true);
    if (lead) {
        diff->gate = WEFT_GATE_FAILED;
        return lead;
    }
    lead = diff_row_has_changed(whole) ? whole : find_row(diff, DIFF_SLOWER, false);
    lead = lead ? lead : find_row(diff, DIFF_FASTER, false);
    if (diff->gate != WEFT_GATE_NONE || !lead) {
        check_noise(diff);
    }
    return lead ? lead : whole;
}

void diff_conclude(struct diff *diff) {
    diff->gate = isnan(diff->threshold) ? WEFT_GATE_NONE : WEFT_GATE_PASSED;
    const struct diff_row *lead = diff->reasons.count == 0 ? decide(diff) : NULL;
    if (diff->reasons.count > 0 || !lead) {
        diff->gate = diff->gate == WEFT_GATE_NONE ? WEFT_GATE_NONE : WEFT_GATE_UNDECIDED;
        lead = diff->totals.items;
    } else {
        diff->verdict = diff_row_has_changed(lead) ? lead->verdict : DIFF_SAME;
    }
    diff_write_sentences(diff, lead);
}
