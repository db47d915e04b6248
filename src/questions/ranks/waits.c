// Splits each call into waiting for the last rank and transferring, and sums those by collective,
// kind, rank and step.
#include "base/sort.h"
#include "questions/common/sums.h"
#include "questions/ranks/parts.h"

// A rank whose clock could not be aligned is left out of collectives, since its starts cannot be
// compared. Its messages stay: they were paired on the clocks as they are, or not waited for.
static void find_arrivals(struct ranks *ranks) {
    ARRAY_EACH (struct collective, collective, ranks->collectives) {
        collective->member_count = 0;
        collective->start_ns = INT64_MAX;
        collective->next_to_last_start_ns = collective->last_start_ns = UNKNOWN;
        collective->end_ns = collective->bytes = collective->group_size = UNKNOWN;
    }
    for (uint32_t index = 0; index < ranks->rows.count; index++) {
        struct rank_row *row = &ranks->rows.items[index];
        for (uint32_t at = 0; at < row->own->call_count; at++) {
            if ((row->clock_offset_ns == UNKNOWN && !rank_call_is_message(row, at)) ||
                row->collective_of_call[at] == NO_INDEX) {
                row->collective_of_call[at] = NO_INDEX;
                continue;
            }
            const struct collective_call *call = rank_call(row, at);
            struct collective *collective = &ranks->collectives.items[row->collective_of_call[at]];
            int64_t start_ns = ranks_align(ranks, row, call->start_ns);
            collective->member_count++;
            collective->start_ns = smaller(collective->start_ns, start_ns);
            collective->end_ns = larger(collective->end_ns, ranks_align(ranks, row, call->end_ns));
            collective->bytes = larger(collective->bytes, call->bytes);
            collective->group_size =
                collective->is_message ? 2 : larger(collective->group_size, call->group_size);
            collective->next_to_last_start_ns = larger(
                collective->next_to_last_start_ns, smaller(start_ns, collective->last_start_ns));
            if (start_ns > collective->last_start_ns) {
                collective->last_start_ns = start_ns;
                collective->last_rank = row->rank;
                collective->last_row = index;
                collective->last_span = call->span;
            }
        }
    }
}

ORDER_BY(starts_earlier, collective, RISING(start_ns))

// Drops those that only one rank has. Returns the new index of each, or NO_INDEX.
static uint32_t *order_collectives(struct ranks *ranks) {
    struct collective *collectives = ranks->collectives.items;
    uint32_t *places = memory_allocate(ranks->collectives.count, sizeof *places);
    size_t kept = 0;
    for (uint32_t index = 0; index < ranks->collectives.count; index++) {
        places[index] = NO_INDEX;
        collectives[index].number = index;
        if (collectives[index].member_count > 1) {
            collectives[kept++] = collectives[index];
        }
    }
    ranks->collectives.count = kept;
    array_sort(ranks->collectives, starts_earlier);
    for (uint32_t place = 0; place < kept; place++) {
        places[collectives[place].number] = place;
    }
    return places;
}

// Makes a cell for each step of each rank. If a rank repeats a step's number, the first counts.
static void lay_out_cells(struct ranks *ranks) {
    struct map first_entries = {0};
    for (size_t index = 0; index < ranks->rows.count; index++) {
        const struct rank_row *row = &ranks->rows.items[index];
        for (uint32_t at = 0; at < row->own->step_count; at++) {
            const struct rank_step *step = &row->digest->steps.items[row->own->first_step + at];
            uint32_t *cell = map_at(&ranks->cell_of_step, index, (uint64_t)step->number);
            if (*cell != NO_INDEX) {
                continue;
            }
            *cell = (uint32_t)ranks->cells.count;
            int64_t start_ns = ranks_align(ranks, row, step->start_ns);
            bool is_aligned = row->clock_offset_ns != UNKNOWN;
            array_push(ranks->cells,
                       (struct rank_cell){.rank = row->rank,
                                          .step = step->number,
                                          .start_ns = start_ns,
                                          .duration_ns = step->end_ns - step->start_ns,
                                          .late_ns = is_aligned ? 0 : UNKNOWN,
                                          .first_rank = UNKNOWN,
                                          .wait_ns = UNKNOWN,
                                          .caused_wait_ns = UNKNOWN});
            uint32_t *first = map_at(&first_entries, (uint64_t)step->number, 0);
            if (is_aligned &&
                (*first == NO_INDEX || start_ns < ranks->cells.items[*first].start_ns)) {
                *first = *cell;
            }
        }
    }
    ARRAY_EACH (struct rank_cell, cell, ranks->cells) {
        if (cell->late_ns != UNKNOWN) {
            const struct rank_cell *first =
                &ranks->cells.items[map_get(&first_entries, (uint64_t)cell->step, 0)];
            cell->late_ns = time_between(first->start_ns, cell->start_ns);
            cell->first_rank = first->rank;
        }
    }
}

static void split_call(struct ranks *ranks, uint32_t index, uint32_t at) {
    struct rank_row *row = &ranks->rows.items[index];
    const struct collective_call *call = rank_call(row, at);
    struct collective *collective = &ranks->collectives.items[row->collective_of_call[at]];
    // The root of a broadcast may be gone before the last rank comes, and so may a sender.
    int64_t wait_ns =
        smaller(time_between(ranks_align(ranks, row, call->start_ns), collective->last_start_ns),
                call->end_ns - call->start_ns);
    struct attendance attendance = {
        .wait_ns = wait_ns, .row = index, .call = at, .collective = row->collective_of_call[at]};
    array_push(ranks->attendances, attendance);
    int64_t transfer_ns = call->end_ns - call->start_ns - wait_ns;
    row->matched_count++;
    row->message_count += collective->is_message;
    row->last_count += collective->last_row == index;
    accumulate(&row->wait_ns, wait_ns);
    accumulate(&row->transfer_ns, transfer_ns);
    accumulate(&collective->wait_ns, wait_ns);
    accumulate(&collective->transfer_ns, transfer_ns);
    if (call->bytes != UNKNOWN) {
        accumulate(&row->bytes, call->bytes);
        accumulate(&row->sized_transfer_ns, transfer_ns);
    }
    uint32_t cell = map_get(&ranks->cell_of_step, index, (uint64_t)call->step);
    if (cell != NO_INDEX) {
        accumulate(&ranks->cells.items[cell].wait_ns, wait_ns);
        ranks->cells.items[cell].caused_wait_ns = 0;
    }
}

static void split_calls(struct ranks *ranks, const uint32_t *places) {
    for (uint32_t index = 0; index < ranks->rows.count; index++) {
        struct rank_row *row = &ranks->rows.items[index];
        row->first_attendance = ranks->attendances.count;
        row->wait_ns = row->transfer_ns = row->bytes = UNKNOWN;
        for (uint32_t call = 0; call < row->own->call_count; call++) {
            ranks->point_to_point_count += rank_call_is_message(row, call);
            uint32_t *collective = &row->collective_of_call[call];
            *collective = *collective == NO_INDEX ? NO_INDEX : places[*collective];
            if (*collective != NO_INDEX) {
                split_call(ranks, index, call);
            }
        }
        row->caused_wait_ns = row->matched_count > 0 ? 0 : UNKNOWN;
        row->unmatched_count = row->own->call_count - row->matched_count;
        row->gigabytes_per_second = share_of(row->bytes, row->sized_transfer_ns);
        ranks->unmatched_count += row->unmatched_count;
        ranks->compared_count += row->matched_count > 0;
    }
}

void ranks_charge_waits(struct ranks *ranks) {
    ARRAY_EACH (const struct attendance, attendance, ranks->attendances) {
        const struct collective *collective = &ranks->collectives.items[attendance->collective];
        if (collective->is_late_start) {
            continue;
        }
        accumulate(&ranks->rows.items[collective->last_row].caused_wait_ns, attendance->wait_ns);
        int64_t step = rank_call(&ranks->rows.items[attendance->row], attendance->call)->step;
        uint32_t cell = map_get(&ranks->cell_of_step, collective->last_row, (uint64_t)step);
        if (cell != NO_INDEX) {
            accumulate(&ranks->cells.items[cell].caused_wait_ns, attendance->wait_ns);
        }
    }
}

static void sum_kinds(struct ranks *ranks) {
    struct map indices = {0};
    ARRAY_EACH (const struct collective, collective, ranks->collectives) {
        string_id name = strings_intern(&ranks->strings, collective->name);
        uint32_t *index =
            map_at(&indices, strings_intern(&ranks->strings, collective->group), name);
        if (*index == NO_INDEX) {
            *index = (uint32_t)ranks->kinds.count;
            array_push(ranks->kinds, (struct collective_kind){.group = collective->group,
                                                              .name = collective->name,
                                                              .is_message = collective->is_message,
                                                              .bytes = UNKNOWN,
                                                              .group_size = collective->group_size,
                                                              .operation = collective->operation});
        }
        struct collective_kind *kind = &ranks->kinds.items[*index];
        kind->count++;
        accumulate(&kind->wait_ns, collective->wait_ns);
        accumulate(&kind->transfer_ns, collective->transfer_ns);
        if (collective->bytes != UNKNOWN) {
            accumulate(&kind->bytes, collective->bytes);
            accumulate(&kind->sized_transfer_ns, collective->transfer_ns);
        }
    }
    ARRAY_EACH (struct collective_kind, kind, ranks->kinds) {
        kind->gigabytes_per_second = share_of(kind->bytes, kind->sized_transfer_ns);
        kind->bus_gigabytes_per_second =
            kind->gigabytes_per_second * call_bus_factor(kind->operation, kind->group_size);
    }
}

void ranks_measure_waits(struct ranks *ranks) {
    find_arrivals(ranks);
    lay_out_cells(ranks);
    split_calls(ranks, order_collectives(ranks));
    ARRAY_EACH (struct collective, collective, ranks->collectives) {
        collective->wait_ns /= collective->member_count - 1;
        collective->transfer_ns /= collective->member_count;
        ranks->message_count += collective->is_message;
        ranks->collective_count += !collective->is_message;
        ranks->incomplete_count +=
            collective->member_count < larger(collective->expected_count, collective->group_size);
    }
    sum_kinds(ranks);
}
