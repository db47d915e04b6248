// Ranks enter a collective when they please, but leave it together. So the difference between two
// ranks' ends is that between their clocks, give or take, and its median is the estimate. Ranks
// that share no group with the lowest are reached through others, round by round. Messages serve
// only for ranks that no collective reaches.
#include <stdlib.h>

#include "base/sort.h"
#include "questions/ranks/parts.h"

// A collective's end on the lowest rank's clock, by the first of its members whose offset was
// known.
struct clock_anchor {
    int64_t end_ns, uncertainty_ns, duration_ns;
    bool is_set;
};

typedef ARRAY(int64_t) time_array;

#define LEAST_BLOCKED_RATIO 2

ORDER_IF(is_less, int64_t, *left < *right)

static void set_anchors(struct clock_anchor *anchors, const struct rank_row *row) {
    for (uint32_t call = 0; call < row->own->call_count; call++) {
        uint32_t collective = row->collective_of_call[call];
        if (collective != NO_INDEX && !anchors[collective].is_set) {
            anchors[collective] = (struct clock_anchor){
                .end_ns = time_between(row->clock_offset_ns, rank_call(row, call)->end_ns),
                .uncertainty_ns = row->clock_uncertainty_ns,
                .duration_ns = rank_call(row, call)->end_ns - rank_call(row, call)->start_ns,
                .is_set = true};
        }
    }
}

// The wider of a 95% interval for the median, which assumes no distribution, and the distance
// within which half the samples lie. The second does not shrink with more samples, as a bias would
// not.
static int64_t measure_uncertainty(time_array *sorted, int64_t median_ns) {
    size_t count = sorted->count;
    size_t outside = (size_t)fmax((double)count / 2 - 0.98 * sqrt((double)count) - 0.5, 0);
    int64_t interval_ns = larger(time_between(sorted->items[outside], median_ns),
                                 time_between(median_ns, sorted->items[count - 1 - outside]));
    for (size_t index = 0; index < count; index++) {
        sorted->items[index] = llabs(time_between(median_ns, sorted->items[index]));
    }
    array_sort(*sorted, is_less);
    return larger(interval_ns, sorted->items[count / 2]);
}

// A small message is buffered, and may be received long after its send has ended. The two surely
// end together only if one of them waited for the other.
static bool has_blocked(const struct clock_anchor *anchor, const struct collective_call *call) {
    int64_t duration_ns = call->end_ns - call->start_ns;
    return larger(duration_ns, anchor->duration_ns) / LEAST_BLOCKED_RATIO >
           smaller(duration_ns, anchor->duration_ns);
}

static void estimate(struct rank_row *row, const struct clock_anchor *anchors, bool uses_messages,
                     time_array *differences) {
    differences->count = 0;
    int64_t inherited_ns = 0;
    for (uint32_t call = 0; call < row->own->call_count; call++) {
        uint32_t collective = row->collective_of_call[call];
        const struct clock_anchor *anchor = collective == NO_INDEX ? NULL : &anchors[collective];
        if (anchor && anchor->is_set &&
            (!rank_call_is_message(row, call) ||
             (uses_messages && has_blocked(anchor, rank_call(row, call))))) {
            array_push(*differences, time_between(anchor->end_ns, rank_call(row, call)->end_ns));
            inherited_ns = inherited_ns == UNKNOWN || anchor->uncertainty_ns == UNKNOWN
                               ? UNKNOWN
                               : larger(inherited_ns, anchor->uncertainty_ns);
        }
    }
    size_t count = differences->count;
    if (count > 0) {
        array_sort(*differences, is_less);
        int64_t lower_ns = differences->items[(count - 1) / 2];
        row->clock_offset_ns = lower_ns + time_between(lower_ns, differences->items[count / 2]) / 2;
        row->clock_uncertainty_ns =
            count == 1 || inherited_ns == UNKNOWN
                ? UNKNOWN
                : add_saturating(inherited_ns,
                                 measure_uncertainty(differences, row->clock_offset_ns));
    }
}

// The devices of one source are neighbours, and have one clock.
static bool shares_clock(const struct rank_row *left, const struct rank_row *right) {
    return left->digest == right->digest && left->own->source == right->own->source;
}

void ranks_estimate_clocks(struct ranks *ranks) {
    struct rank_row *rows = ranks->rows.items;
    size_t count = ranks->rows.count;
    size_t lowest = 0; // of those with collectives
    for (size_t index = count; index-- > 0;) {
        rows[index].clock_offset_ns = rows[index].clock_uncertainty_ns = UNKNOWN;
        lowest = rows[index].own->call_count > 0 ? index : lowest;
    }
    rows[lowest].clock_offset_ns = rows[lowest].clock_uncertainty_ns = 0;
    struct clock_anchor *anchors = memory_allocate(ranks->collectives.count, sizeof *anchors);
    time_array differences = {0};
    index_array reached = {0};
    array_push(reached, (uint32_t)lowest);
    bool uses_messages = false;
    for (size_t anchored = 0; anchored < reached.count || !uses_messages;) {
        uses_messages = anchored == reached.count;
        for (; anchored < reached.count; anchored++) {
            set_anchors(anchors, &rows[reached.items[anchored]]);
        }
        for (uint32_t index = 0; index < count; index++) {
            struct rank_row *row = &rows[index];
            if (row->clock_offset_ns != UNKNOWN) {
                continue;
            }
            if (index > 0 && shares_clock(row - 1, row) && row[-1].clock_offset_ns != UNKNOWN) {
                row->clock_offset_ns = row[-1].clock_offset_ns;
                row->clock_uncertainty_ns = row[-1].clock_uncertainty_ns;
            } else {
                estimate(row, anchors, uses_messages, &differences);
            }
            if (row->clock_offset_ns != UNKNOWN) {
                array_push(reached, index);
            }
        }
    }
    memory_free(anchors);
}
