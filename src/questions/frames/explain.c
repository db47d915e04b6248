// One frame beside a typical one.
#include <stdlib.h>

#include "base/map.h"
#include "base/sort.h"
#include "questions/frames/parts.h"
#include "questions/frames/result.h"
#include "questions/top/top.h"

static const struct frame_row *find_frame(const struct frames *frames, int64_t number) {
    const struct frame_row *found = NULL;
    ARRAY_EACH (const struct frame_row, row, frames->rows) {
        found = row->number == number && (!found || row->work_ns > found->work_ns) ? row : found;
    }
    return found;
}

ORDER_IF(has_less_work, const struct frame_row *, (*left)->work_ns < (*right)->work_ns)

static const struct frame_row *find_typical(const struct frames *frames,
                                            const struct frame_row *frame) {
    ARRAY(const struct frame_row *) others = {0};
    ARRAY_EACH (const struct frame_row, row, frames->rows) {
        if (row != frame && row->source == frame->source && row->work_ns != UNKNOWN) {
            array_push(others, row);
        }
    }
    array_sort(others, has_less_work);
    return others.count > 0 ? others.items[(others.count - 1) / 2] : frame;
}

// A step takes the GPU work that it launched. The first frame's gap is the program's start-up.
static struct top rank_spans(const struct frames *frames, const struct frame_row *row,
                             unsigned jobs) {
    const struct trace *trace = frames->trace;
    struct filter filter = NO_FILTER;
    filter.omits_async = filter.omits_device_markers = true;
    if (frames->origin == FROM_STEPS) {
        filter.step = row->number;
    } else {
        filter.since_ns = row->is_first ? row->start_ns : row->gap_start_ns;
        filter.until_ns = frame_end_ns(trace, row);
    }
    struct selection selection;
    struct error unused;
    selection_create(&selection, trace, filter, &unused);
    for (uint32_t track = 0; track < trace->tracks.count; track++) {
        selection.has_track[track] &= trace_track_process(trace, track)->source == row->source;
    }
    return top_compute(&selection, (struct top_options){.limit = SIZE_MAX, .jobs = jobs});
}

ORDER_IF(has_changed_more, struct span_change, llabs(left->change_ns) > llabs(right->change_ns))

static double value_in(const struct trace *trace, const struct frame_row *row,
                       const struct frame_counter *counter) {
    if (!counter->gauge) {
        string_id name = strings_find(&trace->strings, counter->name);
        struct note_range notes = frame_notes(trace, row);
        double sum = 0;
        for (const struct frame_note *note = notes.first; note != notes.end; note++) {
            sum += note->kind == FRAME_COUNTER && note->name == name ? note->value : 0;
        }
        return sum;
    }
    const struct counter *gauge = counter->gauge;
    bool is_of_source = trace->processes.items[gauge->process].source == row->source;
    return is_of_source ? frame_gauge_at(trace, gauge, frame_end_ns(trace, row)) : (double)NAN;
}

static struct table compare_spans(const struct frames *frames,
                                  const struct frame_row *const pair[2], unsigned jobs) {
    ARRAY(struct span_change) changes = {0};
    struct map places = {0};
    for (int is_typical = 0; is_typical <= 1; is_typical++) {
        const struct frame_row *frame = pair[is_typical];
        struct top top = rank_spans(frames, frame, jobs);
        ARRAY_EACH (const struct top_row, row, top.rows) {
            // The frames' own spans are named after their numbers, and yet are the same thing.
            bool is_own = frame->span != NO_INDEX && row->longest_span == frame->span;
            uint32_t *place = map_at(&places, is_own ? NO_INDEX : row->group, 0);
            if (*place == NO_INDEX) {
                *place = (uint32_t)changes.count;
                array_push(changes, (struct span_change){.name = row->name, .side = row->side});
            }
            struct span_change *change = &changes.items[*place];
            *(is_typical ? &change->typical_count : &change->count) = row->count;
            *(is_typical ? &change->typical_self_ns : &change->self_ns) = row->self_ns;
            change->change_ns = change->self_ns - change->typical_self_ns;
        }
    }
    array_sort(changes, has_changed_more);
    return table_of_array(span_change_type, changes);
}

static struct table compare_counters(const struct frames *frames,
                                     const struct frame_row *const pair[2]) {
    ARRAY(struct counter_change) changes = {0};
    ARRAY_EACH (const struct frame_counter, counter, frames->counters) {
        struct counter_change change = {.name = counter->name,
                                        .value = value_in(frames->trace, pair[0], counter),
                                        .typical_value = value_in(frames->trace, pair[1], counter)};
        if (!isnan(change.value) || !isnan(change.typical_value)) {
            array_push(changes, change);
        }
    }
    return table_of_array(counter_change_type, changes);
}

bool frames_explain_one(struct frames_result *result, int64_t number, unsigned jobs) {
    const struct frames *frames = &result->frames;
    const struct frame_row *frame = find_frame(frames, number);
    if (!frame) {
        return false;
    }
    const struct frame_row *pair[] = {frame, find_typical(frames, frame)};
    struct frame_line typical = frame_describe(frames->trace, pair[1]);
    array_push(result->rows, frame_describe(frames->trace, frame));
    result->typical = memory_copy(&typical, 1, sizeof typical);
    result->is_own_typical = pair[1] == frame;
    result->span_changes = compare_spans(frames, pair, jobs);
    result->counter_changes = compare_counters(frames, pair);
    return true;
}
