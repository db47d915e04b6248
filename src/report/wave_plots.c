// The blocks "waves.N.plot.ENGINE": a shader engine's wave states, occupancy and counters over
// time. Each engine has its own, because it has its own clock.
#include "questions/waves/engines.h"
#include "report/wave_parts.h"

enum {
    MOST_BINS = 4096,
    NARROWEST_BIN_SHIFT = 4,
};

// What one engine has of each table. All three are sorted by engine.
struct engine_parts {
    uint32_t engine;
    const struct wave *waves;
    const struct wave_residency *stays;
    const struct wave_sample *samples;
    size_t wave_count, stay_count, sample_count;
    int64_t begin_cycle, end_cycle;
};

static void cover(struct engine_parts *parts, int64_t begin_cycle, int64_t end_cycle) {
    parts->begin_cycle = smaller(parts->begin_cycle, begin_cycle);
    parts->end_cycle = larger(parts->end_cycle, end_cycle);
}

static void add_wave(int64_t (*bins)[WAVE_STATE_COUNT], int shift, const struct engine_parts *parts,
                     const struct wave_segment *segments, const struct wave *wave) {
    int64_t cycle = wave->begin_cycle - parts->begin_cycle;
    int64_t limit = wave->end_cycle - parts->begin_cycle;
    for (uint32_t index = 0; index < wave->segments.count; index++) {
        for (int64_t end = smaller(cycle + segments[index].cycles, limit); cycle < end;) {
            int64_t next = smaller(((cycle >> shift) + 1) << shift, end);
            bins[cycle >> shift][segments[index].state] += next - cycle;
            cycle = next;
        }
    }
}

// Each bin holds the cycles that waves spent in each state.
static void write_states(const struct wave_tables *tables, const struct engine_parts *parts,
                         struct buffer *block) {
    int shift = NARROWEST_BIN_SHIFT;
    while ((parts->end_cycle - parts->begin_cycle) >> shift >= MOST_BINS) {
        shift++;
    }
    int64_t(*bins)[WAVE_STATE_COUNT] = memory_allocate(MOST_BINS, sizeof *bins);
    int64_t count = 0;
    for (size_t index = 0; index < parts->wave_count; index++) {
        const struct wave *wave = &parts->waves[index];
        add_wave(bins, shift, parts, WAVE_ITEMS(tables->segments, wave->segments), wave);
        if (wave->segments.count > 0) {
            count = larger(count, ((wave->end_cycle - parts->begin_cycle) >> shift) + 1);
        }
    }
    RECORDS_WRITE(block, "state.", "idle exec wait stall", bin, (size_t)count, bins[bin][WAVE_IDLE],
                  bins[bin][WAVE_EXEC], bins[bin][WAVE_WAIT], bins[bin][WAVE_STALL]);
    columns_write_integers(block, "bin.first", &parts->begin_cycle, 1);
    columns_write_integers(block, "bin.width", &(int64_t){(int64_t)1 << shift}, 1);
    memory_free(bins);
}

static void write_occupancy(const struct engine_parts *parts, struct buffer *block) {
    occupancy_steps steps = occupancy_steps_of(parts->stays, parts->stay_count);
    RECORDS_WRITE(block, "occupancy.", "cycle waves", step, steps.count, steps.items[step].cycle,
                  steps.items[step].waves);
    array_free(steps);
}

// Those of one compute unit: the traced one if it was sampled.
static void write_samples(const struct engine_parts *parts, struct buffer *block) {
    uint32_t unit = parts->sample_count > 0 ? parts->samples[0].unit : NO_INDEX;
    for (size_t index = 0; index < parts->sample_count && parts->wave_count > 0; index++) {
        unit = parts->samples[index].unit == parts->waves[0].unit ? parts->waves[0].unit : unit;
    }
    struct records records = {.prefix = "sample.", .fields = "counter cycle value"};
    for (size_t index = 0; index < parts->sample_count; index++) {
        const struct wave_sample *sample = &parts->samples[index];
        if (sample->unit == unit) {
            RECORDS_ADD(&records, sample->counter, sample->cycle, sample->value);
        }
    }
    records_finish(&records, block);
    columns_write_integers(block, "sampled.unit", &(int64_t){index_or_none(unit)}, 1);
}

// Takes what the lowest engine has from `rest`.
static struct engine_parts take_engine(struct engine_parts *rest) {
    struct engine_parts parts = {.waves = rest->waves,
                                 .stays = rest->stays,
                                 .samples = rest->samples,
                                 .begin_cycle = INT64_MAX};
    parts.engine =
        (uint32_t)smaller(rest->wave_count > 0 ? rest->waves->engine : NO_INDEX,
                          smaller(rest->stay_count > 0 ? rest->stays->engine : NO_INDEX,
                                  rest->sample_count > 0 ? rest->samples->engine : NO_INDEX));
    for (; rest->wave_count > 0 && rest->waves->engine == parts.engine; rest->wave_count--) {
        cover(&parts, rest->waves->begin_cycle, rest->waves->end_cycle);
        rest->waves++, parts.wave_count++;
    }
    for (; rest->stay_count > 0 && rest->stays->engine == parts.engine; rest->stay_count--) {
        cover(&parts, rest->stays->begin_cycle, rest->stays->end_cycle);
        rest->stays++, parts.stay_count++;
    }
    for (; rest->sample_count > 0 && rest->samples->engine == parts.engine; rest->sample_count--) {
        cover(&parts, rest->samples->cycle, rest->samples->cycle);
        rest->samples++, parts.sample_count++;
    }
    return parts;
}

void wave_plots_write(const struct dispatch_blocks *blocks, struct buffer *listing) {
    const struct wave_tables *tables = &blocks->payload->trace->waves;
    const struct wave_dispatch *dispatch = blocks->profile->dispatch;
    struct engine_parts rest = {
        .waves = blocks->waves,
        .stays = WAVE_ITEMS(tables->residencies, dispatch->residencies),
        .samples = WAVE_ITEMS(tables->samples, dispatch->samples),
        .wave_count = dispatch->waves.count,
        .stay_count = dispatch->residencies.count,
        .sample_count = dispatch->samples.count,
    };
    struct records engines = {"engine.", "id begin end"};
    while (rest.wave_count + rest.stay_count + rest.sample_count > 0) {
        struct engine_parts parts = take_engine(&rest);
        struct buffer block = {0};
        write_states(tables, &parts, &block);
        write_occupancy(&parts, &block);
        write_samples(&parts, &block);
        struct text name = text_printf("waves.%zu.plot.%u", blocks->index, parts.engine);
        block_write(&blocks->payload->blocks, name.bytes, &block);
        RECORDS_ADD(&engines, parts.engine, parts.begin_cycle, parts.end_cycle);
    }
    records_finish(&engines, listing);
}
