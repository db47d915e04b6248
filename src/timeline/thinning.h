// How a report that would be too large leaves detail out.
//
// Time is cut into cells of 2^shift ns. Of the events shorter than a cell that start in one cell of
// a row, only the longest is kept, and it is drawn with the extent and the busy time of them all.
// What is kept also keeps its parent and its launch, so that its details stay true.
#pragma once

#include "questions/common/selection.h"
#include "timeline/layout.h"

#define FULL_DETAIL (-1)
#define COARSEST_SHIFT 62
#define NO_TIME ((struct interval){INT64_MAX, INT64_MIN})

struct detail {
    int shift;              // or FULL_DETAIL
    struct interval spared; // whatever touches this time is kept; or NO_TIME
};

static inline bool detail_spares(struct interval spared, int64_t start_ns, int64_t end_ns) {
    return start_ns <= spared.end_ns && end_ns >= spared.start_ns;
}

// Says in one pass about how many items any shift would keep.
struct survivors {
    int64_t lost_from_shift[COARSEST_SHIFT + 2]; // the last are never lost
};

void survivors_add_row(struct survivors *survivors, const struct layout *layout,
                       const struct trace *trace, struct row row, struct interval spared);
void survivors_add_samples(struct survivors *survivors, const struct trace *trace,
                           struct interval spared);
int64_t survivors_at(const struct survivors *survivors, int shift);

// A layout of the same rows, in which an item that was left out has the event NO_INDEX. It
// borrows the bands of the full one.
struct layout layout_thin(const struct layout *full, const struct trace *trace,
                          struct detail detail);

// Appends those of a counter's samples that are the first, lowest, highest or last of their cell.
void samples_thin(const struct trace *trace, const uint32_t *samples, size_t count,
                  struct detail detail, index_array *kept);
