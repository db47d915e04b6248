// Causes, holders, counters and gauges over all frames.
#include "base/map.h"
#include "base/search.h"
#include "base/sort.h"
#include "questions/frames/parts.h"

// A frame may have several notes of one name, which count as one.
struct note_tally {
    enum frame_note_kind kind;
    struct frame_counter counter; // only the name is of use for a cause or a holder
    int64_t frames;
    const struct frame_row *latest_row;
    double latest_sum;
};

struct note_counting {
    struct frames *frames;
    struct map places; // by kind of note and name
    ARRAY(struct note_tally) tallies;
};

static struct frame_counter blank_counter(struct text name, const struct counter *gauge) {
    return (struct frame_counter){.name = name,
                                  .kind = gauge ? "gauge" : "counter",
                                  .min = NAN,
                                  .max = NAN,
                                  .last = NAN,
                                  .gauge = gauge};
}

static void add_value(struct frame_counter *counter, double value) {
    counter->mean += value;
    counter->min = fmin(counter->min, value);
    counter->max = fmax(counter->max, value);
}

static void count_note(struct note_counting *counting, const struct frame_row *row,
                       const struct frame_note *note) {
    uint32_t *place = map_at(&counting->places, note->kind, note->name);
    if (*place == NO_INDEX) {
        *place = (uint32_t)counting->tallies.count;
        struct text name = trace_text(counting->frames->trace, note->name);
        array_push(counting->tallies, (struct note_tally){.kind = note->kind,
                                                          .counter = blank_counter(name, NULL),
                                                          .frames = 1,
                                                          .latest_row = row});
    }
    struct note_tally *tally = &counting->tallies.items[*place];
    if (tally->latest_row != row) {
        add_value(&tally->counter, tally->latest_sum);
        tally->frames++;
        tally->latest_row = row;
        tally->latest_sum = 0;
    }
    tally->latest_sum += note->value;
}

static void finish_tally(struct frames *frames, struct note_tally *tally) {
    if (tally->kind != FRAME_COUNTER) {
        named_counts *counts = tally->kind == FRAME_CAUSE ? &frames->causes : &frames->holders;
        array_push(*counts, (struct named_count){tally->counter.name, tally->frames});
        return;
    }
    add_value(&tally->counter, tally->latest_sum);
    // A counter is written only for the frames in which it moved.
    if (tally->frames < (int64_t)frames->rows.count) {
        add_value(&tally->counter, 0);
    }
    tally->counter.mean /= (double)frames->rows.count;
    array_push(frames->counters, tally->counter);
}

static size_t count_samples_until(const struct trace *trace, const struct counter *counter,
                                  int64_t time_ns) {
    const struct sample *samples = trace->samples.items + counter->first_sample;
    size_t count;
    SEARCH_FIRST(count, 0, counter->sample_count, samples[count].time_ns > time_ns);
    return count;
}

double frame_gauge_at(const struct trace *trace, const struct counter *counter, int64_t time_ns) {
    size_t count = count_samples_until(trace, counter, time_ns);
    return count == 0 ? (double)NAN : trace->samples.items[counter->first_sample + count - 1].value;
}

// Over its readings in the selected time.
static void add_gauge(struct frames *frames, const struct counter *counter) {
    const struct trace *trace = frames->trace;
    struct frame_counter gauge = blank_counter(trace_text(trace, counter->name), counter);
    size_t first = count_samples_until(trace, counter, frames->range.start_ns - 1);
    size_t end = count_samples_until(trace, counter, frames->range.end_ns);
    for (size_t index = first; index < end; index++) {
        gauge.last = trace->samples.items[counter->first_sample + index].value;
        add_value(&gauge, gauge.last);
    }
    if (end > first) {
        gauge.mean /= (double)(end - first);
        array_push(frames->counters, gauge);
    }
}

ORDER_BY(is_commoner, named_count, FALLING(frames))

void frames_count_notes(struct frames *frames) {
    const struct trace *trace = frames->trace;
    struct note_counting counting = {.frames = frames};
    ARRAY_EACH (const struct frame_row, row, frames->rows) {
        struct note_range notes = frame_notes(trace, row);
        for (const struct frame_note *note = notes.first; note != notes.end; note++) {
            count_note(&counting, row, note);
        }
    }
    for (size_t index = 0; index < counting.tallies.count; index++) {
        finish_tally(frames, &counting.tallies.items[index]);
    }
    ARRAY_EACH (const struct counter, counter, trace->counters) {
        if (map_get(&counting.places, FRAME_COUNTER, counter->name) == NO_INDEX) {
            add_gauge(frames, counter);
        }
    }
    array_sort(frames->causes, is_commoner);
    array_sort(frames->holders, is_commoner);
}
