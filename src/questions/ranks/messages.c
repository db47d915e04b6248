// Pairs sends with receives where the trace does not name their peers. The two sides of a message
// that one of them waited for end together, so the closest ends are paired first.
#include <inttypes.h>
#include <stdio.h>

#include "base/sort.h"
#include "base/units.h"
#include "questions/ranks/parts.h"

#define KERNEL_TOLERANCE_NS (50 * MICROSECOND)
#define THREAD_TOLERANCE_NS MILLISECOND // a thread has to be woken

#define MOST_NEIGHBOURS 8

struct message_half {
    int64_t start_ns, end_ns;
    const struct rank_row *row;
    uint32_t call;
};

struct message_pair {
    int64_t miss_ns;
    const struct message_half *halves[2];
};

ORDER_BY(ends_earlier, message_half, RISING(end_ns))

ORDER_BY(is_closer, message_pair, RISING(miss_ns))

// The second ends later.
static bool may_pair(const struct message_half *first, const struct message_half *second) {
    const struct collective_call *call = rank_call(first->row, first->call);
    int64_t tolerance_ns =
        first->row->own->has_host_calls ? THREAD_TOLERANCE_NS : KERNEL_TOLERANCE_NS;
    return first->row != second->row &&
           time_between(first->end_ns, second->end_ns) <= tolerance_ns &&
           (call->operation != rank_call(second->row, second->call)->operation ||
            !call_has_direction(call)) &&
           (second->start_ns < first->end_ns || call->operation == OPERATION_SEND);
}

static void join(struct ranks *ranks, const struct message_half *const halves[2]) {
    const struct collective_call *calls[] = {rank_call(halves[0]->row, halves[0]->call),
                                             rank_call(halves[1]->row, halves[1]->call)};
    uint32_t *first = &halves[0]->row->collective_of_call[halves[0]->call];
    uint32_t *second = &halves[1]->row->collective_of_call[halves[1]->call];
    if (*first != NO_INDEX || *second != NO_INDEX) {
        return;
    }
    *first = *second = (uint32_t)ranks->collectives.count;
    size_t sender =
        calls[0]->operation == OPERATION_RECEIVE || calls[1]->operation == OPERATION_SEND;
    int64_t from = halves[sender]->row->rank, to = halves[!sender]->row->rank;
    char name[48];
    if (call_has_direction(calls[0]) || call_has_direction(calls[1])) {
        snprintf(name, sizeof name, "%" PRId64 " → %" PRId64, from, to);
    } else {
        snprintf(name, sizeof name, "%" PRId64 " ↔ %" PRId64, smaller(from, to), larger(from, to));
    }
    string_id group = strings_intern(&ranks->strings, text_of(name));
    array_push(ranks->collectives,
               (struct collective){.group = strings_text(&ranks->strings, group),
                                   .name = MESSAGE_NAME,
                                   .step = calls[sender]->step,
                                   .operation = OPERATION_SEND,
                                   .is_message = true});
}

void ranks_pair_messages(struct ranks *ranks) {
    ARRAY(struct message_half) halves = {0};
    ARRAY_EACH (const struct rank_row, row, ranks->rows) {
        for (uint32_t at = 0; at < row->own->call_count; at++) {
            const struct collective_call *call = rank_call(row, at);
            if (row->collective_of_call[at] == NO_INDEX && rank_call_is_message(row, at)) {
                array_push(halves, (struct message_half){
                                       .start_ns = ranks_align(ranks, row, call->start_ns),
                                       .end_ns = ranks_align(ranks, row, call->end_ns),
                                       .row = row,
                                       .call = at});
            }
        }
    }
    array_sort(halves, ends_earlier);
    ARRAY(struct message_pair) pairings = {0};
    for (size_t index = 0; index < halves.count; index++) {
        for (size_t next = index + 1; next < halves.count && next <= index + MOST_NEIGHBOURS;
             next++) {
            const struct message_half *first = &halves.items[index], *second = &halves.items[next];
            if (may_pair(first, second)) {
                int64_t miss_ns = time_between(first->end_ns, second->end_ns);
                array_push(pairings, (struct message_pair){miss_ns, {first, second}});
            }
        }
    }
    array_sort(pairings, is_closer);
    for (size_t index = 0; index < pairings.count; index++) {
        join(ranks, pairings.items[index].halves);
    }
    array_free(pairings);
    array_free(halves);
}
