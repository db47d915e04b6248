// Divides each track into lanes in which spans nest, as most viewers demand. A span shares its
// parent's lane if it can, and otherwise starts afresh in the first extra lane that is free.
#pragma once

#include "model/trace.h"

// Positions are indices into the lanes' `order`.
struct lane {
    uint32_t track;
    uint32_t number; // 0 for the track's own lane
    uint32_t first_position, count;
};

struct lanes {
    ARRAY(struct lane) list; // by track, then number
    uint32_t *home;          // by track: its own lane, which every track has
    uint32_t *order;         // spans by lane, then as in the trace
    uint32_t *of_span;
    int64_t moved; // spans in extra lanes
};

// With a depth of 0, spans need not nest and there are no extra lanes.
struct lanes lanes_create(const struct trace *trace, uint32_t max_depth, unsigned jobs);

// The span around this one in its lane, or NO_INDEX.
static inline uint32_t lanes_enclosing(const struct lanes *lanes, const struct trace *trace,
                                       uint32_t span) {
    uint32_t parent = trace->spans.parent[span];
    return parent != NO_INDEX && lanes->of_span[parent] == lanes->of_span[span] ? parent : NO_INDEX;
}

// For formats of begins and ends. The spans that end after the one at this position has begun, and
// before the next does, are that one and those around it, up to but without the result.
static inline uint32_t lanes_still_open(const struct lanes *lanes, const struct trace *trace,
                                        size_t position) {
    const struct lane *lane = &lanes->list.items[lanes->of_span[lanes->order[position]]];
    return position + 1 == (size_t)lane->first_position + lane->count
               ? NO_INDEX
               : lanes_enclosing(lanes, trace, lanes->order[position + 1]);
}

// Appends what follows the track's name in the lane's: nothing for its own lane.
void lane_append_suffix(const struct lane *lane, struct buffer *out);
