// What `weft ranks` answers.
#pragma once

#include "questions/question.h"
#include "questions/ranks/ranks.h"

enum ranks_verdict {
    RANKS_BALANCED,
    RANKS_STRAGGLER,
    RANKS_SLOW_STAGE,
    RANKS_UNDECIDED,
};

// The figures of a straggler or a late start are UNKNOWN if there is none.
struct ranks_result {
    struct ranks ranks;
    enum ranks_verdict verdict;
    struct text sentence, caveats;
    int64_t straggler, straggler_delay_ns, median_rank;
    int64_t late_start_rank, late_start_wait_ns;
    struct table differences, collectives;
};

extern const struct table_type ranks_type, rank_row_type, collective_kind_type;

// The limit is on the straggler's differences, and on single collectives.
struct ranks_result ranks_tabulate(const struct ranks *ranks, rank_differences differences,
                                   size_t limit);

// The collectives that were waited for longest.
struct table ranks_table_of_longest_waits(const struct ranks *ranks, size_t limit);

// Who held the others up.
struct text ranks_describe_verdict(const struct ranks *ranks);

// The request's limit holds for every table.
void ranks_write_text(const struct answer *answer, const struct terminal *terminal);
