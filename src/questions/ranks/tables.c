// The tables of a comparison of ranks.
#include "base/sort.h"
#include "questions/ranks/result.h"

#define ROW(...) COLUMN_OF(rank_row, __VA_ARGS__)
#define GPU(member, ...)                                                                           \
    NAMED_COLUMN(#member, rank_row, gpu.member, __VA_ARGS__, AS_DURATION, OR_NULL)

static const struct column row_columns[] = {
    ROW(rank, "as recorded, or else guessed", AS_NUMBER, HEADED("rank", 0)),
    ROW(clock_offset_ns, "ahead of the lowest rank's", AS_DURATION, OR_NULL, HEADED("clock", 0)),
    ROW(clock_uncertainty_ns, "of that offset", AS_DURATION, OR_NULL, HEADED("±", 0)),
    ROW(wait_ns, "for the last rank to come", AS_DURATION, OR_NULL, HEADED("waited", 0)),
    ROW(transfer_ns, "the rest of its calls' time", AS_DURATION, OR_NULL, HEADED("transfer", 0)),
    ROW(caused_wait_ns, "all others' wait for it", AS_DURATION, OR_NULL, HEADED("cost others", 0)),
    ROW(last_count, "how often it came last", AS_COUNT, HEADED("last", 1)),
    ROW(matched_count, "of its calls, those that met another rank's", AS_COUNT),
    ROW(unmatched_count, "those that did not", AS_COUNT),
    ROW(bytes, "of its matched calls that record a size", AS_BYTES, OR_NULL),
    ROW(gigabytes_per_second, "while those transferred", AS_REAL, OR_NULL),
    GPU(span_ns, "from its GPUs' first work to their last"),
    GPU(busy_ns, "with any work on the GPU"),
    GPU(compute_ns, "in kernels that compute", HEADED("compute", 0)),
    GPU(comm_ns, "in kernels that communicate", HEADED("comm", 5)),
    GPU(exposed_comm_ns, "of that, under no compute", HEADED("exposed", 3)),
    GPU(copy_ns, "in copies", HEADED("copies", 4)),
    GPU(exposed_copy_ns, "of that, under neither compute nor communication"),
    GPU(idle_ns, "of the span, with no work", HEADED("idle", 2)),
    NAMED_COLUMN("file", rank_row, path, "that holds its trace", AS_TEXT),
};

const struct table_type rank_row_type = TABLE_TYPE(rank_row, "rank_row", row_columns, "one rank");

#define KIND(...) COLUMN_OF(collective_kind, __VA_ARGS__)

static const struct column kind_columns[] = {
    KIND(name, "of the operation", AS_TEXT, HEADED("operation", 0)),
    KIND(group, "as recorded, or else a stream or a pair of ranks", AS_TEXT, HEADED("group", 0)),
    KIND(count, "of collectives or messages", AS_COUNT, HEADED("count", 0)),
    KIND(wait_ns, "the sum of their mean waits", AS_DURATION, HEADED("waiting", 0)),
    KIND(transfer_ns, "the sum of their mean transfers", AS_DURATION, HEADED("transfer", 0)),
    KIND(bytes, "of those that record a size", AS_BYTES, OR_NULL, HEADED("size", 1)),
    KIND(gigabytes_per_second, "while those transferred", AS_REAL, OR_NULL, HEADED("GB/s", 0)),
    KIND(bus_gigabytes_per_second, "on each link", AS_REAL, OR_NULL, HEADED("bus GB/s", 2)),
};

const struct table_type collective_kind_type = TABLE_TYPE(
    collective_kind, "rank_operation", kind_columns, "the collectives of one name in one group");

#define SINGLE(...) COLUMN_OF(collective, __VA_ARGS__)

static const struct column collective_columns[] = {
    SINGLE(name, "of the operation", AS_TEXT, HEADED("longest waits", 0)),
    SINGLE(group, "as recorded, or else a stream", AS_TEXT, HEADED("group", 2)),
    SINGLE(step, "that launched it", AS_NUMBER, OR_NULL, HEADED("step", 0)),
    SINGLE(start_ns, "when the first rank came", AS_TIME, HEADED("at", 0)),
    SINGLE(end_ns, "when the last rank left", AS_TIME),
    SINGLE(last_rank, "the last to come", AS_NUMBER, HEADED("last rank", 0)),
    SINGLE(wait_ns, "the mean of the other ranks", AS_DURATION, HEADED("waiting", 0)),
    SINGLE(transfer_ns, "the mean of all ranks", AS_DURATION, HEADED("transfer", 0)),
    SINGLE(bytes, "the largest size that a rank records", AS_BYTES, OR_NULL, HEADED("size", 1)),
    NAMED_COLUMN("rank_count", collective, member_count, "of those matched to it", AS_COUNT),
};

static const struct table_type collective_type =
    TABLE_TYPE(collective, "collective", collective_columns, "calls of several ranks that met");

static const struct column cell_columns[] = {
    COLUMN_OF(rank_cell, rank, "that ran it", AS_NUMBER),
    COLUMN_OF(rank_cell, step, "its number", AS_NUMBER, OR_NULL),
    COLUMN_OF(rank_cell, start_ns, "on the lowest rank's clock", AS_TIME),
    COLUMN_OF(rank_cell, duration_ns, "on the host", AS_DURATION),
    COLUMN_OF(rank_cell, late_ns, "after the first rank entered the step", AS_DURATION, OR_NULL),
    COLUMN_OF(rank_cell, wait_ns, "for the last rank to come", AS_DURATION, OR_NULL),
    COLUMN_OF(rank_cell, caused_wait_ns, "all others' wait for it", AS_DURATION, OR_NULL),
};

static const struct table_type cell_type =
    TABLE_TYPE(rank_cell, "rank_step", cell_columns, "one step of one rank");

#define DIFFERENCE(...) COLUMN_OF(rank_difference, __VA_ARGS__)

static const struct column difference_columns[] = {
    DIFFERENCE(name, "of spans, or a place in brackets", AS_TEXT, HEADED("name", 0)),
    DIFFERENCE(side, "where it ran", AS_SIDE, HEADED("side", 0)),
    DIFFERENCE(extra_ns, "the straggler's less the median's", AS_DURATION, HEADED("extra", 0)),
    DIFFERENCE(straggler_ns, "self time on the straggler", AS_DURATION, HEADED("straggler", 0)),
    DIFFERENCE(median_ns, "self time on the median rank", AS_DURATION, HEADED("median rank", 0)),
};

static const struct table_type difference_type = TABLE_TYPE(
    rank_difference, "rank_difference", difference_columns, "where the straggler spent longer");

static const char *const verdicts[] = {[RANKS_BALANCED] = "none",
                                       [RANKS_STRAGGLER] = "straggler",
                                       [RANKS_SLOW_STAGE] = "slow_stage",
                                       [RANKS_UNDECIDED] = "cannot_tell"};

#define OWN(...) COLUMN_OF(ranks_result, __VA_ARGS__)
#define RENAMED(key, member, ...) NAMED_COLUMN(key, ranks_result, ranks.member, __VA_ARGS__)
#define COMPARED(member, ...) RENAMED(#member, member, __VA_ARGS__)

static const struct column result_columns[] = {
    OWN(sentence, "who held the others up", AS_TEXT),
    OWN(verdict, "whether any rank did", AS_CHOICE(verdicts)),
    OWN(straggler, "that rank", AS_NUMBER, OR_NULL),
    OWN(straggler_delay_ns, "what it cost a typical other rank", AS_DURATION, OR_NULL),
    OWN(median_rank, "that it is compared with", AS_NUMBER, OR_NULL),
    OWN(differences, "largest first", AS_TABLE(difference_type)),
    OWN(caveats, "what could not be compared; may be empty", AS_TEXT),
    COMPARED(world_size, "the job's number of ranks, as recorded", AS_COUNT, OR_NULL),
    RENAMED("missing_rank_count", missing_count, "of ranks that have no trace", AS_COUNT),
    RENAMED("missing_ranks", missing, "the first 4,096 of them", AS_ARRAY(bare_integer_type)),
    COMPARED(left_out, "a sentence for each file that was not used", AS_ARRAY(bare_text_type)),
    COMPARED(unmatched_count, "of calls that met no other rank's", AS_COUNT),
    COMPARED(incomplete_count, "of collectives that lack a member", AS_COUNT),
    COMPARED(point_to_point_count, "of sends and receives, matched or not", AS_COUNT),
    OWN(late_start_rank, "whose late recording was waited for longest", AS_NUMBER, OR_NULL),
    OWN(late_start_wait_ns, "that wait, which counts against no rank", AS_DURATION, OR_NULL),
    COMPARED(duration_ns, "from the first rank's start to the last one's end", AS_DURATION),
    COMPARED(rows, "by rank", AS_ARRAY(rank_row_type)),
    RENAMED("steps", cells, "by rank, then time", AS_ARRAY(cell_type)),
    RENAMED("operations", kinds, "in order of their first use", AS_ARRAY(collective_kind_type)),
    COMPARED(collective_count, "of those that were matched", AS_COUNT),
    COMPARED(message_count, "of sends that were matched to a receive", AS_COUNT),
    OWN(collectives, "those that were waited for longest", AS_TABLE(collective_type)),
};

const struct table_type ranks_type =
    TABLE_TYPE(ranks_result, "ranks", result_columns, "the ranks of one job, compared");

ORDER_BY(was_waited_for_longer, collective, FALLING(wait_ns))

struct table ranks_table_of_longest_waits(const struct ranks *ranks, size_t limit) {
    ARRAY(struct collective) longest = {0};
    for (size_t index = 0; index < ranks->collectives.count; index++) {
        if (!ranks->collectives.items[index].is_message) {
            array_offer(longest, limit, ranks->collectives.items[index], was_waited_for_longer);
        }
    }
    array_keep_first(longest, limit, was_waited_for_longer);
    return table_of_array(collective_type, longest);
}

struct ranks_result ranks_tabulate(const struct ranks *ranks, rank_differences differences,
                                   size_t limit) {
    const struct straggler *straggler = &ranks->straggler;
    const struct collective *late = ranks->late_start;
    struct ranks_result result = {
        .ranks = *ranks,
        .verdict = straggler->is_stage              ? RANKS_SLOW_STAGE
                   : straggler->row                 ? RANKS_STRAGGLER
                   : straggler->doubt == DOUBT_NONE ? RANKS_BALANCED
                                                    : RANKS_UNDECIDED,
        .sentence = ranks_describe_verdict(ranks),
        .caveats = ranks_describe_gaps(ranks),
        .straggler = straggler->row ? straggler->row->rank : UNKNOWN,
        .straggler_delay_ns = straggler->row ? straggler->delay_ns : UNKNOWN,
        .median_rank = straggler->row ? straggler->median->rank : UNKNOWN,
        .late_start_rank = late ? late->last_rank : UNKNOWN,
        .late_start_wait_ns = late ? late->wait_ns : UNKNOWN,
        .differences = table_limited(table_of_array(difference_type, differences), limit),
        .collectives = ranks_table_of_longest_waits(ranks, limit),
    };
    result.collectives.omitted_rows =
        (size_t)ranks->collective_count - result.collectives.row_count;
    return result;
}
