#include "timeline/thinning.h"

// Past so many names, keeping the longest span of each would itself fill a report.
#define MOST_NAMES 20000

static int bit_length(int64_t value) {
    return value == 0 ? 0 : 64 - __builtin_clzll((uint64_t)value);
}

static void count_item(struct survivors *survivors, int first_lost_shift, bool is_spared) {
    int never = COARSEST_SHIFT + 1;
    survivors->lost_from_shift[is_spared ? never : smaller(first_lost_shift, never)]++;
}

// An event merges with the one before it once it is shorter than a cell, and they share one.
void survivors_add_row(struct survivors *survivors, const struct layout *layout,
                       const struct trace *trace, struct row row, struct interval spared) {
    int64_t previous_ns = -1;
    for (uint32_t event = row.first_event; event < row.first_event + row.event_count; event++) {
        int64_t start_ns = item_start_ns(trace, layout->item_of_event[event]);
        int64_t duration_ns = item_duration_ns(trace, layout->item_of_event[event]);
        count_item(survivors, bit_length((start_ns ^ previous_ns) | duration_ns),
                   detail_spares(spared, start_ns, start_ns + duration_ns));
        previous_ns = start_ns;
    }
}

// A cell keeps up to four samples, as one cell a quarter as long would keep one.
void survivors_add_samples(struct survivors *survivors, const struct trace *trace,
                           struct interval spared) {
    int64_t previous_ns = -1;
    for (size_t index = 0; index < trace->samples.count; index++) {
        int64_t time_ns = trace->samples.items[index].time_ns;
        count_item(survivors, bit_length(time_ns ^ previous_ns) + 2,
                   detail_spares(spared, time_ns, time_ns));
        previous_ns = time_ns;
    }
}

int64_t survivors_at(const struct survivors *survivors, int shift) {
    int64_t count = 0;
    for (int lost = shift + 1; lost <= COARSEST_SHIFT + 1; lost++) {
        count += survivors->lost_from_shift[lost];
    }
    return count;
}

struct thinner {
    const struct layout *full;
    const struct trace *trace;
    struct detail detail;
    bool *is_kept; // by item
};

static void keep_with_ancestors(const struct thinner *thinner, uint32_t item) {
    const struct spans *spans = &thinner->trace->spans;
    for (; item != NO_INDEX && !thinner->is_kept[item];
         item = item < spans->count ? spans->parent[item] : NO_INDEX) {
        thinner->is_kept[item] = true;
    }
}

static void choose_in_row(const struct thinner *thinner, struct row row) {
    const struct trace *trace = thinner->trace;
    int shift = thinner->detail.shift;
    uint32_t longest = NO_INDEX; // of the short events in the latest cell
    for (uint32_t event = row.first_event; event < row.first_event + row.event_count; event++) {
        uint32_t item = thinner->full->item_of_event[event];
        int64_t start_ns = item_start_ns(trace, item), duration_ns = item_duration_ns(trace, item);
        if (duration_ns >> shift > 0 ||
            detail_spares(thinner->detail.spared, start_ns, start_ns + duration_ns)) {
            keep_with_ancestors(thinner, longest);
            keep_with_ancestors(thinner, item);
            longest = NO_INDEX;
        } else if (longest == NO_INDEX ||
                   item_start_ns(trace, longest) >> shift != start_ns >> shift) {
            keep_with_ancestors(thinner, longest);
            longest = item;
        } else if (duration_ns > item_duration_ns(trace, longest)) {
            longest = item;
        }
    }
    keep_with_ancestors(thinner, longest);
}

// The tables lead to each name's longest span.
static void keep_longest_of_names(const struct thinner *thinner) {
    const struct trace *trace = thinner->trace;
    if (trace->labels.count > MOST_NAMES) {
        return;
    }
    index_array longest = {0};
    array_extend(longest, trace->labels.count, NO_INDEX);
    for (uint32_t span = 0; span < trace->spans.count; span++) {
        uint32_t *best = &longest.items[trace->spans.label[span]];
        if (*best == NO_INDEX || trace->spans.duration_ns[span] > trace->spans.duration_ns[*best]) {
            *best = span;
        }
    }
    for (size_t label = 0; label < longest.count; label++) {
        keep_with_ancestors(thinner, longest.items[label]);
    }
}

static uint32_t choose_items(const struct thinner *thinner) {
    const struct spans *spans = &thinner->trace->spans;
    for (size_t row = 0; row < thinner->full->rows.count; row++) {
        choose_in_row(thinner, thinner->full->rows.items[row]);
    }
    keep_longest_of_names(thinner);
    for (uint32_t span = 0; span < spans->count; span++) {
        if (thinner->is_kept[span]) {
            keep_with_ancestors(thinner, spans->launch[span]);
        }
    }
    uint32_t count = 0;
    for (uint32_t item = 0; item < thinner->full->event_count; item++) {
        count += thinner->is_kept[item];
    }
    return count;
}

static void extend(struct drawn_extent *extent, struct drawn_extent later) {
    extent->start_ns = extent->count > 0 ? extent->start_ns : later.start_ns;
    extent->end_ns = later.end_ns;
    extent->busy_ns += later.busy_ns;
    extent->count += later.count;
}

// An event that is left out joins the kept one before it, or else the next, which is in its cell.
// One that is spared stands for itself alone.
static void copy_row(const struct thinner *thinner, struct row row, struct layout *thin) {
    const struct trace *trace = thinner->trace;
    int shift = thinner->detail.shift;
    uint32_t first_event = thin->event_count;
    struct drawn_extent waiting = {0};
    int64_t open_cell = -1;
    for (uint32_t event = row.first_event; event < row.first_event + row.event_count; event++) {
        uint32_t item = thinner->full->item_of_event[event];
        struct drawn_extent own = item_extent(trace, item);
        int64_t cell = own.start_ns >> shift;
        thin->event_of_item[item] = thinner->is_kept[item] ? thin->event_count : NO_INDEX;
        if (thinner->is_kept[item]) {
            extend(&waiting, own);
            thin->extents[thin->event_count] = waiting;
            thin->item_of_event[thin->event_count++] = item;
            waiting = (struct drawn_extent){0};
            open_cell = detail_spares(thinner->detail.spared, own.start_ns, own.end_ns) ? -1 : cell;
        } else {
            extend(cell == open_cell ? &thin->extents[thin->event_count - 1] : &waiting, own);
        }
    }
    array_push(thin->rows, (struct row){first_event, thin->event_count - first_event});
}

struct layout layout_thin(const struct layout *full, const struct trace *trace,
                          struct detail detail) {
    struct thinner thinner = {.full = full,
                              .trace = trace,
                              .detail = detail,
                              .is_kept = memory_allocate(full->event_count, sizeof(bool))};
    uint32_t count = choose_items(&thinner);
    struct layout thin = {.bands = full->bands,
                          .band_of_track = full->band_of_track,
                          .event_of_item = memory_allocate(full->event_count, sizeof(uint32_t)),
                          .item_of_event = memory_allocate(count, sizeof(uint32_t)),
                          .extents = memory_allocate(count, sizeof(struct drawn_extent))};
    for (size_t row = 0; row < full->rows.count; row++) {
        copy_row(&thinner, full->rows.items[row], &thin);
    }
    memory_free(thinner.is_kept);
    return thin;
}

void samples_thin(const struct trace *trace, const uint32_t *samples, size_t count,
                  struct detail detail, index_array *kept) {
    const struct sample *all = trace->samples.items;
    for (size_t first = 0, end = 0; first < count; first = end) {
        int64_t cell = all[samples[first]].time_ns >> detail.shift;
        size_t lowest = first, highest = first;
        for (; end < count && all[samples[end]].time_ns >> detail.shift == cell; end++) {
            lowest = all[samples[end]].value < all[samples[lowest]].value ? end : lowest;
            highest = all[samples[end]].value > all[samples[highest]].value ? end : highest;
        }
        for (size_t at = first; at < end; at++) {
            int64_t time_ns = all[samples[at]].time_ns;
            if (at == first || at == lowest || at == highest || at == end - 1 ||
                detail_spares(detail.spared, time_ns, time_ns)) {
                array_push(*kept, samples[at]);
            }
        }
    }
}
