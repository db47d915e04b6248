// From the digests to rows of samples.
#include "questions/diff/parts.h"
#include "questions/diff/statistics.h"

// Calls that differ by less than this share are alike.
#define LEAST_CALL_CHANGE 0.01

typedef ARRAY(double) double_array;

struct collector {
    struct diff *diff;
    double_array amounts, calls;
};

// Runs of different units are never compared.
static enum unit duration_unit(const struct diff *diff) {
    return diff->digests->runs[BEFORE].items[0].counts_instructions ? UNIT_INSTRUCTIONS : UNIT_DURATION;
}

static double amount_in_scope(const struct compared_run *run, enum diff_scope scope,
                              const int64_t amounts[SLOT_COUNT]) {
    double inside = (double)amounts[INSIDE_STEPS];
    return scope == SCOPE_STEP ? inside / fmax((double)run->steps_of_all_sources, 1)
                               : (double)amounts[OUTSIDE_STEPS] + (scope == SCOPE_RUN ? inside : 0);
}

static void add_sample(struct collector *collector, const struct compared_run *run,
                       const struct diff_row *row) {
    struct name_tally tally = {0};
    if (row->name_index == NO_INDEX) {
        const struct run_total *total = &run->totals[row->total];
        tally.total_ns[INSIDE_STEPS] = row->scope == SCOPE_STEP ? total->of_steps : total->of_run;
    } else if (row->name_index < run->names.count) {
        tally = run->names.items[row->name_index];
    }
    array_push(collector->amounts, amount_in_scope(run, row->scope, tally.total_ns));
    array_push(collector->calls, amount_in_scope(run, row->scope, tally.count));
}

static size_t count_above(const double *values, size_t count, double level) {
    size_t above = 0;
    for (size_t index = 0; index < count; index++) {
        above += values[index] > level;
    }
    return above;
}

// Counts that merely wander from run to run are alike: nine samples in ten must fall on their own
// side of the midpoint between the medians.
static enum diff_calls compare_calls(const struct diff_row *row, const double *calls) {
    size_t before = row->sample_counts[BEFORE];
    size_t after = row->sample_counts[AFTER];
    if (count_above(calls, before, 0) + count_above(row->samples, before, 0) == 0) {
        return CALLS_NEW;
    }
    if (count_above(calls + before, after, 0) + count_above(row->samples + before, after, 0) == 0) {
        return CALLS_GONE;
    }
    double change = row->calls[AFTER] - row->calls[BEFORE];
    double middle = row->calls[BEFORE] + change / 2;
    size_t rising =
        before - count_above(calls, before, middle) + count_above(calls + before, after, middle);
    size_t agreeing = change > 0 ? rising : before + after - rising;
    if (fabs(change) <= LEAST_CALL_CHANGE * row->calls[BEFORE] ||
        10 * agreeing < 9 * (before + after)) {
        return CALLS_ALIKE;
    }
    return change > 0 ? CALLS_MORE : CALLS_FEWER;
}

// Leaves the row out if it is nothing in every run, unless it is the whole.
static void add_row(struct collector *collector, diff_rows *rows, struct diff_row row) {
    struct diff *diff = collector->diff;
    collector->amounts.count = collector->calls.count = 0;
    for (enum phase phase = 0; phase < PHASE_COUNT; phase++) {
        size_t first = collector->amounts.count;
        for (size_t index = 0; index < diff->digests->runs[phase].count; index++) {
            add_sample(collector, &diff->digests->runs[phase].items[index], &row);
        }
        size_t count = row.sample_counts[phase] = collector->amounts.count - first;
        row.medians[phase] = median_of(collector->amounts.items + first, count);
        row.calls[phase] = row.name_index == NO_INDEX
                               ? (double)NAN
                               : median_of(collector->calls.items + first, count);
    }
    size_t count = collector->amounts.count;
    if (diff->totals.count > 0 && count_above(collector->amounts.items, count, 0) == 0 &&
        count_above(collector->calls.items, count, 0) == 0) {
        return;
    }
    row.samples = arena_allocate(&diff->arena, count * sizeof(double));
    for (size_t index = 0; index < count; index++) {
        row.samples[index] = collector->amounts.items[index];
    }
    row.low = row.high = row.cause_share = (double)NAN;
    row.cause = NO_INDEX;
    if (row.name_index != NO_INDEX) {
        row.call_change = compare_calls(&row, collector->calls.items);
    }
    array_push(*rows, row);
}

static const char *name_of_total(const struct diff *diff, enum total total) {
    static const char *const names[TOTAL_COUNT] = {
        "step time", "step time p95", "step to step",          "wall time",
        "GPU busy",  "kernel time",   "exposed communication", "peak memory"};
    if (total <= TOTAL_SLOW_STEP && diff->step_noun && strcmp(diff->step_noun, "frame") == 0) {
        return total == TOTAL_STEP ? "frame work" : "frame work p95";
    }
    return names[total];
}

// A total that any run lacks is unknown, and has no row.
static void add_total(struct collector *collector, enum total total) {
    struct diff *diff = collector->diff;
    bool is_per_step = diff->step_noun != NULL;
    bool is_per_run = true;
    for (enum phase phase = 0; phase < PHASE_COUNT; phase++) {
        for (size_t index = 0; index < diff->digests->runs[phase].count; index++) {
            const struct run_total *figure = &diff->digests->runs[phase].items[index].totals[total];
            is_per_step &= figure->of_steps != UNKNOWN;
            is_per_run &= figure->of_run != UNKNOWN;
        }
    }
    if (is_per_step || is_per_run) {
        bool is_device = total >= TOTAL_GPU_BUSY && total <= TOTAL_EXPOSED_COMM;
        add_row(collector, &diff->totals,
                (struct diff_row){text_of(name_of_total(diff, total)), NO_INDEX, total,
                                  is_device ? SIDE_DEVICE : SIDE_HOST,
                                  is_per_step ? SCOPE_STEP : SCOPE_RUN,
                                  total == TOTAL_PEAK_MEMORY ? UNIT_BYTES : duration_unit(diff)});
    }
}

// What is per run is weighed against the wall time, and the rest against the whole.
static void weigh_rows(const struct diff *diff, diff_rows *rows) {
    const struct diff_row *whole = diff->totals.items;
    const struct diff_row *wall = whole;
    for (size_t index = 0; index < diff->totals.count; index++) {
        wall = whole[index].total == TOTAL_WALL ? &whole[index] : wall;
    }
    for (size_t index = 0; index < rows->count; index++) {
        struct diff_row *row = &rows->items[index];
        bool is_per_step = row->scope == SCOPE_STEP || row->total == TOTAL_SLOW_STEP;
        row->weight = row->total == TOTAL_PEAK_MEMORY
                          ? (double)NAN
                          : fmax(row->medians[BEFORE], row->medians[AFTER]) /
                                fmax((is_per_step ? whole : wall)->medians[BEFORE], 1);
    }
}

void diff_collect_rows(struct diff *diff, const struct selection *selection) {
    struct collector collector = {diff};
    for (enum total total = 0; total < TOTAL_COUNT; total++) {
        // Pauses between steps show in the wall time, unless the numbers of steps differ.
        if (total != TOTAL_STEP_PERIOD || !diff->has_equal_steps) {
            add_total(&collector, total);
        }
    }
    for (uint32_t index = 0; index < diff->digests->names.count; index++) {
        struct stable_name name = diff->digests->names.items[index];
        struct diff_row row = {name.text,
                               index,
                               TOTAL_COUNT,
                               name.side,
                               diff->step_noun ? SCOPE_STEP : SCOPE_RUN,
                               duration_unit(diff)};
        if (selection_matches(selection, name.text)) {
            add_row(&collector, &diff->rows, row);
            if (diff->step_noun) {
                row.scope = SCOPE_OUTSIDE_STEPS;
                add_row(&collector, &diff->rows, row);
            }
        }
    }
    weigh_rows(diff, &diff->totals);
    weigh_rows(diff, &diff->rows);
    array_free(collector.amounts);
    array_free(collector.calls);
}
