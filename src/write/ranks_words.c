// What a comparison of ranks comes to, in sentences.
#include <inttypes.h>

#include "base/units.h"
#include "write/ranks.h"

enum {
    MOST_RUNS_NAMED = 8
};

static void describe_straggler(const struct ranks *ranks, struct buffer *words) {
    const struct straggler *straggler = &ranks->straggler;
    const struct rank_row *row = straggler->row;
    buffer_printf(
        words,
        "Rank %" PRId64
        " is the straggler. It came last to %s of its %s collective%s, and so held the others "
        "up by %s. Summed over them, that is %s, or %s of all waiting.",
        row->rank, units_count(row->last_count).text, units_count(row->matched_count).text,
        units_plural(row->matched_count), units_duration(straggler->delay_ns).text,
        units_duration(row->caused_wait_ns).text, units_share(straggler->wait_share).text);
    const struct rank_cell *worst = straggler->worst;
    if (worst && worst->late_ns > worst->duration_ns / 50) {
        buffer_printf(words, " It entered step %" PRId64 " late, %s after rank %" PRId64 ".",
                      worst->step, units_duration(worst->late_ns).text, worst->first_rank);
    }
    if (straggler->runner_up) {
        buffer_printf(words, " Rank %" PRId64 " stands out too, and cost the others %s in all.",
                      straggler->runner_up->rank,
                      units_duration(straggler->runner_up->caused_wait_ns).text);
    }
}

void ranks_describe_verdict(const struct ranks *ranks, struct buffer *words) {
    if (ranks->straggler.row) {
        describe_straggler(ranks, words);
    } else if (ranks->collectives.count > 0) {
        int64_t wait_ns = 0;
        for (size_t index = 0; index < ranks->rows.count; index++) {
            wait_ns = larger(wait_ns, ranks->rows.items[index].wait_ns);
        }
        buffer_printf(words,
                      "There is no straggler. No rank stands out in %s collective%s, and none "
                      "waited more than %s of %s.",
                      units_count((int64_t)ranks->collectives.count).text,
                      units_plural((int64_t)ranks->collectives.count), units_duration(wait_ns).text,
                      units_duration(ranks->duration_ns).text);
    } else {
        buffer_printf(
            words, "Whether there is a straggler is unknown. %s",
            ranks->rows.count == 1 ? "There is only one rank: give a trace of each."
            : ranks->unmatched_count > 0
                ? "No collective could be matched: give traces of the same steps of one run."
                : "The traces have no collectives: record the GPU, or name the kernels or spans "
                  "that communicate with --comm.");
    }
}

// "2, 5-9".
static void list_missing(const struct ranks *ranks, struct buffer *words) {
    const int64_t *missing = ranks->missing.items;
    size_t first = 0;
    for (size_t runs = 0; first < ranks->missing.count && runs < MOST_RUNS_NAMED; runs++) {
        size_t last = first;
        while (last + 1 < ranks->missing.count && missing[last + 1] == missing[last] + 1) {
            last++;
        }
        buffer_printf(words, "%s%" PRId64, first > 0 ? ", " : "", missing[first]);
        if (last > first) {
            buffer_printf(words, "-%" PRId64, missing[last]);
        }
        first = last + 1;
    }
    buffer_append(words, (int64_t)first < ranks->missing_count ? TEXT(" and more") : TEXT(""));
}

static void describe_count(struct buffer *words, const char *what, int64_t count) {
    if (count > 0) {
        buffer_printf(words, "%s: %s. ", what, units_count(count).text);
    }
}

// Such as one whose file was cut before its kernels.
static void describe_uncompared(const struct ranks *ranks, struct buffer *words) {
    int64_t count = 0;
    for (size_t index = 0; index < ranks->rows.count && ranks->collectives.count > 0; index++) {
        const struct rank_row *row = &ranks->rows.items[index];
        if (row->matched_count == 0 && count++ < MOST_RUNS_NAMED) {
            buffer_printf(words, "%s%" PRId64,
                          count > 1 ? ", "
                                    : "Ranks with no matched collective, and so not judged: ",
                          row->rank);
        }
    }
    if (count > 0) {
        buffer_append(words, count > MOST_RUNS_NAMED ? TEXT(" and more. ") : TEXT(". "));
    }
}

void ranks_describe_gaps(const struct ranks *ranks, struct buffer *words) {
    if (ranks->missing_count > 0) {
        buffer_printf(words, "Missing rank%s: ", units_plural(ranks->missing_count));
        list_missing(ranks, words);
        buffer_append(words, TEXT(". Time spent waiting for an absent rank counts as transfer. "));
    }
    describe_uncompared(ranks, words);
    describe_count(words, "Calls that match no other rank's", ranks->unmatched_count);
    describe_count(words, "Collectives that lack a member", ranks->incomplete_count);
    describe_count(words, "Sends and receives, which are not matched", ranks->point_to_point_count);
    if (ranks->are_ranks_guessed) {
        buffer_append(words, TEXT("No file records its rank, so ranks go by the files' names, or "
                                  "by the order of files and GPUs. "));
    }
    for (size_t index = 0; index < ranks->left_out.count && index < MOST_RUNS_NAMED; index++) {
        buffer_printf(words, "Left out: %s ", ranks->left_out.items[index].reason.bytes);
    }
    describe_count(words, "Further files left out",
                   (int64_t)ranks->left_out.count - MOST_RUNS_NAMED);
    words->length -= words->length > 0; // the last space
}
