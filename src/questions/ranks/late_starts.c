// A profiler takes its time to start, and longer on some ranks than on others. Those that are ready
// wait for the rest at their first meeting, and a rank that has so waited is as late for its next.
#include "base/sort.h"
#include "questions/ranks/parts.h"

#define LEAST_PART_OF_RUN 100 // a wait of under a hundredth is not worth telling apart

struct arrival {
    int64_t last_start_ns;
    uint32_t collective, row;
};

ORDER_BY(meets_earlier, arrival, RISING(last_start_ns) RISING(collective))

// `began_ns` has, for each row, the latest start among its own recording and those it has met.
static void judge_meeting(struct ranks *ranks, const struct arrival *members, int64_t *began_ns) {
    struct collective *collective = &ranks->collectives.items[members->collective];
    int64_t earliest_ns = INT64_MAX, latest_ns = INT64_MIN;
    for (int64_t index = 0; index < collective->member_count; index++) {
        earliest_ns = smaller(earliest_ns, began_ns[members[index].row]);
        latest_ns = larger(latest_ns, began_ns[members[index].row]);
    }
    collective->is_late_start =
        collective->wait_ns > ranks->duration_ns / LEAST_PART_OF_RUN &&
        time_between(earliest_ns, began_ns[collective->last_row]) > collective->wait_ns / 2;
    for (int64_t index = 0; index < collective->member_count; index++) {
        began_ns[members[index].row] = latest_ns;
    }
}

void ranks_find_late_starts(struct ranks *ranks) {
    int64_t *began_ns = memory_allocate(ranks->rows.count, sizeof *began_ns);
    ARRAY(struct arrival) members = {0};
    for (uint32_t index = 0; index < ranks->rows.count; index++) {
        const struct rank_row *row = &ranks->rows.items[index];
        began_ns[index] = ranks_align(ranks, row, row->own->first_ns);
    }
    ARRAY_EACH (const struct attendance, own, ranks->attendances) {
        int64_t start_ns = ranks->collectives.items[own->collective].last_start_ns;
        array_push(members, (struct arrival){.last_start_ns = start_ns,
                                             .collective = own->collective,
                                             .row = own->row});
    }
    array_sort(members, meets_earlier);
    for (size_t first = 0; first < members.count;) {
        judge_meeting(ranks, &members.items[first], began_ns);
        first += (size_t)ranks->collectives.items[members.items[first].collective].member_count;
    }
    array_free(members);
}
