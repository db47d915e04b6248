#include "export/lanes.h"

#include <inttypes.h>

#include "base/free_rows.h"
#include "base/parallel.h"
#include "model/exchange.h"

// The lanes of one track, while its spans are dealt out.
struct dealing {
    const struct trace *trace;
    uint32_t max_depth;
    uint32_t *number_of_span;
    ARRAY(index_array) open; // by lane: spans that contain one another, outermost first
    struct free_rows extra;  // when each extra lane is free again
};

static bool fits(struct dealing *dealing, uint32_t number, uint32_t span) {
    const struct trace *trace = dealing->trace;
    index_array *open = &dealing->open.items[number];
    uint32_t parent = trace->spans.parent[span];
    while (open->count > 0 && array_last(*open) != parent &&
           trace_span_end_ns(trace, array_last(*open)) <= trace->spans.start_ns[span]) {
        open->count--;
    }
    return (open->count > 0 ? array_last(*open) : NO_INDEX) == parent &&
           open->count < dealing->max_depth;
}

// Lanes are read back in order, and order decides the parent among spans with equal bounds. So such
// a span never takes a lower lane than the one before it. A track's first span never moves.
static uint32_t take_extra_lane(struct dealing *dealing, uint32_t span) {
    const struct spans *spans = &dealing->trace->spans;
    bool is_tied = spans->start_ns[span] == spans->start_ns[span - 1] &&
                   spans->duration_ns[span] == spans->duration_ns[span - 1];
    uint32_t least = (uint32_t)larger(is_tied ? dealing->number_of_span[span - 1] : 0, 1);
    uint32_t number = free_rows_find(&dealing->extra, least, spans->start_ns[span]);
    array_extend(dealing->open, (size_t)number + 1, (index_array){0});
    dealing->open.items[number].count = 0;
    free_rows_occupy(&dealing->extra, number, trace_span_end_ns(dealing->trace, span));
    return number;
}

struct division {
    const struct trace *trace;
    uint32_t max_depth;
    struct lanes *lanes;
    uint32_t *extra_lanes; // by track
};

static void deal_track(void *context, size_t index, unsigned worker) {
    (void)worker;
    const struct division *division = context;
    const struct track *track = &division->trace->tracks.items[index];
    struct dealing dealing = {.trace = division->trace,
                              .max_depth = division->max_depth,
                              .number_of_span = division->lanes->of_span};
    array_push(dealing.open, (index_array){0});
    for (uint32_t span = track->first_span; span < track->first_span + track->span_count; span++) {
        uint32_t parent = dealing.trace->spans.parent[span];
        uint32_t number = parent == NO_INDEX ? 0 : dealing.number_of_span[parent];
        if (!fits(&dealing, number, span)) {
            number = take_extra_lane(&dealing, span);
        }
        dealing.number_of_span[span] = number;
        array_push(dealing.open.items[number], span);
    }
    division->extra_lanes[index] = (uint32_t)dealing.open.count - 1;
    for (size_t number = 0; number < dealing.open.count; number++) {
        array_free(dealing.open.items[number]);
    }
    array_free(dealing.open);
    free_rows_free(&dealing.extra);
}

// A counting sort by lane. It also turns each span's number into the lane's index.
static void order_track(void *context, size_t index, unsigned worker) {
    (void)worker;
    const struct division *division = context;
    struct lanes *lanes = division->lanes;
    const struct track *track = &division->trace->tracks.items[index];
    struct lane *own = &lanes->list.items[lanes->home[index]];
    uint32_t end = track->first_span + track->span_count;
    for (uint32_t span = track->first_span; span < end; span++) {
        own[lanes->of_span[span]].count++;
    }
    for (uint32_t number = 0, next = track->first_span; number <= division->extra_lanes[index];
         number++) {
        own[number].first_position = next;
        next += own[number].count;
        own[number].count = 0;
    }
    for (uint32_t span = track->first_span; span < end; span++) {
        struct lane *lane = &own[lanes->of_span[span]];
        lanes->order[lane->first_position + lane->count++] = span;
        lanes->of_span[span] += lanes->home[index];
    }
}

struct lanes lanes_create(const struct trace *trace, uint32_t max_depth, unsigned jobs) {
    struct lanes lanes = {.home = memory_allocate(trace->tracks.count, sizeof(uint32_t)),
                          .order = memory_allocate(trace->spans.count, sizeof(uint32_t)),
                          .of_span = memory_allocate(trace->spans.count, sizeof(uint32_t))};
    struct division division = {.trace = trace,
                                .max_depth = max_depth,
                                .lanes = &lanes,
                                .extra_lanes =
                                    memory_allocate(trace->tracks.count, sizeof(uint32_t))};
    parallel_for(jobs, max_depth > 0 ? trace->tracks.count : 0, deal_track, &division);
    for (uint32_t track = 0; track < trace->tracks.count; track++) {
        lanes.home[track] = (uint32_t)lanes.list.count;
        for (uint32_t number = 0; number <= division.extra_lanes[track]; number++) {
            array_push(lanes.list, (struct lane){.track = track, .number = number});
        }
    }
    parallel_for(jobs, trace->tracks.count, order_track, &division);
    for (size_t index = 0; index < lanes.list.count; index++) {
        lanes.moved += lanes.list.items[index].number > 0 ? lanes.list.items[index].count : 0;
    }
    return lanes;
}

void lane_append_suffix(const struct lane *lane, struct buffer *out) {
    if (lane->number > 0) {
        buffer_printf(out, OVERLAP_PREFIX "%" PRIu32 ")", lane->number);
    }
}
