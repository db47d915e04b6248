// The hardware counters that were sampled beside the waves, and the rate of the shader clock.
#include "base/sort.h"
#include "io/json/number.h"
#include "read/waves/capture.h"

// A row is a time, a bank's values, the compute unit and the bank.
enum {
    BANK_SIZE = 4,
    UNIT_AT,
    BANK_AT,
    ROW_WIDTH,
    MOST_BANKS = 4,
};

static bool is_sound(const int64_t *row) {
    bool is_in_range = is_cycle(row[0]) && row[BANK_AT] >= 0 && row[BANK_AT] < MOST_BANKS;
    for (int place = 1; place <= UNIT_AT; place++) {
        is_in_range &= row[place] >= 0 && row[place] <= UINT32_MAX;
    }
    return is_in_range;
}

static void add_row(struct capture_reader *reader, const int64_t *row, uint32_t engine) {
    struct wave_dispatch *dispatch = &reader->dispatch;
    for (uint32_t place = 0; place < BANK_SIZE; place++) {
        uint32_t counter = (uint32_t)row[BANK_AT] * BANK_SIZE + place;
        // A bank's unused places read zero. Any other value is kept, even without a name.
        while (counter >= dispatch->counters.count && row[1 + place] != 0) {
            struct text name = text_printf("counter %u", dispatch->counters.count++);
            array_push(reader->tables->counters, builder_string(reader->builder, name));
        }
        if (counter < dispatch->counters.count) {
            array_push(reader->tables->samples, (struct wave_sample){.engine = engine,
                                                                     .unit = (uint32_t)row[UNIT_AT],
                                                                     .counter = counter,
                                                                     .cycle = row[0],
                                                                     .value = row[1 + place]});
            dispatch->samples.count++;
        }
    }
}

void counters_read(struct capture_reader *reader, const struct capture_file *file,
                   uint32_t engine) {
    struct part part = {0};
    struct json_cursor *cursor = &part.cursor;
    part_open(&part, file, reader->options);
    for (struct json_level top = json_enter(cursor, '{'); part_step_to(&part, &top, "data");) {
        for (struct json_level rows = json_enter(cursor, '['); json_step(cursor, &rows);) {
            int64_t row[ROW_WIDTH];
            if (json_take_integers(cursor, row, ROW_WIDTH) == ROW_WIDTH && is_sound(row)) {
                add_row(reader, row, engine);
            } else {
                part_report(&part, ISSUE_MALFORMED_EVENT);
            }
        }
    }
    part_close(reader, &part);
}

ORDER_BY(sample_precedes, wave_sample, RISING(engine) RISING(counter) RISING(cycle))

void counters_finish(struct capture_reader *reader) {
    const struct wave_dispatch *dispatch = &reader->dispatch;
    sort_stable(reader->tables->samples.items, dispatch->samples.count, sizeof(struct wave_sample),
                sample_precedes);
    builder_report(reader->builder, ISSUE_MISSING_WAVE_PART,
                   dispatch->counters.count > 0 && dispatch->samples.count == 0, UNKNOWN);
}

// From an engine's first and last pairs of [shader clock, real-time clock]; or 0.
static double read_cycles_per_tick(struct json_cursor *cursor) {
    int64_t first[2] = {0}, last[2] = {0};
    size_t count = 0;
    for (struct json_level pairs = json_enter(cursor, '['); json_step(cursor, &pairs);) {
        int64_t pair[2];
        if (json_take_integers(cursor, pair, 2) == 2 && pair[0] >= 0 && pair[1] >= 0) {
            memcpy(count++ == 0 ? first : last, pair, sizeof pair);
        }
    }
    return last[0] > first[0] && last[1] > first[1]
               ? (double)(last[0] - first[0]) / (double)(last[1] - first[1])
               : 0;
}

void clock_read(struct capture_reader *reader) {
    const struct capture_file *file = capture_find(reader, TEXT("realtime.json"));
    if (!file) {
        return;
    }
    struct part part = {0};
    double cycles_per_tick = 0;
    int64_t tick_hz = 0;
    part_open(&part, file, reader->options);
    for (struct json_level top = json_enter(&part.cursor, '{'); json_step(&part.cursor, &top);) {
        if (json_key_is(&top, "metadata")) {
            struct json_value metadata = json_take(&part.cursor);
            struct json_value frequency = json_member(&metadata, "frequency");
            tick_hz = json_integer(&frequency, &tick_hz) ? tick_hz : 0;
        } else {
            double rate = read_cycles_per_tick(&part.cursor);
            cycles_per_tick = cycles_per_tick > 0 ? cycles_per_tick : rate;
        }
    }
    double clock_hz = cycles_per_tick * (double)tick_hz;
    if (clock_hz >= 1 && clock_hz < (double)LATEST_CYCLE) {
        reader->dispatch.clock_hz = llround(clock_hz);
    }
    part_close(reader, &part);
}
