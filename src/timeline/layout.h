// Where the timeline draws each span and instant. Both are "items" here: an item below the number
// of spans is that span, and the rest are the instants.
//
// Every item gets a row, in which nothing overlaps. The page knows an item by its "event" number:
// its position when all are ordered by row and then by time. So a row is a range of events, and
// cutting the events into equal tiles both splits long rows and packs short ones together.
#pragma once

#include "model/trace.h"

// A track of the model, or all the async lanes of one process and category.
struct band {
    uint32_t track; // the first of its tracks
    uint32_t first_row, row_count;
    bool has_instants; // which take its first row
};

struct row {
    uint32_t first_event, event_count;
};

// What an event of a thinned layout is drawn as: itself, and the neighbours that were left out.
struct drawn_extent {
    int64_t start_ns, end_ns, busy_ns;
    uint32_t count;
};

struct layout {
    ARRAY(struct band) bands; // ordered by process
    ARRAY(struct row) rows;
    uint32_t event_count;
    uint32_t *band_of_track;
    uint32_t *row_of_item; // only while it is being built
    uint32_t *event_of_item;
    uint32_t *item_of_event;
    struct drawn_extent *extents; // by event; NULL unless it is thinned
};

void layout_build(struct layout *layout, const struct trace *trace);

uint32_t layout_row_of_event(const struct layout *layout, uint32_t event);

static inline uint32_t trace_item_count(const struct trace *trace) {
    return trace->spans.count + (uint32_t)trace->instants.count;
}

// NULL if the item is a span.
static inline const struct instant *item_instant(const struct trace *trace, uint32_t item) {
    return item < trace->spans.count ? NULL : &trace->instants.items[item - trace->spans.count];
}

static inline int64_t item_start_ns(const struct trace *trace, uint32_t item) {
    return item < trace->spans.count ? trace->spans.start_ns[item]
                                     : item_instant(trace, item)->time_ns;
}

static inline int64_t item_duration_ns(const struct trace *trace, uint32_t item) {
    return item < trace->spans.count ? trace->spans.duration_ns[item] : 0;
}

static inline uint32_t item_label(const struct trace *trace, uint32_t item) {
    return item < trace->spans.count ? trace->spans.label[item] : item_instant(trace, item)->label;
}

static inline bool item_is_unfinished(const struct trace *trace, uint32_t item) {
    return item < trace->spans.count && (trace->spans.flags[item] & SPAN_UNFINISHED);
}

// What an item is drawn as if it stands for itself alone.
static inline struct drawn_extent item_extent(const struct trace *trace, uint32_t item) {
    int64_t start_ns = item_start_ns(trace, item), duration_ns = item_duration_ns(trace, item);
    return (struct drawn_extent){
        .start_ns = start_ns, .end_ns = start_ns + duration_ns, .busy_ns = duration_ns, .count = 1};
}
