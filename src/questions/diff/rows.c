// From the digests to rows of samples.
#include "questions/diff/parts.h"
#include "questions/diff/statistics.h"

// Calls that differ by less than this share are alike.
#define LEAST_CALL_CHANGE 0.01

struct row_collector {
    struct diff *diff;
    enum unit unit;          // of durations; runs in different units are never compared
    double *amounts, *calls; // of one row, in each run
    struct arena samples;
};

// Of each side, from a value for each run.
static void find_medians(const struct diff *diff, const double *values,
                         double medians[VERSION_COUNT]) {
    const size_t *counts = diff->digests->run_counts;
    medians[BEFORE] = median_of(values, counts[BEFORE]);
    medians[AFTER] = median_of(values + counts[BEFORE], counts[AFTER]);
}

static double amount_in_scope(const struct compared_run *run, enum diff_scope scope,
                              const span_tallies *tallies, size_t index) {
    struct span_tally tally =
        index < tallies->count ? tallies->items[index] : (struct span_tally){0};
    double inside = (double)tally.in[INSIDE_STEPS];
    return scope == SCOPE_STEP
               ? inside / fmax((double)run->steps_of_all_sources, 1)
               : (double)tally.in[OUTSIDE_STEPS] + (scope == SCOPE_RUN ? inside : 0);
}

static double total_in_scope(const struct compared_run *run, enum diff_scope scope,
                             enum total total) {
    return scope == SCOPE_STEP
               ? (double)run->totals[total].of_steps / fmax((double)run->steps_of_all_sources, 1)
               : (double)run->totals[total].of_run;
}

static void measure_paths(struct diff *diff, double *amounts) {
    const struct digests *digests = diff->digests;
    diff->path_ns = memory_allocate(digests->paths.count, sizeof *diff->path_ns);
    for (size_t path = 0; path < digests->paths.count; path++) {
        for (size_t index = 0; index < digests->runs.count; index++) {
            const struct compared_run *run = &digests->runs.items[index];
            amounts[index] = amount_in_scope(run, diff->steps == NO_STEPS ? SCOPE_RUN : SCOPE_STEP,
                                             &run->path_ns, path);
        }
        find_medians(diff, amounts, diff->path_ns[path]);
    }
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
static enum diff_calls compare_calls(const struct diff *diff, const struct diff_row *row,
                                     const double *calls) {
    size_t before = diff->digests->run_counts[BEFORE], after = diff->digests->run_counts[AFTER];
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
static void add_row(struct row_collector *collector, diff_rows *rows, struct diff_row row) {
    struct diff *diff = collector->diff;
    size_t count = diff->digests->runs.count;
    for (size_t index = 0; index < count; index++) {
        const struct compared_run *run = &diff->digests->runs.items[index];
        collector->amounts[index] =
            row.name_index == NO_INDEX
                ? total_in_scope(run, row.scope, row.total)
                : amount_in_scope(run, row.scope, &run->name_ns, row.name_index);
        collector->calls[index] =
            amount_in_scope(run, row.scope, &run->name_counts, row.name_index);
    }
    if (diff->totals.count > 0 && count_above(collector->amounts, count, 0) == 0 &&
        count_above(collector->calls, count, 0) == 0) {
        return;
    }
    row.samples = arena_allocate(&collector->samples, count * sizeof *row.samples);
    memcpy(row.samples, collector->amounts, count * sizeof *row.samples);
    find_medians(diff, row.samples, row.medians);
    row.low = row.high = row.cause_share = row.calls[BEFORE] = row.calls[AFTER] = (double)NAN;
    row.cause = NO_INDEX;
    if (row.name_index != NO_INDEX) {
        find_medians(diff, collector->calls, row.calls);
        row.call_change = compare_calls(diff, &row, collector->calls);
    }
    array_push(*rows, row);
}

static const struct {
    const char *name, *name_for_frames;
    enum side side;
} total_types[TOTAL_COUNT] = {
    [TOTAL_STEP] = {"step time", "frame work", SIDE_HOST},
    [TOTAL_SLOW_STEP] = {"step time p95", "frame work p95", SIDE_HOST},
    [TOTAL_STEP_PERIOD] = {"step to step", NULL, SIDE_HOST},
    [TOTAL_WALL] = {"wall time", NULL, SIDE_HOST},
    [TOTAL_GPU_BUSY] = {"GPU busy", NULL, SIDE_DEVICE},
    [TOTAL_KERNELS] = {"kernel time", NULL, SIDE_DEVICE},
    [TOTAL_EXPOSED_COMM] = {"exposed communication", NULL, SIDE_DEVICE},
    [TOTAL_PEAK_MEMORY] = {"peak memory", NULL, SIDE_HOST},
};

// A total that any run lacks is unknown, and has no row.
static void add_total(struct row_collector *collector, enum total total) {
    struct diff *diff = collector->diff;
    bool is_per_step = diff->steps != NO_STEPS;
    bool is_per_run = true;
    for (size_t index = 0; index < diff->digests->runs.count; index++) {
        const struct run_total *figure = &diff->digests->runs.items[index].totals[total];
        is_per_step &= figure->of_steps != UNKNOWN;
        is_per_run &= figure->of_run != UNKNOWN;
    }
    const char *name = diff->steps == FRAME_STEPS ? total_types[total].name_for_frames : NULL;
    if (is_per_step || is_per_run) {
        add_row(
            collector, &diff->totals,
            (struct diff_row){.name = text_of(name ? name : total_types[total].name),
                              .name_index = NO_INDEX,
                              .total = total,
                              .side = total_types[total].side,
                              .scope = is_per_step ? SCOPE_STEP : SCOPE_RUN,
                              .unit = total == TOTAL_PEAK_MEMORY ? UNIT_BYTES : collector->unit});
    }
}

// What is per run is weighed against the wall time, and the rest against the whole.
static void weigh_rows(const struct diff *diff, diff_rows *rows) {
    const struct diff_row *whole = diff->totals.items;
    const struct diff_row *wall = whole;
    for (size_t index = 0; index < diff->totals.count; index++) {
        wall = whole[index].total == TOTAL_WALL ? &whole[index] : wall;
    }
    ARRAY_EACH (struct diff_row, row, *rows) {
        bool is_per_step = row->scope == SCOPE_STEP || row->total == TOTAL_SLOW_STEP;
        row->weight = row->total == TOTAL_PEAK_MEMORY
                          ? (double)NAN
                          : fmax(row->medians[BEFORE], row->medians[AFTER]) /
                                fmax((is_per_step ? whole : wall)->medians[BEFORE], 1);
    }
}

void diff_collect_rows(struct diff *diff, const struct selection *selection) {
    const struct digests *digests = diff->digests;
    struct row_collector collector = {
        .diff = diff,
        .unit = digests->runs.items[0].counts_instructions ? UNIT_INSTRUCTIONS : UNIT_DURATION,
        .amounts = memory_allocate(digests->runs.count, sizeof(double)),
        .calls = memory_allocate(digests->runs.count, sizeof(double))};
    for (enum total total = 0; total < TOTAL_COUNT; total++) {
        // Pauses between steps show in the wall time, unless the numbers of steps differ.
        if (total != TOTAL_STEP_PERIOD || !diff->has_equal_steps) {
            add_total(&collector, total);
        }
    }
    for (uint32_t index = 0; index < digests->names.count; index++) {
        struct stable_name name = digests->names.items[index];
        struct diff_row row = {.name = name.text,
                               .shapes = name.shapes,
                               .name_index = index,
                               .total = TOTAL_COUNT,
                               .side = name.side,
                               .scope = diff->steps == NO_STEPS ? SCOPE_RUN : SCOPE_STEP,
                               .unit = collector.unit};
        if (selection_matches(selection, name.text)) {
            add_row(&collector, &diff->rows, row);
            if (diff->steps != NO_STEPS) {
                row.scope = SCOPE_OUTSIDE_STEPS;
                add_row(&collector, &diff->rows, row);
            }
        }
    }
    weigh_rows(diff, &diff->totals);
    weigh_rows(diff, &diff->rows);
    measure_paths(diff, collector.amounts);
}
