// The counters, and the series "samples" that holds their values. A counter with many has them
// again at lower levels of detail, as a long row has its events.
#include "report/payload.h"

#define SHORT_COUNTER 4096 // samples: so few are drawn as they are
#define REDUCTION 8        // a level is kept when it is this much shorter than the one before

struct samples {
    const struct payload *payload;
    index_array chosen; // of the trace's
    struct records runs, levels;
};

static void write_tile(const void *context, size_t first, size_t end, struct buffer *tile) {
    const struct samples *samples = context;
    const struct payload *payload = samples->payload;
    struct records times = {.fields = "start"};
    double *values = memory_allocate(end - first, sizeof *values);
    for (size_t index = first; index < end; index++) {
        const struct sample *sample = &payload->trace->samples.items[samples->chosen.items[index]];
        RECORDS_ADD(&times, sample->time_ns - payload->zero_ns);
        values[index - first] = sample->value;
    }
    records_finish(&times, tile);
    columns_write_doubles(tile, "value", values, end - first);
}

static void write_counters(struct payload *payload) {
    const struct trace *trace = payload->trace;
    struct records records = {.prefix = "counter.", .fields = "process name unit"};
    double *lowest = memory_allocate(trace->counters.count, sizeof *lowest);
    double *highest = memory_allocate(trace->counters.count, sizeof *highest);
    for (size_t index = 0; index < trace->counters.count; index++) {
        const struct counter *counter = &trace->counters.items[index];
        RECORDS_ADD(&records, counter->process, payload_string(payload, counter->name),
                    counter->unit);
        const struct sample *samples = &trace->samples.items[counter->first_sample];
        lowest[index] = highest[index] = samples[0].value;
        for (uint32_t offset = 1; offset < counter->sample_count; offset++) {
            double value = samples[offset].value;
            lowest[index] = value < lowest[index] ? value : lowest[index];
            highest[index] = value > highest[index] ? value : highest[index];
        }
    }
    records_finish(&records, &payload->index);
    columns_write_doubles(&payload->index, "counter.lowest", lowest, trace->counters.count);
    columns_write_doubles(&payload->index, "counter.highest", highest, trace->counters.count);
}

static void thin(const struct trace *trace, index_array *level, struct detail detail) {
    index_array kept = {0};
    samples_thin(trace, level->items, level->count, detail, &kept);
    array_free(*level);
    *level = kept;
}

// Returns where they begin in the series.
static int64_t choose(struct samples *samples, const index_array *level) {
    array_append(samples->chosen, level->items, level->count);
    return (int64_t)(samples->chosen.count - level->count);
}

static void add_counter(struct payload *payload, struct samples *samples, uint32_t index) {
    const struct counter *counter = &payload->trace->counters.items[index];
    index_array level = {0};
    for (uint32_t offset = 0; offset < counter->sample_count; offset++) {
        array_push(level, counter->first_sample + offset);
    }
    if (payload->detail.shift != FULL_DETAIL) {
        thin(payload->trace, &level, payload->detail);
        payload->omitted_samples += (int64_t)(counter->sample_count - level.count);
    }
    RECORDS_ADD(&samples->runs, choose(samples, &level), (int64_t)level.count);
    size_t kept_count = level.count;
    for (int shift = 0; shift <= COARSEST_SHIFT && kept_count > SHORT_COUNTER; shift += 2) {
        thin(payload->trace, &level, (struct detail){shift, NO_TIME});
        if (level.count * REDUCTION <= kept_count) {
            kept_count = level.count;
            RECORDS_ADD(&samples->levels, index, shift, choose(samples, &level),
                        (int64_t)kept_count);
        }
    }
    array_free(level);
}

void payload_write_samples(struct payload *payload) {
    const struct trace *trace = payload->trace;
    write_counters(payload);
    struct samples *samples = memory_allocate(1, sizeof *samples);
    *samples = (struct samples){.payload = payload,
                                .runs = {"counter.", "first count"},
                                .levels = {"counter_level.", "counter shift first count"}};
    for (uint32_t counter = 0; counter < trace->counters.count; counter++) {
        add_counter(payload, samples, counter);
    }
    records_finish(&samples->runs, &payload->index);
    records_finish(&samples->levels, &payload->index);
    size_t tiles =
        payload_add_series(payload, "samples", samples->chosen.count, write_tile, samples);
    RECORDS_WRITE(&payload->index, "samples.", "start", tile, tiles,
                  trace->samples.items[samples->chosen.items[tile * TILE_LENGTH]].time_ns -
                      payload->zero_ns);
}
