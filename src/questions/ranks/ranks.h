// The ranks of one job, compared: their clocks, who waited for whom, and the straggler.
//
// Times are on the lowest rank's clock, from the start of the earliest trace. A figure that needs
// matched collectives is UNKNOWN without them.
#pragma once

#include "base/map.h"
#include "questions/ranks/digest.h"

struct rank_row {
    int64_t rank;
    struct text path;
    size_t file; // which of the digests
    const struct digest *digest;
    const struct rank_digest *own;
    uint32_t *collective_of_call; // or NO_INDEX
    size_t first_attendance;      // of `matched_count`
    bool exchanges_messages;      // its unlabelled exchanges are sends and receives
    int64_t clock_offset_ns, clock_uncertainty_ns;
    int64_t matched_count, unmatched_count, last_count;
    int64_t message_count; // of its matched calls, the sends and receives
    int64_t extra_work_ns; // beside the median stage, if it has messages
    int64_t wait_ns, transfer_ns;
    int64_t caused_wait_ns;           // by all the others, at the collectives that it reached last
    int64_t bytes, sized_transfer_ns; // of the collectives whose size is recorded
    double gigabytes_per_second;
    struct breakdown gpu;
};

// The calls of several ranks that met: a collective, or else a send and its receive.
struct collective {
    struct text group, name;
    int64_t step;
    int64_t member_count, expected_count;
    int64_t start_ns, last_start_ns; // of the first rank to come, and of the last
    int64_t next_to_last_start_ns;
    int64_t end_ns;
    int64_t wait_ns, transfer_ns; // the mean of those that waited, and of all
    int64_t bytes, group_size;
    int64_t last_rank;
    uint32_t last_row, last_span;
    uint32_t number; // its index before they were put in order of time
    enum operation operation;
    bool is_message;
    bool is_late_start; // the wait is put down to the last rank's recording, which began late
};

// A call that met another rank's.
struct attendance {
    int64_t wait_ns; // for the last rank to come
    uint32_t row, call, collective;
};

// All the collectives of one name in one group.
struct collective_kind {
    struct text group, name;
    int64_t count, wait_ns, transfer_ns;
    int64_t bytes, sized_transfer_ns, group_size;
    enum operation operation;
    bool is_message;
    double gigabytes_per_second, bus_gigabytes_per_second;
};

// One step of one rank.
struct rank_cell {
    int64_t rank, step;
    int64_t start_ns, duration_ns;
    int64_t late_ns, first_rank; // after the first rank to enter the step, and which that was
    int64_t wait_ns, caused_wait_ns;
};

struct rank_difference {
    struct text name;
    enum side side;
    int64_t straggler_ns, median_ns, extra_ns;
    bool is_span, is_before_trace; // what the name stands for, if either
};

typedef ARRAY(struct rank_difference) rank_differences;

// Why it cannot be told whether there is a straggler.
enum doubt {
    DOUBT_NONE,
    DOUBT_ONE_RANK,
    DOUBT_NO_CALLS,
    DOUBT_UNMATCHED, // most calls
    DOUBT_ABSENT,    // too many ranks are missing, or met no other
    DOUBT_CLOCKS,
    DOUBT_LATE_START, // the ranks met only as their recordings began
};

struct straggler {
    enum doubt doubt;
    const struct rank_row *row;       // NULL if there is none
    const struct rank_row *runner_up; // another that stands out, or NULL
    const struct rank_row *median;    // by when the others reached the collectives that it held up
    const struct rank_cell *worst;    // the step in which it cost most, or NULL
    int64_t delay_ns;                 // what it cost a typical other rank
    double wait_share;                // of all waiting, but for late starts
    bool is_stage;                    // of a pipeline, and found by how long it works
    int64_t typical_work_ns;          // of the median stage
};

struct ranks {
    ARRAY(struct rank_row) rows;          // by rank
    ARRAY(struct collective) collectives; // with two members or more, by time
    ARRAY(struct attendance) attendances; // by rank, then time
    ARRAY(struct collective_kind) kinds;
    ARRAY(struct rank_cell) cells; // by rank, then time
    struct map cell_of_step;       // from a row and a step's number
    ARRAY(struct text) left_out;   // a sentence for each file
    ARRAY(int64_t) missing;        // the first of them
    int64_t missing_count, world_size;
    int64_t unmatched_count, incomplete_count, point_to_point_count;
    int64_t collective_count, message_count; // the two kinds of meeting
    int64_t compared_count;                  // of the rows, those that met another
    int64_t clock_uncertainty_ns;            // the widest of theirs, or UNKNOWN
    const struct collective *late_start;     // the longest wait for one, or NULL
    int64_t origin_ns, duration_ns;
    bool are_ranks_guessed; // no file records them
    struct straggler straggler;
    struct health health;
    struct strings strings;
};

// Borrows the digests.
struct ranks ranks_compare(const struct digest *digests, size_t count);

// Where the straggler, which must exist, spent longer than the median rank, largest first. It takes
// the traces that their digests were made from, which may be one.
rank_differences ranks_explain(const struct ranks *ranks, const struct trace *of_straggler,
                               const struct trace *of_median, struct gpu_filter filter);

// Sentences on what could not be compared; or empty.
struct text ranks_describe_gaps(const struct ranks *ranks);

// The rest is for ranks that are in memory together, in one trace.

// Whether it has several devices, or several sources whose threads communicate.
bool ranks_may_be_in(const struct trace *trace, const struct gpu_filter *filter);

// NULL if no ranks meet in it. Its times are the trace's own only if ranks_align_clocks has made
// them exact, with the same filter.
struct ranks *ranks_of_trace(const struct trace *trace, struct gpu_filter filter);

// Moves a newly loaded trace's ranks onto one clock. Clocks that all agree within their uncertainty
// keep their recorded times, unless `is_exact` asks for the very clock on which ranks are compared.
void ranks_align_clocks(struct trace *trace, struct gpu_filter filter, bool is_exact);

static inline const struct collective_call *rank_call(const struct rank_row *row, uint32_t call) {
    return &row->digest->calls.items[row->own->first_call + call];
}

static inline bool rank_call_is_message(const struct rank_row *row, uint32_t call) {
    return call_has_direction(rank_call(row, call)) ||
           (rank_call(row, call)->operation == OPERATION_EXCHANGE && row->exchanges_messages);
}

// From the rank's own clock. A rank whose offset is unknown is taken at its word.
static inline int64_t ranks_align(const struct ranks *ranks, const struct rank_row *row,
                                  int64_t time_ns) {
    int64_t offset_ns = row->clock_offset_ns == UNKNOWN ? 0 : row->clock_offset_ns;
    return add_saturating(add_saturating(time_ns, -offset_ns), -ranks->origin_ns);
}
