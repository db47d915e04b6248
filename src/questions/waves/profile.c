#include "questions/waves/profile.h"

#include "base/map.h"
#include "base/search.h"
#include "base/sort.h"

struct cycle_range {
    int64_t since, until;
};

struct dispatch_tally {
    struct dispatch_profile *dispatch;
    struct map loops, pairs;
};

static const struct wave_totals no_totals = {
    .cost = {UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN},
    .state_cycles = {UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN},
    .begin_cycle = UNKNOWN,
    .end_cycle = UNKNOWN,
    .lifetime_cycles = UNKNOWN,
    .waves = UNKNOWN,
    .wait_records = UNKNOWN,
    .wait_pairs = UNKNOWN,
};

static struct cycle_range range_of(const struct wave_filter *filter) {
    return (struct cycle_range){larger(filter->since_cycle, 0),
                                filter->until_cycle == UNKNOWN ? INT64_MAX : filter->until_cycle};
}

static int64_t overlap(struct cycle_range range, int64_t begin, int64_t end) {
    return larger(smaller(end, range.until) - larger(begin, range.since), 0);
}

bool wave_filter_needs_waves(const struct wave_filter *filter) {
    return filter->engine != UNKNOWN || filter->simd != UNKNOWN || filter->slot != UNKNOWN ||
           filter->number != UNKNOWN || filter->since_cycle != UNKNOWN ||
           filter->until_cycle != UNKNOWN;
}

bool wave_filter_passes(const struct wave_filter *filter, const struct wave *wave) {
    struct cycle_range range = range_of(filter);
    return wave_filter_allows(filter->engine, wave->engine) &&
           wave_filter_allows(filter->simd, wave->simd) &&
           wave_filter_allows(filter->slot, wave->slot) &&
           wave_filter_allows(filter->number, wave->number) && wave->begin_cycle < range.until &&
           wave->end_cycle >= range.since;
}

void wave_cost_add_known(struct wave_cost *sum, struct wave_cost cost) {
    accumulate(&sum->hits, cost.hits);
    accumulate(&sum->latency_cycles, cost.latency_cycles);
    accumulate(&sum->stall_cycles, cost.stall_cycles);
    accumulate(&sum->idle_cycles, cost.idle_cycles);
}

int64_t wave_state_sum(const struct wave_totals *totals) {
    int64_t sum = UNKNOWN;
    for (enum wave_state state = 0; state < WAVE_STATE_COUNT; state++) {
        sum = state == WAVE_EMPTY ? sum : add_known(sum, totals->state_cycles[state]);
    }
    return sum;
}

static void add_totals(struct wave_totals *sum, const struct wave_totals *added) {
    accumulate(&sum->waves, added->waves);
    wave_cost_add_known(&sum->cost, added->cost);
    sum->unmatched += added->unmatched;
    sum->executed_lines += added->executed_lines;
    for (enum wave_state state = 0; state < WAVE_STATE_COUNT; state++) {
        accumulate(&sum->state_cycles[state], added->state_cycles[state]);
    }
    if (sum->begin_cycle == UNKNOWN ||
        (added->begin_cycle != UNKNOWN && added->begin_cycle < sum->begin_cycle)) {
        sum->begin_cycle = added->begin_cycle;
    }
    sum->end_cycle = larger(sum->end_cycle, added->end_cycle);
    accumulate(&sum->lifetime_cycles, added->lifetime_cycles);
    accumulate(&sum->wait_records, added->wait_records);
    accumulate(&sum->wait_pairs, added->wait_pairs);
}

static void count_jump(struct dispatch_tally *tally, uint32_t branch, uint32_t target) {
    struct dispatch_profile *dispatch = tally->dispatch;
    if (dispatch->lines[branch].type == INSTRUCTION_SALU) {
        return; // a call or a return
    }
    uint32_t *loop = map_at(&tally->loops, target, branch);
    if (*loop == NO_INDEX) {
        *loop = (uint32_t)dispatch->loops.count;
        array_push(dispatch->loops, (struct wave_loop){.head = target, .branch = branch});
    }
    dispatch->loops.items[*loop].taken++;
}

// Without a tally, only the totals are wanted.
static void walk_instructions(const struct wave_tables *tables, const struct wave *wave,
                              struct cycle_range range, struct wave_totals *totals,
                              struct dispatch_tally *tally) {
    const struct wave_instruction *run = WAVE_ITEMS(tables->instructions, wave->instructions);
    const uint8_t *types = WAVE_ITEMS(tables->types, wave->instructions);
    uint32_t count = wave->instructions.count;
    int64_t busy_until = wave->begin_cycle;
    struct wave_cost sum = {0};
    for (uint32_t index = 0; index < count; index++) {
        int64_t start = wave->origin_cycle + run[index].start;
        struct wave_cost cost = wave_cost_of(wave, &run[index], &busy_until);
        uint32_t line = run[index].line;
        if (start < range.since || start >= range.until) {
            continue;
        }
        wave_cost_add(&sum, cost);
        totals->unmatched += line == NO_INDEX;
        if (!tally) {
            continue;
        }
        wave_cost_add(&tally->dispatch->type_costs[types[index]], cost);
        if (line != NO_INDEX) {
            wave_cost_add(&tally->dispatch->line_costs[line], cost);
            if (types[index] == INSTRUCTION_JUMP && index + 1 < count &&
                run[index + 1].line <= line) {
                count_jump(tally, line, run[index + 1].line);
            }
        }
    }
    totals->cost = sum;
}

static struct wave_totals measure(const struct wave_tables *tables, const struct wave *wave,
                                  struct cycle_range range, struct dispatch_tally *tally) {
    struct wave_totals totals = {
        .waves = 1,
        .begin_cycle = wave->begin_cycle,
        .end_cycle = wave->end_cycle,
        .lifetime_cycles = overlap(range, wave->begin_cycle, wave->end_cycle),
        .wait_records = wave->wait_records,
        .wait_pairs = UNKNOWN,
    };
    walk_instructions(tables, wave, range, &totals, tally);
    const struct wave_segment *segments = WAVE_ITEMS(tables->segments, wave->segments);
    int64_t cycle = wave->begin_cycle;
    for (uint32_t index = 0; index < wave->segments.count; cycle += segments[index++].cycles) {
        totals.state_cycles[segments[index].state] +=
            overlap(range, cycle, cycle + segments[index].cycles);
    }
    if (wave->segments.count == 0) {
        memcpy(totals.state_cycles, no_totals.state_cycles, sizeof totals.state_cycles);
    }
    return totals;
}

struct wave_totals wave_measure(const struct trace *trace, const struct dispatch_profile *dispatch,
                                const struct wave *wave, const struct wave_filter *filter) {
    struct wave_totals totals = measure(&trace->waves, wave, range_of(filter), NULL);
    if (!wave_records_stalls(dispatch->dispatch)) {
        totals.cost.stall_cycles = UNKNOWN;
    }
    return totals;
}

static void collect_dependencies(const struct wave_tables *tables, const struct wave *wave,
                                 struct dispatch_tally *tally) {
    const struct wave_dependency *pairs = WAVE_ITEMS(tables->dependencies, wave->dependencies);
    for (uint32_t index = 0; index < wave->dependencies.count; index++) {
        uint32_t *known = map_at(&tally->pairs, pairs[index].wait_line, pairs[index].memory_line);
        if (*known == NO_INDEX) {
            *known = 0;
            array_push(tally->dispatch->dependencies, pairs[index]);
        }
    }
}

ORDER_BY(loop_precedes, wave_loop, RISING(head) RISING(branch))

ORDER_BY(dependency_precedes, wave_dependency, RISING(wait_line) RISING(memory_line))

static void forget_stalls(struct dispatch_profile *profile) {
    profile->totals.cost.stall_cycles = UNKNOWN;
    for (uint32_t line = 0; line < profile->dispatch->lines.count; line++) {
        profile->line_costs[line].stall_cycles = UNKNOWN;
    }
    for (enum instruction_type type = 0; type < INSTRUCTION_TYPE_COUNT; type++) {
        profile->type_costs[type].stall_cycles = UNKNOWN;
    }
}

static void tally_waves(const struct wave_profile *whole, struct dispatch_profile *profile) {
    const struct wave_tables *tables = &whole->trace->waves;
    const struct wave *waves = WAVE_ITEMS(tables->waves, profile->dispatch->waves);
    struct dispatch_tally tally = {.dispatch = profile};
    profile->totals.waves = 0;
    profile->totals.cost = (struct wave_cost){0};
    for (uint32_t index = 0; index < profile->dispatch->waves.count; index++) {
        if (wave_filter_passes(&whole->filter, &waves[index])) {
            struct wave_totals one =
                measure(tables, &waves[index], range_of(&whole->filter), &tally);
            add_totals(&profile->totals, &one);
            collect_dependencies(tables, &waves[index], &tally);
        }
    }
    array_sort(profile->loops, loop_precedes);
    array_sort(profile->dependencies, dependency_precedes);
    profile->totals.wait_pairs = (int64_t)profile->dependencies.count;
    if (!wave_records_stalls(profile->dispatch)) {
        forget_stalls(profile);
    }
}

static void take_listed_totals(struct dispatch_profile *profile) {
    for (enum instruction_type type = 0; type < INSTRUCTION_TYPE_COUNT; type++) {
        profile->type_costs[type] = UNKNOWN_WAVE_COST;
    }
    for (uint32_t index = 0; index < profile->dispatch->lines.count; index++) {
        const struct wave_line *line = &profile->lines[index];
        profile->line_costs[index] = line->listed;
        wave_cost_add_known(&profile->type_costs[line->type], line->listed);
        wave_cost_add_known(&profile->totals.cost, line->listed);
    }
    // Of a folder it is known that it has no waves. A table of totals does not say how many ran.
    profile->totals.waves = profile->dispatch->layout == WAVE_LAYOUT_STATS ? UNKNOWN : 0;
}

static struct dispatch_profile profile_dispatch(const struct wave_profile *whole,
                                                const struct wave_dispatch *dispatch) {
    struct dispatch_profile profile = {
        .dispatch = dispatch,
        .lines = WAVE_ITEMS(whole->trace->waves.lines, dispatch->lines),
        .is_from_listing = dispatch->waves.count == 0 && !wave_filter_needs_waves(&whole->filter),
        .totals = no_totals,
        .line_costs = memory_allocate(dispatch->lines.count, sizeof *profile.line_costs),
        .type_costs = memory_allocate(INSTRUCTION_TYPE_COUNT, sizeof *profile.type_costs),
    };
    if (profile.is_from_listing) {
        take_listed_totals(&profile);
    } else {
        tally_waves(whole, &profile);
    }
    for (uint32_t line = 0; line < dispatch->lines.count; line++) {
        profile.totals.executed_lines += profile.line_costs[line].hits > 0;
    }
    return profile;
}

static bool ids_are_distinct(const struct wave_tables *tables) {
    struct map seen = {0};
    for (size_t index = 0; index < tables->dispatches.count; index++) {
        if (tables->dispatches.items[index].id != UNKNOWN) {
            map_at(&seen, (uint64_t)tables->dispatches.items[index].id, 0);
        }
    }
    return seen.count == tables->dispatches.count;
}

struct wave_profile wave_profile_compute(const struct trace *trace, struct wave_filter filter) {
    struct wave_profile profile = {.trace = trace, .filter = filter, .totals = no_totals};
    bool has_ids = ids_are_distinct(&trace->waves);
    for (size_t index = 0; index < trace->waves.dispatches.count; index++) {
        const struct wave_dispatch *dispatch = &trace->waves.dispatches.items[index];
        int64_t number = has_ids ? dispatch->id : (int64_t)index + 1;
        if (filter.dispatch == UNKNOWN || filter.dispatch == number) {
            struct dispatch_profile one = profile_dispatch(&profile, dispatch);
            one.number = number;
            add_totals(&profile.totals, &one.totals);
            array_push(profile.dispatches, one);
        }
    }
    return profile;
}

struct wave_run dispatch_dependencies_of(const struct dispatch_profile *dispatch, uint32_t line) {
    const struct wave_dependency *pairs = dispatch->dependencies.items;
    size_t first, end;
    SEARCH_FIRST(first, 0, dispatch->dependencies.count, pairs[first].wait_line >= line);
    SEARCH_FIRST(end, first, dispatch->dependencies.count, pairs[end].wait_line > line);
    return (struct wave_run){(uint32_t)first, (uint32_t)(end - first)};
}
