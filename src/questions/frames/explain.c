#include "questions/frames/explain.h"

#include <stdlib.h>

#include "base/map.h"
#include "base/sort.h"
#include "questions/frames/parts.h"
#include "questions/top/top.h"

static const struct frame_row *find_frame(const struct frames *frames, int64_t number) {
    const struct frame_row *found = NULL;
    for (size_t index = 0; index < frames->rows.count; index++) {
        const struct frame_row *row = &frames->rows.items[index];
        found = row->number == number && (!found || row->work_ns > found->work_ns) ? row : found;
    }
    return found;
}

static bool has_less_work(const void *left, const void *right) {
    return (*(const struct frame_row *const *)left)->work_ns <
           (*(const struct frame_row *const *)right)->work_ns;
}

static const struct frame_row *find_typical(const struct frames *frames,
                                            const struct frame_row *frame) {
    ARRAY(const struct frame_row *) others = {0};
    for (size_t index = 0; index < frames->rows.count; index++) {
        const struct frame_row *row = &frames->rows.items[index];
        if (row != frame && row->source == frame->source && row->work_ns != UNKNOWN) {
            array_push(others, row);
        }
    }
    array_sort(others, has_less_work);
    const struct frame_row *typical =
        others.count > 0 ? others.items[(others.count - 1) / 2] : frame;
    array_free(others);
    return typical;
}

// A step takes the GPU work that it launched. The first frame's gap is the program's start-up.
static struct top rank_spans(const struct frames *frames, const struct frame_row *row,
                             unsigned jobs) {
    const struct trace *trace = frames->trace;
    struct filter filter = NO_FILTER;
    filter.omits_async = filter.omits_device_markers = true;
    if (strcmp(frames->origin, "steps") == 0) {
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
    struct top top = top_compute(&selection, (struct top_options){.limit = SIZE_MAX, .jobs = jobs});
    selection_free(&selection);
    return top;
}

// The frames' own spans are named after their numbers, and yet are the same thing.
static void add_spans(struct frame_explanation *explanation, const struct top *top, bool is_typical,
                      struct map *places) {
    const struct frame_row *frame = is_typical ? explanation->typical : explanation->frame;
    for (size_t index = 0; index < top->rows.count; index++) {
        const struct top_row *row = &top->rows.items[index];
        bool is_own = frame->span != NO_INDEX && row->longest_span == frame->span;
        uint32_t *place = map_at(places, is_own ? NO_INDEX : row->group, 0);
        if (*place == NO_INDEX) {
            *place = (uint32_t)explanation->spans.count;
            array_push(explanation->spans, (struct span_change){row->name, row->side});
        }
        struct span_change *change = &explanation->spans.items[*place];
        *(is_typical ? &change->typical_count : &change->count) = row->count;
        *(is_typical ? &change->typical_self_ns : &change->self_ns) = row->self_ns;
        change->change_ns = change->self_ns - change->typical_self_ns;
    }
}

static bool has_changed_more(const void *left, const void *right) {
    return llabs(((const struct span_change *)left)->change_ns) >
           llabs(((const struct span_change *)right)->change_ns);
}

static double value_in(const struct trace *trace, const struct frame_row *row,
                       const struct frame_counter *counter) {
    string_id name = strings_find(&trace->strings, counter->name);
    if (!counter->gauge) {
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

struct frame_explanation frame_explain(const struct frames *frames, int64_t number, unsigned jobs) {
    struct frame_explanation explanation = {find_frame(frames, number)};
    if (!explanation.frame) {
        return explanation;
    }
    explanation.typical = find_typical(frames, explanation.frame);
    struct map places = {0};
    for (int is_typical = 0; is_typical <= 1; is_typical++) {
        struct top top =
            rank_spans(frames, is_typical ? explanation.typical : explanation.frame, jobs);
        add_spans(&explanation, &top, is_typical, &places);
        top_free(&top);
    }
    map_free(&places);
    array_sort(explanation.spans, has_changed_more);
    for (size_t index = 0; index < frames->counters.count; index++) {
        const struct frame_counter *counter = &frames->counters.items[index];
        struct counter_change change = {counter->name,
                                        value_in(frames->trace, explanation.frame, counter),
                                        value_in(frames->trace, explanation.typical, counter)};
        if (!isnan(change.value) || !isnan(change.typical_value)) {
            array_push(explanation.counters, change);
        }
    }
    return explanation;
}

void frame_explanation_free(struct frame_explanation *explanation) {
    array_free(explanation->spans);
    array_free(explanation->counters);
}
