// What a comparison of ranks comes to, in sentences.
#include <inttypes.h>

#include "base/units.h"
#include "questions/ranks/result.h"

#define MOST_RUNS_NAMED 8

static void describe_stage(const struct straggler *straggler, struct buffer *words) {
    const struct rank_row *row = straggler->row;
    buffer_printf(words,
                  "Rank %" PRId64 " is the straggler. It is the pipeline's slowest stage: outside "
                  "communication it worked for %s, against %s on rank %" PRId64
                  ", the median stage. It held the others up by %s.",
                  row->rank, units_duration(straggler->typical_work_ns + row->extra_work_ns).text,
                  units_duration(straggler->typical_work_ns).text, straggler->median->rank,
                  units_duration(straggler->delay_ns).text);
    if (straggler->runner_up) {
        buffer_printf(
            words, " Rank %" PRId64 " stands out too, and worked for %s.",
            straggler->runner_up->rank,
            units_duration(straggler->typical_work_ns + straggler->runner_up->extra_work_ns).text);
    }
}

static void describe_straggler(const struct ranks *ranks, struct buffer *words) {
    const struct straggler *straggler = &ranks->straggler;
    const struct rank_row *row = straggler->row;
    buffer_printf(
        words,
        "Rank %" PRId64
        " is the straggler. It came last to %s of its %s collective%s%s, and so held the "
        "others up by %s. Summed over them, that is %s, or %s of all waiting%s.",
        row->rank, units_count(row->last_count).text, units_count(row->matched_count).text,
        units_plural(row->matched_count), row->message_count > 0 ? " and messages" : "",
        units_duration(straggler->delay_ns).text, units_duration(row->caused_wait_ns).text,
        units_share(straggler->wait_share).text, ranks->late_start ? " after the start" : "");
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

static int64_t count_ranks(const struct ranks *ranks) {
    return add_saturating(ranks->missing_count, (int64_t)ranks->rows.count);
}

static void describe_doubt(const struct ranks *ranks, struct buffer *words) {
    static const char *const reasons[] = {
        [DOUBT_ONE_RANK] = "There is only one rank: give a trace of each.",
        [DOUBT_NO_CALLS] =
            ("The traces have no collectives or messages: record the GPU, or name the "
             "kernels or spans that communicate with --comm."),
        [DOUBT_UNMATCHED] =
            "Most calls match no other rank's: give traces of the same steps of one run.",
        [DOUBT_CLOCKS] = "One collective is too few to align the clocks by: record more steps.",
        [DOUBT_LATE_START] = "The ranks met only as their recordings began: record more steps.",
    };
    enum doubt doubt = ranks->straggler.doubt;
    buffer_append(words, TEXT("Whether there is a straggler is unknown: weft cannot tell. "));
    if (doubt == DOUBT_ABSENT) {
        buffer_printf(words, "Only %s of %s ranks could be compared: give a whole trace of each.",
                      units_count(ranks->compared_count).text,
                      units_count(count_ranks(ranks)).text);
    } else if (doubt == DOUBT_CLOCKS && ranks->clock_uncertainty_ns != UNKNOWN) {
        buffer_printf(words,
                      "The clocks are known only to within %s, which is too uncertain to say who "
                      "came last.",
                      units_duration(ranks->clock_uncertainty_ns).text);
    } else {
        buffer_append(words, text_of(reasons[doubt]));
    }
}

static void describe_balance(const struct ranks *ranks, struct buffer *words) {
    int64_t wait_ns = 0;
    for (size_t index = 0; index < ranks->rows.count; index++) {
        wait_ns = larger(wait_ns, ranks->rows.items[index].wait_ns);
    }
    buffer_append(words, TEXT("There is no straggler"));
    if (ranks->compared_count < count_ranks(ranks)) {
        buffer_printf(words, " among the %s ranks compared, but one of the others may be",
                      units_count(ranks->compared_count).text);
    }
    buffer_append(words, TEXT(". No rank stands out in "));
    if (ranks->collective_count > 0) {
        buffer_printf(words, "%s collective%s%s", units_count(ranks->collective_count).text,
                      units_plural(ranks->collective_count),
                      ranks->message_count > 0 ? " and " : "");
    }
    if (ranks->message_count > 0) {
        buffer_printf(words, "%s message%s", units_count(ranks->message_count).text,
                      units_plural(ranks->message_count));
    }
    buffer_printf(words, ", and none waited more than %s of %s.", units_duration(wait_ns).text,
                  units_duration(ranks->duration_ns).text);
}

struct text ranks_describe_verdict(const struct ranks *ranks) {
    struct buffer *words = &(struct buffer){0};
    if (ranks->straggler.is_stage) {
        describe_stage(&ranks->straggler, words);
    } else if (ranks->straggler.row) {
        describe_straggler(ranks, words);
    } else if (ranks->straggler.doubt != DOUBT_NONE) {
        describe_doubt(ranks, words);
    } else {
        describe_balance(ranks, words);
    }
    return buffer_text(words);
}

// Appends them in runs, as "2, 5-9".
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

// Lists the ranks that met no other, such as one whose file was cut before its kernels.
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

struct text ranks_describe_gaps(const struct ranks *ranks) {
    struct buffer *words = &(struct buffer){0};
    if (ranks->missing_count > 0) {
        buffer_printf(words, "Missing rank%s: ", units_plural(ranks->missing_count));
        list_missing(ranks, words);
        buffer_append(words, TEXT(". Time spent waiting for an absent rank counts as transfer. "));
    }
    describe_uncompared(ranks, words);
    describe_count(words, "Calls that match no other rank's", ranks->unmatched_count);
    describe_count(words, "Collectives that lack a member", ranks->incomplete_count);
    if (ranks->late_start) {
        buffer_printf(words,
                      "A first wait of %s for rank %" PRId64 " is put down to a late start of the "
                      "profiler, and counts against no rank. ",
                      units_duration(ranks->late_start->wait_ns).text,
                      ranks->late_start->last_rank);
    }
    if (ranks->are_ranks_guessed) {
        buffer_append(words, TEXT("No file records its rank, so ranks go by the files' names, or "
                                  "by the order of files and GPUs. "));
    }
    for (size_t index = 0; index < ranks->left_out.count && index < MOST_RUNS_NAMED; index++) {
        buffer_printf(words, "Left out: %s ", ranks->left_out.items[index].bytes);
    }
    describe_count(words, "Further files left out",
                   (int64_t)ranks->left_out.count - MOST_RUNS_NAMED);
    return text_trim(buffer_text(words));
}
