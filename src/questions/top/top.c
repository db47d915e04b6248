#include "questions/top/top.h"

#include "base/parallel.h"
#include "base/sort.h"
#include "questions/common/walk.h"

struct group_sums {
    int64_t spans, count, unfinished, total_ns, outer_ns, max_ns;
    int64_t by_cache[CACHE_OUTCOME_COUNT], self_ns_by_role[ROLE_COUNT], blocked_ns;
    uint32_t longest_span;
    uint32_t open_span, open_depth; // the outermost that is being visited; depth 0 if none is
};

// Each worker has sums of its own. Sums of integers are the same in any order.
struct top_tally {
    _Alignas(128) const struct selection *selection; // aligned to keep workers off one cache line
    const struct grouping *grouping;
    struct group_sums *sums;       // `work_sums` or `async_sums`, for the current track
    struct group_sums *work_sums;  // by group
    struct group_sums *async_sums; // NULL unless async spans are set apart
    int64_t track_self_ns, self_ns[SIDE_COUNT];
    walk_stack stack;
};

static inline bool is_counted(const struct label *label) {
    return label->role == ROLE_ORDINARY || label->role == ROLE_REPEAT;
}

static inline void enter_span(void *context, uint32_t track, struct visit *visit) {
    struct top_tally *tally = context;
    const struct spans *spans = &tally->selection->trace->spans;
    if (!tally->selection->has_label[spans->label[visit->span]]) {
        visit->note = NO_INDEX;
        return;
    }
    visit->note = grouping_of_span(tally->grouping, track, visit->span);
    struct group_sums *sums = &tally->sums[visit->note];
    if (sums->spans++ == 0 || visit->duration_ns > sums->max_ns) {
        sums->max_ns = visit->duration_ns;
        sums->longest_span = visit->span;
    }
    sums->unfinished += spans->flags[visit->span] & SPAN_UNFINISHED;
    const struct label *label = trace_span_label(tally->selection->trace, visit->span);
    sums->count += is_counted(label);
    sums->by_cache[label->cache]++;
    if (label->role == ROLE_HASHING) {
        return;
    }
    if (label->role == ROLE_BLOCKED) {
        sums->blocked_ns = add_saturating(sums->blocked_ns, visit->duration_ns);
    }
    sums->total_ns = add_saturating(sums->total_ns, visit->duration_ns);
    if (sums->open_depth == 0 || sums->open_depth >= visit->depth) {
        sums->outer_ns = add_saturating(sums->outer_ns, visit->duration_ns);
    }
    if (sums->open_depth == 0) {
        sums->open_span = visit->span;
        sums->open_depth = visit->depth;
    }
}

static inline void leave_span(void *context, uint32_t track, struct visit *visit) {
    (void)track;
    struct top_tally *tally = context;
    if (visit->work_depth == visit->depth) {
        tally->track_self_ns = add_saturating(tally->track_self_ns, visit->self_ns);
    }
    if (visit->note != NO_INDEX) {
        struct group_sums *sums = &tally->sums[visit->note];
        int64_t *self_ns =
            &sums->self_ns_by_role[trace_span_label(tally->selection->trace, visit->span)->role];
        *self_ns = add_saturating(*self_ns, visit->self_ns);
        sums->open_depth = sums->open_span == visit->span ? 0 : sums->open_depth;
    }
}

static void tally_track(void *tallies, size_t track, unsigned worker) {
    struct top_tally *tally = (struct top_tally *)tallies + worker;
    bool is_apart =
        tally->async_sums && track_is_host_async(tally->selection->trace, (uint32_t)track);
    tally->sums = is_apart ? tally->async_sums : tally->work_sums;
    tally->track_self_ns = 0;
    walk_track(tally->selection, (uint32_t)track, &tally->stack, enter_span, leave_span, tally);
    enum side side = trace_track_process(tally->selection->trace, (uint32_t)track)->side;
    tally->self_ns[side] =
        add_saturating(tally->self_ns[side], is_apart ? 0 : tally->track_self_ns);
}

static void add_sums(struct top_row *row, const struct group_sums *sums) {
    bool is_longest =
        row->longest_span == NO_INDEX || sums->max_ns > row->spread.max_ns ||
        (sums->max_ns == row->spread.max_ns && sums->longest_span < row->longest_span);
    if (sums->spans > 0 && is_longest) {
        row->spread.max_ns = sums->max_ns;
        row->longest_span = sums->longest_span;
    }
    row->count += sums->count;
    row->unfinished += sums->unfinished;
    row->total_ns = add_saturating(row->total_ns, sums->total_ns);
    row->outer_ns = add_saturating(row->outer_ns, sums->outer_ns);
    for (enum span_role role = 0; role < ROLE_COUNT; role++) {
        row->self_ns = add_saturating(row->self_ns, sums->self_ns_by_role[role]);
    }
    row->hits = add_saturating(row->hits, sums->by_cache[CACHE_HIT]);
    row->misses += sums->by_cache[CACHE_MISS];
    row->blocked_ns = add_saturating(row->blocked_ns, sums->blocked_ns);
    row->load_ns = add_saturating(row->load_ns, sums->self_ns_by_role[ROLE_CACHE_LOAD]);
    row->hashing_ns = add_saturating(row->hashing_ns, sums->self_ns_by_role[ROLE_HASHING]);
}

// Adds the cache hits to their groups. Some files give only totals, with no time or thread, so the
// hits of a part of such a trace are unknown. Returns false then.
static bool tally_hits(const struct top_tally *tally) {
    const struct selection *selection = tally->selection;
    const struct trace *trace = selection->trace;
    const struct filter *filter = &selection->filter;
    bool is_whole = filter->since_ns == UNKNOWN && filter->until_ns == UNKNOWN && !filter->thread;
    bool are_known = true;
    for (size_t index = 0; index < trace->hits.count; index++) {
        const struct cache_hits *hits = &trace->hits.items[index];
        uint32_t group = grouping_of_hits(tally->grouping, index);
        bool is_total = hits->track == NO_INDEX;
        are_known &= !is_total || (is_whole && group != NO_INDEX);
        if (are_known && selection->has_label[hits->label] &&
            (is_total ||
             (selection->has_track[hits->track] &&
              selection_has_time(selection, trace_track_process(trace, hits->track)->source,
                                 hits->time_ns)))) {
            int64_t *sum = &tally->work_sums[group].by_cache[CACHE_HIT];
            *sum = add_saturating(*sum, hits->count);
        }
    }
    return are_known;
}

// A compiler that records its cache would have recorded waits, loads and hashing too.
static void find_what_is_recorded(struct top *top, const struct trace *trace) {
    ARRAY_EACH (const struct label, label, trace->labels) {
        top->has_caches |= label->cache != CACHE_UNRECORDED;
        top->has_roles |= !is_counted(label);
    }
    for (size_t index = 0; index < trace->sources.count; index++) {
        top->has_roles |= top->has_caches && trace->sources.items[index].is_build_unit;
    }
}

static void gather_rows(struct top *top, const struct top_tally *tallies, unsigned jobs) {
    bool are_hits_known = tally_hits(&tallies[0]);
    for (unsigned worker = 0; worker < jobs; worker++) {
        for (enum side side = 0; side < SIDE_COUNT; side++) {
            top->self_ns[side] = add_saturating(top->self_ns[side], tallies[worker].self_ns[side]);
        }
    }
    for (uint32_t index = 0; index < top->grouping.groups.count; index++) {
        const struct group *group = &top->grouping.groups.items[index];
        struct top_row row = {
            .name = group->name, .side = group->side, .group = index, .longest_span = NO_INDEX};
        for (unsigned worker = 0; worker < jobs; worker++) {
            add_sums(&row, &tallies[worker].work_sums[index]);
        }
        row.is_work = group->is_work && (row.longest_span != NO_INDEX || row.hits > 0);
        row.share = row.is_work ? share_of(row.outer_ns, top->self_ns[row.side]) : NAN;
        row.self_share = row.is_work ? share_of(row.self_ns, top->self_ns[row.side]) : NAN;
        for (unsigned worker = 0; worker < jobs && tallies[worker].async_sums; worker++) {
            add_sums(&row, &tallies[worker].async_sums[index]);
        }
        row.hits = top->has_caches && are_hits_known ? row.hits : UNKNOWN;
        row.misses = top->has_caches ? row.misses : UNKNOWN;
        if (!top->has_roles) {
            row.blocked_ns = row.load_ns = row.hashing_ns = UNKNOWN;
        }
        if (row.longest_span != NO_INDEX || row.hits > 0) {
            array_push(top->rows, row);
        }
    }
}

static void sum_spans(struct top *top, const struct selection *selection, unsigned jobs) {
    // Each worker needs sums for every group, so with many groups there are fewer workers.
    size_t group_count = top->grouping.groups.count;
    jobs = (unsigned)smaller(jobs,
                             (int64_t)(selection->trace->spans.count / (group_count + 1) / 4) + 1);
    bool has_async = walk_sets_async_apart(selection);
    struct top_tally tallies[PARALLEL_MAX_JOBS];
    for (unsigned worker = 0; worker < jobs; worker++) {
        tallies[worker] = (struct top_tally){
            .selection = selection,
            .grouping = &top->grouping,
            .work_sums = memory_allocate(group_count, sizeof(struct group_sums)),
            .async_sums =
                has_async ? memory_allocate(group_count, sizeof(struct group_sums)) : NULL,
        };
    }
    parallel_for(jobs, selection->trace->tracks.count, tally_track, tallies);
    gather_rows(top, tallies, jobs);
    for (unsigned worker = 0; worker < jobs; worker++) {
        memory_free(tallies[worker].work_sums);
        memory_free(tallies[worker].async_sums);
    }
}

// `next` has, by group, where its next duration goes, or NULL if it has no row.
static void collect_durations(const struct top *top, const struct selection *selection,
                              int64_t **next) {
    const struct trace *trace = selection->trace;
    for (uint32_t track = 0; track < trace->tracks.count; track++) {
        const struct track *range = &trace->tracks.items[track];
        uint32_t end = range->first_span + (selection->has_track[track] ? range->span_count : 0);
        for (uint32_t span = range->first_span; span < end; span++) {
            int64_t **place = &next[grouping_of_span(&top->grouping, track, span)];
            struct interval part;
            if (*place && selection->has_label[trace->spans.label[span]] &&
                (!top->has_roles || is_counted(trace_span_label(trace, span))) &&
                selection_clip(selection, track, span, &part)) {
                *(*place)++ = part.end_ns - part.start_ns;
            }
        }
    }
}

static void measure_row(void *context, size_t index, unsigned worker) {
    (void)worker;
    struct top *top = context;
    struct top_row *row = &top->rows.items[index];
    int64_t *durations_ns = top->durations_ns + (row->durations_ns - top->durations_ns);
    row->spread = spread_measure(durations_ns, (size_t)row->count);
}

size_t top_count_spans(const struct top *top) {
    size_t count = 0;
    ARRAY_EACH (const struct top_row, row, top->rows) {
        count += (size_t)row->count;
    }
    return count;
}

static void measure_spreads(struct top *top, const struct selection *selection, unsigned jobs) {
    int64_t *place = top->durations_ns =
        memory_allocate(top_count_spans(top), sizeof *top->durations_ns);
    int64_t **next = memory_allocate(top->grouping.groups.count, sizeof *next);
    ARRAY_EACH (struct top_row, row, top->rows) {
        row->durations_ns = next[row->group] = place;
        place += row->count;
    }
    collect_durations(top, selection, next);
    memory_free(next);
    parallel_for(jobs, top->rows.count, measure_row, top);
}

// A repeat has no time of its own, so by self time it comes last.
static int64_t figure_of(const struct top *top, const struct top_row *row, enum top_order order) {
    bool is_repeat = !row->is_work &&
                     trace_span_label(top->grouping.trace, row->longest_span)->role == ROLE_REPEAT;
    const struct spread *spread = &row->spread;
    const int64_t figures[] = {
        [TOP_BY_SELF] = is_repeat ? INT64_MIN + row->self_ns : row->self_ns,
        [TOP_BY_TOTAL] = row->total_ns,
        [TOP_BY_OUTER] = row->outer_ns,
        [TOP_BY_COUNT] = row->count,
        [TOP_BY_MEAN] = spread->mean_ns,
        [TOP_BY_MIN] = spread->min_ns,
        [TOP_BY_P50] = spread->p50_ns,
        [TOP_BY_P90] = spread->p90_ns,
        [TOP_BY_P99] = spread->p99_ns,
        [TOP_BY_MAX] = spread->max_ns,
        [TOP_BY_HITS] = row->hits,
        [TOP_BY_NAME] = 0,
    };
    return figures[order];
}

struct ranked_top_row {
    int64_t figure;
    const struct top_row *row;
};

ORDER_BY(ranks_higher, ranked_top_row, FALLING(figure) ALPHABETICAL(row->name) RISING(row->side))

static void keep_highest(struct top *top, enum top_order order, size_t limit) {
    size_t count = top->rows.count;
    struct ranked_top_row *ranked = memory_allocate(count, sizeof *ranked);
    for (size_t index = 0; index < count; index++) {
        const struct top_row *row = &top->rows.items[index];
        ranked[index] = (struct ranked_top_row){.figure = figure_of(top, row, order), .row = row};
    }
    sort_stable(ranked, count, sizeof *ranked, ranks_higher);
    top_rows kept = {0};
    array_reserve(kept, count < limit ? count : limit);
    for (size_t index = 0; index < count && index < limit; index++) {
        array_push(kept, *ranked[index].row);
    }
    memory_free(ranked);
    array_free(top->rows);
    top->rows = kept;
    top->omitted_rows = count - kept.count;
}

// The walk finds the longest span, but with roles that may be one which the spread leaves out.
static bool needs_spreads(const struct top *top, enum top_order order) {
    return order == TOP_BY_MEAN || order == TOP_BY_MIN || order == TOP_BY_P50 ||
           order == TOP_BY_P90 || order == TOP_BY_P99 || (order == TOP_BY_MAX && top->has_roles);
}

struct top top_compute(const struct selection *selection, struct top_options options) {
    struct top top = {.grouping = grouping_create(selection->trace, options.key)};
    find_what_is_recorded(&top, selection->trace);
    sum_spans(&top, selection, options.jobs);
    // Percentiles cost a sort, so where the order allows it only the rows kept get them.
    if (needs_spreads(&top, options.order)) {
        measure_spreads(&top, selection, options.jobs);
        keep_highest(&top, options.order, options.limit);
    } else {
        keep_highest(&top, options.order, options.limit);
        measure_spreads(&top, selection, options.jobs);
    }
    return top;
}

void top_take_side(const struct top *top, enum side side, size_t limit, top_rows *rows) {
    for (size_t index = 0; index < top->rows.count && limit > 0; index++) {
        if (top->rows.items[index].side == side) {
            array_push(*rows, top->rows.items[index]);
            limit--;
        }
    }
}

bool top_row_is_lower_bound(const void *row) {
    return ((const struct top_row *)row)->unfinished > 0;
}
