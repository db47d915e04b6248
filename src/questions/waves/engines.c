#include "questions/waves/engines.h"

#include "base/map.h"
#include "base/sort.h"

typedef ARRAY(struct wave_residency) residency_array;

occupancy_steps occupancy_steps_of(const struct wave_residency *stays, size_t count) {
    int64_t *ends = memory_allocate(count, sizeof *ends);
    for (size_t index = 0; index < count; index++) {
        ends[index] = stays[index].end_cycle;
    }
    sort_integers(ends, count);
    occupancy_steps steps = {0};
    for (size_t begun = 0, ended = 0; ended < count;) {
        int64_t cycle = smaller(begun < count ? stays[begun].begin_cycle : INT64_MAX, ends[ended]);
        while (begun < count && stays[begun].begin_cycle == cycle) {
            begun++;
        }
        while (ended < count && ends[ended] == cycle) {
            ended++;
        }
        array_push(steps, (struct occupancy_step){cycle, (int64_t)(begun - ended)});
    }
    memory_free(ends);
    return steps;
}

static struct engine_occupancy measure_engine(const residency_array *stays) {
    struct engine_occupancy row = {.engine = stays->items[0].engine,
                                   .waves = (int64_t)stays->count};
    struct map units = {0};
    int64_t resident_cycles = 0;
    ARRAY_EACH (const struct wave_residency, stay, *stays) {
        resident_cycles = add_saturating(resident_cycles, stay->end_cycle - stay->begin_cycle);
        map_at(&units, stay->unit, 0);
    }
    occupancy_steps steps = occupancy_steps_of(stays->items, stays->count);
    for (size_t index = 0; index < steps.count; index++) {
        row.peak_waves = larger(row.peak_waves, steps.items[index].waves);
    }
    row.units = (int64_t)units.count;
    row.begin_cycle = steps.items[0].cycle;
    row.end_cycle = array_last(steps).cycle;
    row.mean_waves = share_of(resident_cycles, row.end_cycle - row.begin_cycle);
    array_free(steps);
    return row;
}

static void add_occupancy(struct wave_engines *engines, const struct wave_profile *profile,
                          const struct dispatch_profile *dispatch) {
    const struct wave_filter *filter = &profile->filter;
    struct wave_run run = dispatch->dispatch->residencies;
    const struct wave_residency *all = WAVE_ITEMS(profile->trace->waves.residencies, run);
    residency_array stays = {0};
    for (uint32_t index = 0; index < run.count; index++) {
        struct wave_residency stay = all[index];
        stay.begin_cycle = larger(stay.begin_cycle, filter->since_cycle);
        if (filter->until_cycle != UNKNOWN) {
            stay.end_cycle = smaller(stay.end_cycle, filter->until_cycle);
        }
        if (stay.begin_cycle <= stay.end_cycle && wave_filter_allows(filter->engine, stay.engine) &&
            wave_filter_allows(filter->simd, stay.simd) &&
            wave_filter_allows(filter->slot, stay.slot)) {
            array_push(stays, stay);
        }
        if (stays.count > 0 && (index + 1 == run.count || all[index + 1].engine != stay.engine)) {
            struct engine_occupancy row = measure_engine(&stays);
            row.dispatch = dispatch->number;
            array_push(engines->occupancy, row);
            stays.count = 0;
        }
    }
}

static void add_counters(struct wave_engines *engines, const struct wave_profile *profile,
                         const struct dispatch_profile *dispatch) {
    const struct wave_tables *tables = &profile->trace->waves;
    const struct wave_filter *filter = &profile->filter;
    const struct wave_dispatch *capture = dispatch->dispatch;
    size_t first = engines->counters.count;
    for (uint32_t index = 0; index < capture->counters.count; index++) {
        string_id name = tables->counters.items[capture->counters.first + index];
        array_push(engines->counters,
                   (struct counter_total){.dispatch = dispatch->number,
                                          .name = trace_text(profile->trace, name),
                                          .total = UNKNOWN});
    }
    for (uint32_t index = 0; index < capture->samples.count; index++) {
        const struct wave_sample *sample = &tables->samples.items[capture->samples.first + index];
        if (wave_filter_allows(filter->engine, sample->engine) &&
            sample->cycle >= filter->since_cycle &&
            (filter->until_cycle == UNKNOWN || sample->cycle < filter->until_cycle)) {
            struct counter_total *counter = &engines->counters.items[first + sample->counter];
            counter->samples++;
            counter->total = add_known(counter->total, sample->value);
        }
    }
}

struct wave_engines wave_engines_compute(const struct wave_profile *profile) {
    struct wave_engines engines = {0};
    for (size_t index = 0; index < profile->dispatches.count; index++) {
        add_occupancy(&engines, profile, &profile->dispatches.items[index]);
        add_counters(&engines, profile, &profile->dispatches.items[index]);
    }
    return engines;
}
