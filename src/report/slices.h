// What the timeline draws: an event, or several short ones as one.
//
// Time is cut into cells of 2^shift ns. Events at least a cell long stay as they are, and the
// shorter ones that start in one cell merge. Cells nest, so merging slices further, as the page
// does in viewer/src/payload/slices.ts, gives just what merging the events would.
#pragma once

#include "report/payload.h"

struct slice {
    int64_t start_ns, end_ns;
    int64_t busy_ns;
    int64_t heaviest_ns; // the duration of the event that stands for the others
    uint32_t event, count;
};

typedef ARRAY(struct slice) slice_array;

static inline struct slice slice_of_event(const struct payload *payload, uint32_t event) {
    const struct layout *layout = payload->layout;
    uint32_t item = layout->item_of_event[event];
    struct drawn_extent extent =
        layout->extents ? layout->extents[event] : item_extent(payload->trace, item);
    return (struct slice){.start_ns = extent.start_ns - payload->zero_ns,
                          .end_ns = extent.end_ns - payload->zero_ns,
                          .busy_ns = extent.busy_ns,
                          .heaviest_ns = item_duration_ns(payload->trace, item),
                          .event = event,
                          .count = extent.count};
}

// Merges the next slice of a row into the last, if it belongs there.
static inline bool slice_absorb(struct slice *last, const struct slice *next, int shift) {
    bool is_short = next->count > 1 || next->busy_ns >> shift == 0;
    if (!is_short || last->start_ns >> shift != next->start_ns >> shift) {
        return false;
    }
    last->end_ns = next->end_ns;
    last->busy_ns += next->busy_ns;
    last->count += next->count;
    if (next->heaviest_ns > last->heaviest_ns) {
        last->heaviest_ns = next->heaviest_ns;
        last->event = next->event;
    }
    return true;
}

void payload_write_slices(const struct payload *payload, const struct slice *slices, size_t count,
                          struct buffer *block);
