// Pairs sends with receives where the trace does not name their peers. The two sides of a message
// that one of them waited for end together, so the closest ends are paired first.
#include <inttypes.h>

#include "base/sort.h"
#include "base/units.h"
#include "questions/ranks/parts.h"

#define KERNEL_TOLERANCE_NS (50 * MICROSECOND)
#define THREAD_TOLERANCE_NS MILLISECOND // a thread has to be woken

enum {
    MOST_NEIGHBOURS = 8
};

struct message_half {
    int64_t start_ns, end_ns;
    uint32_t row, call;
};

struct message_pair {
    int64_t miss_ns;
    const struct message_half *halves[2];
};

static bool ends_earlier(const void *left, const void *right) {
    return ((const struct message_half *)left)->end_ns <
           ((const struct message_half *)right)->end_ns;
}

static bool is_closer(const void *left, const void *right) {
    return ((const struct message_pair *)left)->miss_ns <
           ((const struct message_pair *)right)->miss_ns;
}

static const struct collective_call *call_of(const struct ranks *ranks,
                                             const struct message_half *half) {
    return rank_call(&ranks->rows.items[half->row], half->call);
}

// The second ends later.
static bool may_pair(const struct ranks *ranks, const struct message_half *first,
                     const struct message_half *second) {
    const struct collective_call *calls[] = {call_of(ranks, first), call_of(ranks, second)};
    int64_t tolerance_ns = ranks->rows.items[first->row].own->has_host_calls ? THREAD_TOLERANCE_NS
                                                                             : KERNEL_TOLERANCE_NS;
    return first->row != second->row &&
           time_between(first->end_ns, second->end_ns) <= tolerance_ns &&
           (calls[0]->operation != calls[1]->operation || !call_has_direction(calls[0])) &&
           (second->start_ns < first->end_ns || calls[0]->operation == OPERATION_SEND);
}

static void join(struct ranks *ranks, const struct message_pair *pairing) {
    bool is_reversed = call_of(ranks, pairing->halves[0])->operation == OPERATION_RECEIVE ||
                       call_of(ranks, pairing->halves[1])->operation == OPERATION_SEND;
    const struct message_half *from = pairing->halves[is_reversed],
                              *to = pairing->halves[!is_reversed];
    struct rank_row *sender = &ranks->rows.items[from->row],
                    *receiver = &ranks->rows.items[to->row];
    if (sender->collective_of_call[from->call] != NO_INDEX ||
        receiver->collective_of_call[to->call] != NO_INDEX) {
        return;
    }
    sender->collective_of_call[from->call] = receiver->collective_of_call[to->call] =
        (uint32_t)ranks->collectives.count;
    bool has_direction =
        call_has_direction(call_of(ranks, from)) || call_has_direction(call_of(ranks, to));
    bool is_swapped = !has_direction && sender->rank > receiver->rank;
    struct buffer name = {0};
    buffer_printf(&name, "%" PRId64 " %s %" PRId64, (is_swapped ? receiver : sender)->rank,
                  has_direction ? "→" : "↔", (is_swapped ? sender : receiver)->rank);
    string_id group = strings_intern(&ranks->strings, buffer_text(&name));
    array_push(ranks->collectives,
               (struct collective){.group = strings_text(&ranks->strings, group),
                                   .name = MESSAGE_NAME,
                                   .step = call_of(ranks, from)->step,
                                   .operation = OPERATION_SEND,
                                   .is_message = true});
    buffer_free(&name);
}

void ranks_pair_messages(struct ranks *ranks) {
    ARRAY(struct message_half) halves = {0};
    for (uint32_t index = 0; index < ranks->rows.count; index++) {
        const struct rank_row *row = &ranks->rows.items[index];
        for (uint32_t at = 0; at < row->own->call_count; at++) {
            const struct collective_call *call = rank_call(row, at);
            if (row->collective_of_call[at] == NO_INDEX && rank_call_is_message(row, at)) {
                array_push(halves, (struct message_half){
                                       .start_ns = ranks_align(ranks, row, call->start_ns),
                                       .end_ns = ranks_align(ranks, row, call->end_ns),
                                       .row = index,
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
            if (may_pair(ranks, first, second)) {
                array_push(pairings,
                           (struct message_pair){time_between(first->end_ns, second->end_ns),
                                                 {first, second}});
            }
        }
    }
    array_sort(pairings, is_closer);
    for (size_t index = 0; index < pairings.count; index++) {
        join(ranks, &pairings.items[index]);
    }
    array_free(pairings);
    array_free(halves);
}
