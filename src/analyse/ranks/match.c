// Which calls are one collective. Every member of a group makes the same calls in the same order,
// so the nth of one rank is the nth of all. Counting starts afresh with each step, which confines
// the harm of a lost kernel; a rank whose calls then differ from the others' is matched by time.
// The messages from one rank to another are a group of two.
#include <inttypes.h>
#include <stdlib.h>

#include "analyse/ranks/parts.h"
#include "base/map.h"
#include "base/sort.h"
#include "base/units.h"

#define END_TOLERANCE_NS (50 * MICROSECOND)

enum {
    MOST_SKIPPED = 8, // calls by which one recording may start before another
    FEWEST_TO_FIT = 3,
};

struct entry {
    int64_t step;
    string_id group;
    uint32_t call;
};

// The calls of one rank in one group and step.
struct sequence {
    int64_t step;
    string_id group;
    uint32_t row, count;
    size_t first_entry;
    const struct sequence *model; // the one that it is matched against
    uint32_t first_collective;    // of a model
    bool is_matched;
};

struct matcher {
    struct ranks *ranks;
    ARRAY(struct entry) entries;
    ARRAY(struct sequence) sequences;
    struct map group_sizes; // how many ranks have each
    bool has_one_pair;      // only two ranks make unlabelled exchanges, so each is the other's peer
};

static struct rank_row *row_of(const struct matcher *matcher, const struct sequence *sequence) {
    return &matcher->ranks->rows.items[sequence->row];
}

static const struct collective_call *call_at(const struct matcher *matcher,
                                             const struct sequence *sequence, uint32_t position) {
    return rank_call(row_of(matcher, sequence),
                     matcher->entries.items[sequence->first_entry + position].call);
}

static bool is_message_at(const struct matcher *matcher, const struct sequence *sequence,
                          uint32_t position) {
    return rank_call_is_message(row_of(matcher, sequence),
                                matcher->entries.items[sequence->first_entry + position].call);
}

static struct text name_at(const struct matcher *matcher, const struct sequence *sequence,
                           uint32_t position) {
    const struct collective_call *call = call_at(matcher, sequence, position);
    return is_message_at(matcher, sequence, position)
               ? MESSAGE_NAME
               : strings_text(&row_of(matcher, sequence)->digest->strings, call->name);
}

static void join(const struct matcher *matcher, const struct sequence *sequence, uint32_t position,
                 uint32_t place) {
    uint32_t collective = sequence->model->first_collective + place;
    row_of(matcher, sequence)
        ->collective_of_call[matcher->entries.items[sequence->first_entry + position].call] =
        collective;
    matcher->ranks->collectives.items[collective].member_count++;
}

static bool entry_precedes(const void *left_item, const void *right_item) {
    const struct entry *left = left_item, *right = right_item;
    return left->group != right->group ? left->group < right->group : left->step < right->step;
}

static bool sequence_precedes(const void *left_item, const void *right_item) {
    const struct sequence *left = left_item, *right = right_item;
    return left->group != right->group ? left->group < right->group
           : left->step != right->step ? left->step < right->step
                                       : left->count > right->count;
}

// Streams may be numbered differently on each rank. Where `peer` has as many, they pair up in
// order.
static string_id name_group(struct ranks *ranks, const struct rank_row *row,
                            const struct collective_call *call, const struct text *peer_streams,
                            struct buffer *name) {
    const struct strings *strings = &row->digest->strings;
    name->length = 0;
    if (call_has_direction(call)) {
        bool sends = call->operation == OPERATION_SEND;
        buffer_printf(name, "%" PRId64 " → %" PRId64 "%s", sends ? row->rank : call->peer,
                      sends ? call->peer : row->rank, call->group == EMPTY_STRING ? "" : " in ");
        buffer_append(name, strings_text(strings, call->group));
    } else if (row->own->has_host_calls) { // which are never one collective with kernels
        buffer_append(name, call->group == EMPTY_STRING ? TEXT("host") : TEXT("host "));
        buffer_append(name, strings_text(strings, call->group));
    } else if (call->group == EMPTY_STRING) {
        buffer_append(name, TEXT("stream "));
        buffer_append(name, peer_streams ? peer_streams[call->stream_order]
                                         : strings_text(strings, call->stream));
    } else {
        buffer_append(name, strings_text(strings, call->group));
    }
    return strings_intern(&ranks->strings, buffer_text(name));
}

static void add_sequences(struct matcher *matcher, uint32_t index, bool uses_steps,
                          const struct text *peer_streams) {
    struct rank_row *row = &matcher->ranks->rows.items[index];
    row->collective_of_call = memory_allocate(row->own->call_count, sizeof(uint32_t));
    size_t first = matcher->entries.count;
    struct buffer name = {0};
    for (uint32_t call = 0; call < row->own->call_count; call++) {
        row->collective_of_call[call] = NO_INDEX;
        bool has_peer = rank_call(row, call)->peer != UNKNOWN ||
                        (matcher->has_one_pair && !call_has_direction(rank_call(row, call)));
        if (rank_call_is_message(row, call) && !has_peer) {
            continue;
        }
        array_push(matcher->entries,
                   (struct entry){
                       uses_steps ? rank_call(row, call)->step : UNKNOWN,
                       name_group(matcher->ranks, row, rank_call(row, call), peer_streams, &name),
                       call});
    }
    buffer_free(&name);
    if (matcher->entries.count > first) {
        sort_stable(&matcher->entries.items[first], matcher->entries.count - first,
                    sizeof(struct entry), entry_precedes);
    }
    for (size_t at = first; at < matcher->entries.count; at++) {
        const struct entry *entry = &matcher->entries.items[at];
        if (at == first || entry[-1].group != entry->group) {
            uint32_t *size = map_at(&matcher->group_sizes, entry->group, 0);
            *size = *size == NO_INDEX ? 1 : *size + 1;
        }
        if (at == first || entry_precedes(entry - 1, entry)) {
            array_push(matcher->sequences,
                       (struct sequence){entry->step, entry->group, index, 0, at});
        }
        array_last(matcher->sequences).count++;
    }
}

static void list_sequences(struct matcher *matcher) {
    const struct ranks *ranks = matcher->ranks;
    const struct rank_row *peer = ranks->rows.items;
    bool uses_steps = true;
    for (size_t index = 0; index < ranks->rows.count; index++) {
        const struct rank_row *row = &ranks->rows.items[index];
        uses_steps &= row->own->step_count > 0 || row->own->call_count == 0;
        peer = row->own->stream_count > peer->own->stream_count ? row : peer;
    }
    struct text *streams = memory_allocate(peer->own->stream_count + 1, sizeof *streams);
    for (uint32_t index = 0; index < peer->own->call_count; index++) {
        const struct collective_call *call = rank_call(peer, index);
        if (call->group == EMPTY_STRING && !call_has_direction(call)) {
            streams[call->stream_order] = strings_text(&peer->digest->strings, call->stream);
        }
    }
    for (uint32_t index = 0; index < ranks->rows.count; index++) {
        bool pairs_up = ranks->rows.items[index].own->stream_count == peer->own->stream_count;
        add_sequences(matcher, index, uses_steps, pairs_up ? streams : NULL);
    }
    memory_free(streams);
    array_sort(matcher->sequences, sequence_precedes);
}

// How far a call's end lies after the end of one of the model's.
static int64_t end_difference(const struct matcher *matcher, const struct sequence *sequence,
                              uint32_t position, uint32_t place) {
    return time_between(call_at(matcher, sequence->model, place)->end_ns,
                        call_at(matcher, sequence, position)->end_ns);
}

// Pairs each call with the model's that ends nearest to it, and returns how many found one.
static uint32_t pair_by_time(const struct matcher *matcher, const struct sequence *sequence,
                             int64_t offset_ns, bool joins) {
    const struct sequence *model = sequence->model;
    uint32_t paired = 0;
    for (uint32_t position = 0, place = 0; position < sequence->count && place < model->count;
         position++) {
        int64_t miss_ns =
            llabs(time_between(offset_ns, end_difference(matcher, sequence, position, place)));
        for (; place + 1 < model->count; place++) {
            int64_t next_ns = llabs(
                time_between(offset_ns, end_difference(matcher, sequence, position, place + 1)));
            if (next_ns >= miss_ns) {
                break;
            }
            miss_ns = next_ns;
        }
        const struct collective_call *own = call_at(matcher, sequence, position);
        const struct collective_call *other = call_at(matcher, model, place);
        int64_t shorter_ns = smaller(own->end_ns - own->start_ns, other->end_ns - other->start_ns);
        if (miss_ns <= END_TOLERANCE_NS + shorter_ns / 8 &&
            text_equal(name_at(matcher, sequence, position), name_at(matcher, model, place))) {
            if (joins) {
                join(matcher, sequence, position, place);
            }
            paired++;
            place++;
        }
    }
    return paired;
}

// The offset from the model's clock under which most calls end with one of its, or UNKNOWN.
static int64_t fit_offset(const struct matcher *matcher, const struct sequence *sequence) {
    uint32_t model_count = sequence->model->count;
    uint32_t most =
        (uint32_t)larger(FEWEST_TO_FIT, smaller(sequence->count, model_count) * 3 / 4) - 1;
    int64_t best_ns = UNKNOWN;
    for (uint32_t skipped = 0; skipped <= MOST_SKIPPED; skipped++) {
        int64_t offsets_ns[] = {
            end_difference(matcher, sequence, 0, (uint32_t)smaller(skipped, model_count - 1)),
            end_difference(matcher, sequence, (uint32_t)smaller(skipped, sequence->count - 1), 0),
            end_difference(matcher, sequence, sequence->count - 1, model_count - 1),
        };
        for (size_t index = 0; index < COUNT_OF(offsets_ns); index++) {
            uint32_t paired = pair_by_time(matcher, sequence, offsets_ns[index], false);
            best_ns = paired > most ? offsets_ns[index] : best_ns;
            most = paired > most ? paired : most;
        }
    }
    return best_ns;
}

static bool is_in_order(const struct matcher *matcher, const struct sequence *sequence) {
    bool is_alike = sequence->count == sequence->model->count;
    for (uint32_t position = 0; position < sequence->count && is_alike; position++) {
        is_alike = text_equal(name_at(matcher, sequence, position),
                              name_at(matcher, sequence->model, position));
    }
    if (!is_alike || sequence->step != UNKNOWN) {
        return is_alike;
    }
    // With no step to count from, a recording may have as many calls and yet start at another.
    uint32_t middle = sequence->count / 2;
    return pair_by_time(matcher, sequence, end_difference(matcher, sequence, middle, middle),
                        false) > middle ||
           fit_offset(matcher, sequence) == UNKNOWN;
}

// They are sorted by length. The model is one of the commonest length, and of two the longer.
static void match_by_order(struct matcher *matcher, struct sequence *sequences, size_t count) {
    struct sequence *model = sequences;
    for (size_t index = 0, run = 0, longest_run = 0; index < count; index++) {
        run = index > 0 && sequences[index].count == sequences[index - 1].count ? run + 1 : 1;
        if (run > longest_run) {
            longest_run = run;
            model = &sequences[index + 1 - run];
        }
    }
    struct ranks *ranks = matcher->ranks;
    model->first_collective = (uint32_t)ranks->collectives.count;
    for (uint32_t place = 0; place < model->count; place++) {
        array_push(ranks->collectives,
                   (struct collective){
                       strings_text(&ranks->strings, model->group), name_at(matcher, model, place),
                       call_at(matcher, model, place)->step,
                       .expected_count = map_get(&matcher->group_sizes, model->group, 0),
                       .operation = call_at(matcher, model, place)->operation,
                       .is_message = is_message_at(matcher, model, place)});
    }
    for (struct sequence *sequence = sequences; sequence < sequences + count; sequence++) {
        sequence->model = model;
        sequence->is_matched = sequence == model || is_in_order(matcher, sequence);
        for (uint32_t position = 0; position < sequence->count && sequence->is_matched;
             position++) {
            join(matcher, sequence, position, position);
        }
    }
}

static void match_by_time(const struct matcher *matcher, const struct sequence *sequence) {
    int64_t own_ns = row_of(matcher, sequence)->clock_offset_ns;
    int64_t model_ns = row_of(matcher, sequence->model)->clock_offset_ns;
    int64_t offset_ns = own_ns != UNKNOWN && model_ns != UNKNOWN ? time_between(model_ns, own_ns)
                                                                 : fit_offset(matcher, sequence);
    if (offset_ns != UNKNOWN) {
        pair_by_time(matcher, sequence, offset_ns, true);
    }
}

// Exchanges that nothing explains may be an all-to-all's, or a pipeline's. Every rank has as many
// of the first, while the ends of a pipeline have half as many as its middle. Between two ranks
// they are messages either way, unless there is only one, which makes no pipeline.
static void classify_exchanges(struct matcher *matcher) {
    struct ranks *ranks = matcher->ranks;
    int64_t fewest = INT64_MAX, most = 0, exchanging_count = 0;
    for (size_t index = 0; index < ranks->rows.count; index++) {
        const struct rank_row *row = &ranks->rows.items[index];
        int64_t count = 0;
        for (uint32_t call = 0; call < row->own->call_count; call++) {
            count += rank_call(row, call)->operation == OPERATION_EXCHANGE;
        }
        fewest = count > 0 ? smaller(fewest, count) : fewest;
        most = larger(most, count);
        exchanging_count += count > 0;
    }
    bool are_uneven = fewest < most - most / 4;
    matcher->has_one_pair = exchanging_count == 2 && most > 1 && !are_uneven;
    for (size_t index = 0; index < ranks->rows.count; index++) {
        ranks->rows.items[index].exchanges_messages = are_uneven || matcher->has_one_pair;
    }
}

// A message that only one side was found for is free to be paired by time.
static void release_lone_calls(struct ranks *ranks) {
    for (size_t index = 0; index < ranks->rows.count; index++) {
        const struct rank_row *row = &ranks->rows.items[index];
        for (uint32_t call = 0; call < row->own->call_count; call++) {
            uint32_t *collective = &row->collective_of_call[call];
            if (*collective != NO_INDEX && ranks->collectives.items[*collective].member_count < 2) {
                *collective = NO_INDEX;
            }
        }
    }
}

void ranks_match(struct ranks *ranks) {
    struct matcher matcher = {ranks};
    classify_exchanges(&matcher);
    list_sequences(&matcher);
    struct sequence *sequences = matcher.sequences.items;
    for (size_t first = 0, end = 0; first < matcher.sequences.count; first = end) {
        while (end < matcher.sequences.count && sequences[end].group == sequences[first].group &&
               sequences[end].step == sequences[first].step) {
            end++;
        }
        match_by_order(&matcher, &sequences[first], end - first);
    }
    ranks_estimate_clocks(ranks);
    bool has_changed = false;
    for (size_t index = 0; index < matcher.sequences.count; index++) {
        if (!sequences[index].is_matched) {
            match_by_time(&matcher, &sequences[index]);
            has_changed = true;
        }
    }
    if (has_changed) {
        ranks_estimate_clocks(ranks);
    }
    release_lone_calls(ranks);
    ranks_pair_messages(ranks);
    array_free(matcher.entries);
    array_free(matcher.sequences);
    map_free(&matcher.group_sizes);
}
