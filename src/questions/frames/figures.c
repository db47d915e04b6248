// Figures over all frames: phases, gaps, the path from input to present, and burns.
#include "base/map.h"
#include "base/sort.h"
#include "questions/common/sums.h"
#include "questions/frames/parts.h"

// A frame whose outermost spans have more names than this has no phases worth the word.
#define MOST_PHASES 256

enum input_stage {
    TO_HANDLER,
    IN_HANDLER,
    TO_FRAME,
    IN_FRAME,
    TO_PRESENT_CALL,
    INPUT_TO_PRESENT,
    INPUT_STAGE_COUNT,
};

static const char *const stage_names[] = {[TO_HANDLER] = "to handler",
                                          [IN_HANDLER] = "handler",
                                          [TO_FRAME] = "to frame",
                                          [IN_FRAME] = "frame",
                                          [TO_PRESENT_CALL] = "to present call",
                                          [INPUT_TO_PRESENT] = "input to present"};

// Durations under one name, at most one for each frame.
struct phase_times {
    struct text name;
    ARRAY(int64_t) durations_ns;
    const struct frame_row *latest_row;
};

struct phase_set {
    struct map by_key;
    ARRAY(struct phase_times) phases;
};

struct frame_measuring {
    struct frames *frames;
    struct phase_set phases, presents;
    struct phase_times stages[INPUT_STAGE_COUNT];
};

// A duration that is unknown, or whose ends are out of order, is left out.
static void add_time(struct phase_times *times, const struct frame_row *row, int64_t duration_ns) {
    if (duration_ns < 0) {
        return;
    }
    if (times->latest_row != row) {
        times->latest_row = row;
        array_push(times->durations_ns, 0);
    }
    accumulate(&array_last(times->durations_ns), duration_ns);
}

// `key` is any number that stands for the name.
static struct phase_times *find_phase(struct phase_set *set, uint64_t key, struct text name) {
    uint32_t *index = map_at(&set->by_key, key, 0);
    if (*index == NO_INDEX) {
        *index = (uint32_t)set->phases.count;
        array_push(set->phases, (struct phase_times){.name = name});
    }
    return &set->phases.items[*index];
}

static void finish_phase(struct phase_times *times, named_spreads *spreads) {
    struct frame_spread spread =
        frame_spread_measure(times->durations_ns.items, times->durations_ns.count);
    if (spread.count > 0) {
        array_push(*spreads, (struct named_spread){times->name, spread});
    }
}

// A phase that a frame lacks took no time in it, so each is filled up to `least_count`.
static void finish_phases(struct phase_set *set, size_t least_count, named_spreads *spreads) {
    for (size_t index = 0; index < set->phases.count; index++) {
        array_extend(set->phases.items[index].durations_ns, least_count, 0);
        finish_phase(&set->phases.items[index], spreads);
    }
}

static void trace_input(struct frame_measuring *measuring, const struct frame_row *row,
                        uint32_t handler) {
    const struct trace *trace = measuring->frames->trace;
    struct phase_times *stages = measuring->stages;
    int64_t ready_ns = row->input_ns;
    if (handler != NO_INDEX) {
        ready_ns = smaller(trace_span_end_ns(trace, handler), row->start_ns);
        add_time(&stages[TO_HANDLER], row, trace->spans.start_ns[handler] - row->input_ns);
        add_time(&stages[IN_HANDLER], row, ready_ns - trace->spans.start_ns[handler]);
    }
    add_time(&stages[TO_FRAME], row, row->start_ns - ready_ns);
    add_time(&stages[IN_FRAME], row, row->core_ns);
    if (row->present_ns != UNKNOWN && row->end_ns != UNKNOWN) {
        add_time(&stages[TO_PRESENT_CALL], row, row->present_ns - row->end_ns);
        add_time(&stages[INPUT_TO_PRESENT], row, row->present_ns - row->input_ns);
    }
}

// Returns the time in handlers during the gap.
static int64_t measure_spans(struct frame_measuring *measuring, const struct frame_row *row) {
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
        bool has_room = measuring->phases.phases.count < MOST_PHASES ||
                        map_get(&measuring->phases.by_key, name, 0) != NO_INDEX;
        if (row->end_ns != UNKNOWN && has_room &&
            (is_handler || frame_span_is_phase(trace, row, span, range))) {
            add_time(find_phase(&measuring->phases, name, trace_text(trace, name)), row,
                     trace->spans.duration_ns[span]);
        }
    }
    if (row->input_ns != UNKNOWN) {
        trace_input(measuring, row, input_handler);
    }
    return handlers_ns;
}

static void measure_frame(struct frame_measuring *measuring, const struct frame_row *row) {
    struct frames *frames = measuring->frames;
    int64_t handlers_ns = measure_spans(measuring, row);
    if (row->render_ns >= 0) {
        add_time(find_phase(&measuring->presents, 0, TEXT("render")), row, row->render_ns);
    }
    if (row->wait_ns >= 0) {
        add_time(find_phase(&measuring->presents, 1, TEXT("vsync wait")), row, row->wait_ns);
    }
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
        array_push(frames->burns,
                   (struct burn){.first_frame = row->number, .start_ns = row->start_ns});
    }
    struct burn *burn = &array_last(frames->burns);
    burn->frames++;
    burn->duration_ns = larger(row->end_ns, row->start_ns) - burn->start_ns;
}

ORDER_BY(takes_longer, named_spread, FALLING(spread.mean_ns))

void frames_measure(struct frames *frames) {
    struct frame_measuring measuring = {.frames = frames};
    frames->gaps.asleep_ns = UNKNOWN;
    for (size_t index = 0; index < frames->rows.count; index++) {
        measure_frame(&measuring, &frames->rows.items[index]);
    }
    frames->gaps.busy_ns = frames->gaps.asleep_ns == UNKNOWN
                               ? UNKNOWN
                               : larger(larger(frames->gaps.total_ns - frames->gaps.asleep_ns, 0) -
                                            frames->gaps.handlers_ns,
                                        0);
    finish_phases(&measuring.phases, (size_t)frames->work.count, &frames->phases);
    array_sort(frames->phases, takes_longer);
    finish_phases(&measuring.presents, 0, &frames->phases);
    for (enum input_stage stage = 0; stage < INPUT_STAGE_COUNT; stage++) {
        measuring.stages[stage].name = text_of(stage_names[stage]);
        finish_phase(&measuring.stages[stage], &frames->input_path);
    }
    frames_count_notes(frames);
}
