#include "export/lanes.h"

#include <inttypes.h>

#include "base/parallel.h"
#include "model/exchange.h"

struct waiting_lane {
    int64_t key;
    uint32_t number;
};

// A binary heap with the least key first.
typedef ARRAY(struct waiting_lane) lane_heap;

static void heap_push(lane_heap *heap, struct waiting_lane lane) {
    size_t place = heap->count;
    array_push(*heap, lane);
    for (; place > 0 && heap->items[(place - 1) / 2].key > lane.key; place = (place - 1) / 2) {
        heap->items[place] = heap->items[(place - 1) / 2];
    }
    heap->items[place] = lane;
}

static uint32_t heap_pop(lane_heap *heap) {
    uint32_t number = heap->items[0].number;
    struct waiting_lane last = heap->items[--heap->count];
    size_t place = 0;
    for (size_t child = 1; child < heap->count; place = child, child = 2 * child + 1) {
        child += child + 1 < heap->count && heap->items[child + 1].key < heap->items[child].key;
        if (heap->items[child].key >= last.key) {
            break;
        }
        heap->items[place] = heap->items[child];
    }
    heap->items[place] = last;
    return number;
}

// The lanes of one track, while its spans are dealt out.
struct dealing {
    const struct trace *trace;
    uint32_t max_depth;
    uint32_t *number_of_span;
    ARRAY(index_array) open; // by lane: spans that contain one another, outermost first
    lane_heap busy, idle;    // extra lanes: by when they will be free, and by number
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

// Returns a new number if no idle lane has one that high.
static uint32_t take_idle_lane(struct dealing *dealing, uint32_t least) {
    index_array lower = {0};
    while (dealing->idle.count > 0 && dealing->idle.items[0].number < least) {
        array_push(lower, heap_pop(&dealing->idle));
    }
    uint32_t number =
        dealing->idle.count > 0 ? heap_pop(&dealing->idle) : (uint32_t)dealing->open.count;
    for (size_t index = 0; index < lower.count; index++) {
        heap_push(&dealing->idle, (struct waiting_lane){lower.items[index], lower.items[index]});
    }
    array_free(lower);
    return number;
}

// Lanes are read back in order, and order decides the parent among spans with equal bounds. So such
// a span never takes a lower lane than the one before it. A track's first span never moves.
static uint32_t take_extra_lane(struct dealing *dealing, uint32_t span) {
    const struct spans *spans = &dealing->trace->spans;
    bool is_tied = spans->start_ns[span] == spans->start_ns[span - 1] &&
                   spans->duration_ns[span] == spans->duration_ns[span - 1];
    while (dealing->busy.count > 0 &&
           dealing->busy.items[0].key <= dealing->trace->spans.start_ns[span]) {
        uint32_t number = heap_pop(&dealing->busy);
        heap_push(&dealing->idle, (struct waiting_lane){number, number});
    }
    uint32_t number = take_idle_lane(dealing, is_tied ? dealing->number_of_span[span - 1] : 0);
    array_extend(dealing->open, (size_t)number + 1, (index_array){0});
    dealing->open.items[number].count = 0;
    heap_push(&dealing->busy,
              (struct waiting_lane){trace_span_end_ns(dealing->trace, span), number});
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
    array_free(dealing.busy);
    array_free(dealing.idle);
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
