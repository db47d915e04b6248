// The tables of a comparison.
#include "questions/diff/diff.h"

enum diff_period {
    PER_RUN,
    PER_STEP,
    PER_FRAME,
    PER_RUN_OUTSIDE_STEPS,
};

// A row as programs get it, in whole nanoseconds or bytes.
struct diff_figures {
    struct diff_row row;
    struct text cause;
    bool is_total;
    enum diff_period period;
    uint32_t call_change; // NO_INDEX for a total
    int64_t medians[VERSION_COUNT], change, low, high;
    double change_share;
    ARRAY(int64_t) samples[VERSION_COUNT];
};

static const char *const time_verdicts[] = {[DIFF_INCONCLUSIVE] = "inconclusive",
                                            [DIFF_SAME] = "same",
                                            [DIFF_SLOWER] = "slower",
                                            [DIFF_FASTER] = "faster"};
static const char *const memory_verdicts[] = {[DIFF_INCONCLUSIVE] = "inconclusive",
                                              [DIFF_SAME] = "same",
                                              [DIFF_SLOWER] = "larger",
                                              [DIFF_FASTER] = "smaller"};
static const char *const periods[] = {[PER_RUN] = "run",
                                      [PER_STEP] = "step",
                                      [PER_FRAME] = "frame",
                                      [PER_RUN_OUTSIDE_STEPS] = "run_outside_steps"};
static const char *const call_changes[] = {[CALLS_ALIKE] = "same",
                                           [CALLS_NEW] = "new",
                                           [CALLS_GONE] = "gone",
                                           [CALLS_MORE] = "more",
                                           [CALLS_FEWER] = "fewer"};
static const char *const gates[] = {[WEFT_GATE_PASSED] = "passed",
                                    [WEFT_GATE_FAILED] = "failed",
                                    [WEFT_GATE_UNDECIDED] = "undecided"};
static const char *const groups[] = {DIFF_GROUP_WORDS};
static const char *const kinds[] = {[false] = "span", [true] = "total"};
static const char *const sample_kinds[] = {[false] = "none", [true] = "runs"};

#define FIGURE(key, ...) NAMED_COLUMN(key, diff_figures, __VA_ARGS__)

// These differ between time and memory only in their unit.
#define CHANGE_COLUMNS(ending, kind)                                                               \
    FIGURE("before" ending, medians[BEFORE], "the median of the runs before", kind),               \
        FIGURE("after" ending, medians[AFTER], "the median of the runs after", kind),              \
        FIGURE("change" ending, change, "after less before", kind),                                \
        FIGURE("change_low" ending, low, "the least that the change may be", kind, OR_NULL),       \
        FIGURE("change_high" ending, high, "the most that it may be", kind, OR_NULL),              \
        FIGURE("change_share", change_share, "of the median before", AS_SHARE, OR_NULL)
#define SAMPLE_COLUMNS(ending, type)                                                               \
    FIGURE("before_samples" ending, samples[BEFORE], "one for each run before", AS_ARRAY(type)),   \
        FIGURE("after_samples" ending, samples[AFTER], "one for each run after", AS_ARRAY(type))

static const struct table_type time_sample_type =
    VALUE_TYPE(int64_t, "diff_time_sample", "a row's time in one run", AS_DURATION);
static const struct table_type memory_sample_type =
    VALUE_TYPE(int64_t, "diff_memory_sample", "the peak of one run", AS_BYTES);

static const struct column time_columns[] = {
    FIGURE("name", row.name, "of the total, the owner, or the spans less their counters", AS_TEXT),
    FIGURE("kind", is_total, "what the name is of", AS_CHOICE(kinds)),
    FIGURE("side", row.side, "where it ran", AS_SIDE),
    FIGURE("per", period, "what the figures are for each of", AS_CHOICE(periods)),
    CHANGE_COLUMNS("_ns", AS_DURATION),
    FIGURE("verdict", row.verdict, "on this row alone", AS_CHOICE(time_verdicts)),
    FIGURE("share_of_whole", row.weight, "its larger median over the whole before", AS_SHARE),
    FIGURE("fails_gate", row.fails_gate, "it is slower by more than --fail-over", AS_FLAG),
    FIGURE("before_count", row.calls[BEFORE], "the median number of calls", AS_REAL, OR_NULL),
    FIGURE("after_count", row.calls[AFTER], "the same after", AS_REAL, OR_NULL),
    FIGURE("calls", call_change, "how their number changed", AS_CHOICE(call_changes), OR_NULL),
    FIGURE("explained_by", cause, "the deepest span that explains the change", AS_TEXT, OR_NULL),
    FIGURE("explained_share", row.cause_share, "how much of the change", AS_SHARE, OR_NULL),
    FIGURE("shapes", row.shapes, "of an operator's inputs, with --shapes", AS_TEXT, OR_NULL),
    SAMPLE_COLUMNS("_ns", time_sample_type),
};

static const struct table_type time_type =
    TABLE_TYPE(diff_figures, "diff_row", time_columns, "a total or a span name, before and after");

static const struct column memory_columns[] = {
    FIGURE("name", row.name, "of the total", AS_TEXT),
    CHANGE_COLUMNS("_bytes", AS_BYTES),
    FIGURE("verdict", row.verdict, "it never fails the gate", AS_CHOICE(memory_verdicts)),
    SAMPLE_COLUMNS("_bytes", memory_sample_type),
};

static const struct table_type memory_type =
    TABLE_TYPE(diff_figures, "diff_memory", memory_columns, "peak memory, before and after");

static const struct column reason_columns[] = {
    COLUMN_OF(diff_reason, code, "its name, which never changes", AS_WORD),
    COLUMN_OF(diff_reason, message, "what stands in the way", AS_TEXT),
    COLUMN_OF(diff_reason, remedy, "what to do about it", AS_TEXT),
};

static const struct table_type reason_type =
    TABLE_TYPE(diff_reason, "diff_reason", reason_columns, "why there is no verdict");

static struct cell level_of_run(const struct table *runs, size_t row) {
    return cell_of_word(level_names[((const struct compared_run *)table_row(runs, row))->level]);
}

static const struct column run_columns[] = {
    COLUMN_OF(compared_run, path, "as it was given", AS_TEXT),
    COLUMN_OF(compared_run, format, "of its first source", AS_TEXT),
    COMPUTED_COLUMN("level", level_of_run, "complete, partial or invalid", AS_WORD),
    COLUMN_OF(compared_run, step_count, "of steps or frames that were measured", AS_COUNT),
};

static const struct table_type run_type =
    TABLE_TYPE(compared_run, "diff_run", run_columns, "a run that was compared");

#define PART(key, ...) NAMED_COLUMN(key, diff, __VA_ARGS__)

static const struct column diff_columns[] = {
    COLUMN_OF(diff, verdict, "on all the rows together", AS_CHOICE(time_verdicts)),
    COLUMN_OF(diff, gate, "its decision, with --fail-over", AS_CHOICE(gates), OR_NULL),
    PART("fail_over_share", threshold, "the slowdown that the gate allows", AS_SHARE, OR_NULL),
    COLUMN_OF(diff, headline, "the change that the verdict rests on", AS_TEXT),
    COLUMN_OF(diff, explanation, "the spans behind it; may be empty", AS_TEXT),
    COLUMN_OF(diff, reasons, "why there is no verdict, if there is none", AS_ARRAY(reason_type)),
    PART("samples", has_enough_runs, "what the noise is known from", AS_CHOICE(sample_kinds)),
    COLUMN_OF(diff, confidence, "with which all intervals hold together", AS_SHARE, OR_NULL),
    COLUMN_OF(diff, method, "how the figures were found", AS_TEXT),
    COLUMN_OF(diff, group, "what the rows are of", AS_CHOICE(groups)),
    PART("before", shown.runs[BEFORE], "the runs before the change", AS_TABLE(run_type)),
    PART("after", shown.runs[AFTER], "the runs after it", AS_TABLE(run_type)),
    PART("totals", shown.totals, "the first is the whole", AS_TABLE(time_type)),
    PART("memory", shown.memory, "if every run records it", AS_POINTER(memory_type), OR_NULL),
    PART("rows", shown.rows, "those beyond noise first, then by change", AS_TABLE(time_type)),
    OMITTED_ROWS_COLUMN(diff, shown.rows),
};

const struct table_type diff_type = TABLE_TYPE(diff, "diff", diff_columns, "what changed");

const char *diff_row_verdict_name(const struct diff_row *row) {
    return (row->total == TOTAL_PEAK_MEMORY ? memory_verdicts : time_verdicts)[row->verdict];
}

static struct diff_figures figures_of(const struct diff *diff, const struct diff_row *row) {
    const enum diff_period period_of_scope[] = {
        [SCOPE_RUN] = PER_RUN,
        [SCOPE_STEP] = diff->steps == FRAME_STEPS ? PER_FRAME : PER_STEP,
        [SCOPE_OUTSIDE_STEPS] = PER_RUN_OUTSIDE_STEPS};
    struct diff_figures figures = {
        .row = *row,
        .cause = diff_cause_name(diff, row),
        .is_total = row->name_index == NO_INDEX,
        .period = period_of_scope[row->scope],
        .call_change = row->name_index == NO_INDEX ? NO_INDEX : row->call_change,
        .medians = {diff_round(row->medians[BEFORE]), diff_round(row->medians[AFTER])},
        .change = diff_round(row->medians[AFTER]) - diff_round(row->medians[BEFORE]),
        .low = diff_round(row->low),
        .high = diff_round(row->high),
        .change_share = diff_row_share(row, diff_row_change(row)),
    };
    for (size_t run = 0; run < diff->digests->runs.count; run++) {
        array_push(figures.samples[diff->digests->runs.items[run].version],
                   diff_round(row->samples[run]));
    }
    return figures;
}

// The table that it returns is all times, so memory is not in it.
struct table diff_tabulate(struct diff *diff, size_t limit) {
    struct diff_tables *shown = &diff->shown;
    ARRAY(struct diff_figures) times = {0};
    for (size_t index = 0; index < diff->totals.count; index++) {
        struct diff_figures total = figures_of(diff, &diff->totals.items[index]);
        if (total.row.total == TOTAL_PEAK_MEMORY) {
            shown->memory = memory_copy(&total, 1, sizeof total);
        } else {
            array_push(times, total);
        }
    }
    size_t total_count = times.count;
    for (size_t index = 0; index < diff->rows.count; index++) {
        if (diff_row_is_shown(diff, index, limit)) {
            array_push(times, figures_of(diff, &diff->rows.items[index]));
        }
    }
    const struct compared_run *runs = diff->digests->runs.items;
    const size_t *counts = diff->digests->run_counts;
    shown->runs[BEFORE] = table_create(&run_type, runs, counts[BEFORE]);
    shown->runs[AFTER] = table_create(&run_type, runs + counts[BEFORE], counts[AFTER]);
    shown->totals = table_create(&time_type, times.items, total_count);
    shown->rows = table_create(&time_type, times.items ? times.items + total_count : NULL,
                               times.count - total_count);
    shown->rows.omitted_rows = diff->rows.count - shown->rows.row_count;
    return table_of_array(time_type, times);
}
