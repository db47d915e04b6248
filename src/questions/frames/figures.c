// Figures over all frames: phases, gaps, the path from input to present, and burns.
#include "base/map.h"
#include "base/sort.h"
#include "questions/common/sums.h"
#include "questions/frames/parts.h"

// A frame whose outermost spans have more names than this has no phases worth the word.
#define MOST_PHASES 256

// Durations under one name, at most one for each frame.
struct series {
    struct text name;
    ARRAY(int64_t) durations_ns;
    const struct frame_row *latest_row;
};

struct series_set {
    struct map by_name;
    ARRAY(struct series) series;
};

// `key` is a string's id, or else any other number that stands for the name.
static void add_to_series(struct series_set *set, uint64_t key, struct text name,
                          const struct frame_row *row, int64_t duration_ns) {
    uint32_t *index = map_at(&set->by_name, key, 0);
    if (*index == NO_INDEX) {
        *index = (uint32_t)set->series.count;
        array_push(set->series, (struct series){name});
    }
    struct series *series = &set->series.items[*index];
    if (series->latest_row != row) {
        series->latest_row = row;
        array_push(series->durations_ns, 0);
    }
    array_last(series->durations_ns) =
        add_saturating(array_last(series->durations_ns), duration_ns);
}

static void add_fixed(struct series_set *set, unsigned position, const char *name,
                      const struct frame_row *row, int64_t duration_ns) {
    if (duration_ns >= 0) {
        add_to_series(set, (uint64_t)NO_INDEX + position, text_of(name), row, duration_ns);
    }
}

// A phase that a frame lacks took no time in it, so each series is filled up to `least_count`.
static void finish_series(struct series_set *set, size_t least_count, named_spreads *spreads) {
    for (size_t index = 0; index < set->series.count; index++) {
        struct series *series = &set->series.items[index];
        array_extend(series->durations_ns, least_count, 0);
        array_push(*spreads, (struct named_spread){
                                 series->name, frame_spread_measure(series->durations_ns.items,
                                                                    series->durations_ns.count)});
        array_free(series->durations_ns);
    }
    array_free(set->series);
    map_free(&set->by_name);
}

struct measuring {
    struct frames *frames;
    struct series_set phases, presents, input_path;
};

static void trace_input(struct measuring *measuring, const struct frame_row *row,
                        uint32_t handler) {
    const struct trace *trace = measuring->frames->trace;
    struct series_set *path = &measuring->input_path;
    int64_t ready_ns = row->input_ns;
    if (handler != NO_INDEX) {
        ready_ns = smaller(trace_span_end_ns(trace, handler), row->start_ns);
        add_fixed(path, 0, "to handler", row, trace->spans.start_ns[handler] - row->input_ns);
        add_fixed(path, 1, "handler", row, ready_ns - trace->spans.start_ns[handler]);
    }
    add_fixed(path, 2, "to frame", row, row->start_ns - ready_ns);
    add_fixed(path, 3, "frame", row, row->core_ns);
    if (row->present_ns != UNKNOWN && row->end_ns != UNKNOWN) {
        add_fixed(path, 4, "to present call", row, row->present_ns - row->end_ns);
        add_fixed(path, 5, "input to present", row, row->present_ns - row->input_ns);
    }
}

// Returns the time in handlers during the gap.
static int64_t measure_spans(struct measuring *measuring, const struct frame_row *row) {
    const struct trace *trace = measuring->frames->trace;
    struct span_range range =
        frame_spans(trace, row, row->gap_start_ns, larger(row->end_ns, row->start_ns));
    int64_t handlers_ns = 0;
    uint32_t input_handler = NO_INDEX;
    for (uint32_t span = range.first; span < range.end; span++) {
        int64_t start_ns = trace->spans.start_ns[span];
        bool is_handler =
            start_ns < row->start_ns && trace_span_label(trace, span)->traits & TRAIT_HANDLES_EVENT;
        if (is_handler) {
            handlers_ns = add_saturating(
                handlers_ns, smaller(trace_span_end_ns(trace, span), row->start_ns) - start_ns);
            input_handler =
                input_handler == NO_INDEX && start_ns >= row->input_ns ? span : input_handler;
        }
        string_id name = trace_span_label(trace, span)->name;
        bool has_room = measuring->phases.series.count < MOST_PHASES ||
                        map_get(&measuring->phases.by_name, name, 0) != NO_INDEX;
        if (row->end_ns != UNKNOWN && has_room &&
            (is_handler || frame_span_is_phase(trace, row, span, range))) {
            add_to_series(&measuring->phases, name, trace_text(trace, name), row,
                          trace->spans.duration_ns[span]);
        }
    }
    if (row->input_ns != UNKNOWN) {
        trace_input(measuring, row, input_handler);
    }
    return handlers_ns;
}

static void measure_frame(struct measuring *measuring, const struct frame_row *row) {
    struct frames *frames = measuring->frames;
    int64_t handlers_ns = measure_spans(measuring, row);
    add_fixed(&measuring->presents, 0, "render", row, row->render_ns);
    add_fixed(&measuring->presents, 1, "vsync wait", row, row->wait_ns);
    if (!row->is_first) {
        accumulate(&frames->gaps.total_ns, row->gap_ns);
        accumulate(&frames->gaps.handlers_ns, handlers_ns);
        accumulate(&frames->gaps.asleep_ns, row->asleep_ns);
    }
    if (row->burn_length == 0) {
        return;
    }
    // The selected time may start within a burn, on any source.
    if (row->burn_position == 1 || row == frames->rows.items || row[-1].source != row->source) {
        array_push(frames->burns, (struct burn){row->number, .start_ns = row->start_ns});
    }
    struct burn *burn = &array_last(frames->burns);
    burn->frames++;
    burn->duration_ns = larger(row->end_ns, row->start_ns) - burn->start_ns;
}

static bool takes_longer(const void *left, const void *right) {
    return ((const struct named_spread *)left)->spread.mean_ns >
           ((const struct named_spread *)right)->spread.mean_ns;
}

static size_t place_in_path(struct text name) {
    static const char *const order[] = {"to handler", "handler", "to frame", "frame",
                                        "to present call"};
    size_t place = 0;
    while (place < COUNT_OF(order) && !text_is(name, order[place])) {
        place++;
    }
    return place;
}

static bool is_earlier_in_path(const void *left, const void *right) {
    return place_in_path(((const struct named_spread *)left)->name) <
           place_in_path(((const struct named_spread *)right)->name);
}

void frames_measure(struct frames *frames) {
    struct measuring measuring = {frames};
    frames->gaps.asleep_ns = UNKNOWN;
    for (size_t index = 0; index < frames->rows.count; index++) {
        measure_frame(&measuring, &frames->rows.items[index]);
    }
    frames->gaps.busy_ns = frames->gaps.asleep_ns == UNKNOWN
                               ? UNKNOWN
                               : larger(larger(frames->gaps.total_ns - frames->gaps.asleep_ns, 0) -
                                            frames->gaps.handlers_ns,
                                        0);
    finish_series(&measuring.phases, (size_t)frames->work.count, &frames->phases);
    array_sort(frames->phases, takes_longer);
    finish_series(&measuring.presents, 0, &frames->phases);
    finish_series(&measuring.input_path, 0, &frames->input_path);
    array_sort(frames->input_path, is_earlier_in_path);
    frames_count_notes(frames);
}
