// Some rank is last at every collective. A straggler is one whose lateness matters, is a large part
// of all waiting, and is more than its turn: it comes last too often for chance, or once by far.
#include "base/sort.h"
#include "questions/ranks/parts.h"

#define LEAST_SHARE_OF_RUN 0.02
#define LEAST_EXCESS_SHARE 0.25 // of the waiting beyond its fair share
#define RISK_OF_HABIT 0.05      // that chance gives some member of a group such a record
#define LEAST_OUTLIER_RATIO 4
#define LEAST_USUAL_WAITS 4             // with fewer, nothing can be called unusual
#define RISK_OF_BLAMING_LATE_START 0.10 // a loose bound, for one rank that is known beforehand
#define LARGE_SHARE_OF_RUN 0.10
#define MOST_HIDDEN_SHARE_OF_RUN 0.05 // by the clocks' uncertainty, over all of a rank's calls

// Over the collectives that one rank takes part in, each weighed by its mean wait.
struct lateness {
    double all_ns, caused_ns, squares;
    double expected_ns; // what it would cause, were the last rank drawn by lot
    double worst_ns, worst_of_others_ns;
    // Of the waits that there would have been without it.
    double worst_usual_ns;
    int64_t usual_count, last_count, count;
    double expected_count; // of the times that it came last, by lot
};

// The mean wait of the other members for the next to last.
static double wait_without_last(const struct collective *collective) {
    double others = (double)collective->member_count - 1;
    double margin_ns =
        (double)time_between(collective->next_to_last_start_ns, collective->last_start_ns);
    return others > 1 ? ((double)collective->wait_ns - margin_ns) * others / (others - 1) : 0;
}

static struct lateness review(const struct ranks *ranks, uint32_t index) {
    const struct rank_row *row = &ranks->rows.items[index];
    struct lateness lateness = {0};
    for (size_t at = 0; at < (size_t)row->matched_count; at++) {
        struct attendance own = ranks->attendances.items[row->first_attendance + at];
        const struct collective *collective = &ranks->collectives.items[own.collective];
        if (collective->is_message || collective->is_late_start) {
            continue;
        }
        double wait_ns = (double)collective->wait_ns;
        bool is_last = collective->last_row == index;
        lateness.count++;
        lateness.expected_count += 1 / (double)collective->member_count;
        lateness.all_ns += wait_ns;
        lateness.squares += wait_ns * wait_ns;
        lateness.expected_ns += wait_ns / (double)collective->member_count;
        lateness.usual_count += collective->member_count - 1 - is_last;
        lateness.worst_usual_ns =
            fmax(lateness.worst_usual_ns, is_last ? wait_without_last(collective) : wait_ns);
        if (is_last) {
            lateness.last_count++;
            lateness.caused_ns += wait_ns;
            lateness.worst_ns = fmax(lateness.worst_ns, wait_ns);
        } else {
            lateness.worst_of_others_ns = fmax(lateness.worst_of_others_ns, wait_ns);
        }
    }
    return lateness;
}

// Chernoff's bound on drawing so large a share by lot.
static double chance_of(double share, double fair, double draws) {
    double surprise =
        share * log(share / fair) + (share < 1 ? (1 - share) * log((1 - share) / (1 - fair)) : 0);
    return share > fair ? exp(-draws * surprise) : 1;
}

// Whether it causes more of the waiting than chance would. Unequal waits count as fewer draws.
static bool is_habit(struct lateness lateness) {
    double fair = lateness.expected_ns / lateness.all_ns;
    return chance_of(lateness.caused_ns / lateness.all_ns, fair,
                     lateness.all_ns * lateness.all_ns / lateness.squares) <= RISK_OF_HABIT * fair;
}

static double excess_share(struct lateness lateness) {
    return (lateness.caused_ns - lateness.expected_ns) / (lateness.all_ns - lateness.expected_ns);
}

static bool is_outlier(struct lateness lateness) {
    return lateness.usual_count >= LEAST_USUAL_WAITS &&
           lateness.worst_ns >= LEAST_OUTLIER_RATIO * lateness.worst_usual_ns;
}

// A short trace proves nothing, but a rank that costs this much of it is still worth naming.
static bool dominates(struct lateness lateness, double run_ns) {
    bool causes_most =
        excess_share(lateness) >= 0.5 && lateness.caused_ns >= 3 * lateness.expected_ns;
    return lateness.caused_ns > LARGE_SHARE_OF_RUN * run_ns &&
           (causes_most || lateness.worst_ns >= LEAST_OUTLIER_RATIO * lateness.worst_of_others_ns);
}

static bool stands_out(struct lateness lateness, double run_ns) {
    return lateness.caused_ns > LEAST_SHARE_OF_RUN * run_ns &&
           excess_share(lateness) >= LEAST_EXCESS_SHARE &&
           (is_habit(lateness) || is_outlier(lateness) || dominates(lateness, run_ns));
}

static void nominate(struct straggler *straggler, const struct rank_row *row) {
    if (!straggler->row || row->caused_wait_ns > straggler->row->caused_wait_ns) {
        straggler->runner_up = straggler->row;
        straggler->row = row;
    } else if (!straggler->runner_up ||
               row->caused_wait_ns > straggler->runner_up->caused_wait_ns) {
        straggler->runner_up = row;
    }
}

struct rank_peer {
    int64_t shared_count, lead_ns;
    uint32_t row;
};

ORDER_BY(is_closer_peer, rank_peer, FALLING(shared_count) RISING(lead_ns))

// The median, by how early it came, of the ranks that share most of the collectives that the
// straggler held up.
static const struct rank_row *find_median(const struct ranks *ranks, uint32_t straggler) {
    ARRAY(struct rank_peer) peers = {0};
    for (uint32_t index = 0; index < ranks->rows.count; index++) {
        array_push(peers, (struct rank_peer){.row = index});
    }
    ARRAY_EACH (const struct attendance, own, ranks->attendances) {
        const struct rank_row *row = &ranks->rows.items[own->row];
        const struct collective *collective = &ranks->collectives.items[own->collective];
        if (own->row != straggler && collective->last_row == straggler) {
            struct rank_peer *peer = &peers.items[own->row];
            int64_t start_ns = ranks_align(ranks, row, rank_call(row, own->call)->start_ns);
            peer->shared_count++;
            peer->lead_ns =
                add_saturating(peer->lead_ns, time_between(start_ns, collective->last_start_ns));
        }
    }
    array_sort(peers, is_closer_peer);
    size_t count = 1;
    while (count < peers.count && peers.items[count].shared_count == peers.items[0].shared_count) {
        count++;
    }
    return &ranks->rows.items[peers.items[count / 2].row];
}

// The run's length, from when all the ranks that are compared were being recorded.
static double measure_run(const struct ranks *ranks) {
    int64_t began_ns = 0;
    ARRAY_EACH (const struct rank_row, row, ranks->rows) {
        if (row->matched_count > 0) {
            began_ns = larger(began_ns, ranks_align(ranks, row, row->own->first_ns));
        }
    }
    return (double)time_between(began_ns, ranks->duration_ns);
}

// A rank that is late throughout also begins its trace late, so its first wait is not put down to
// the profiler.
static void withdraw_excuses(struct ranks *ranks, double run_ns) {
    ARRAY_EACH (struct collective, collective, ranks->collectives) {
        // Behind a slow stage, the others begin their steps one after another.
        collective->is_late_start &= !(collective->is_message && ranks->straggler.is_stage);
        if (collective->is_late_start) {
            struct lateness lateness = review(ranks, collective->last_row);
            double count = (double)lateness.count;
            collective->is_late_start =
                lateness.caused_ns <= LEAST_SHARE_OF_RUN * run_ns ||
                excess_share(lateness) < LEAST_EXCESS_SHARE ||
                chance_of((double)lateness.last_count / count, lateness.expected_count / count,
                          count) > RISK_OF_BLAMING_LATE_START;
        }
    }
}

// Returns whether the clocks are too uncertain to clear every rank.
static bool review_collectives(struct ranks *ranks, double run_ns) {
    bool is_uncertain = false;
    int64_t widest_ns = 0;
    ARRAY_EACH (const struct rank_row, row, ranks->rows) {
        if (row->matched_count > row->message_count) {
            widest_ns = larger(widest_ns, row->clock_uncertainty_ns);
            is_uncertain |= row->clock_uncertainty_ns == UNKNOWN;
        }
    }
    ranks->clock_uncertainty_ns = is_uncertain ? UNKNOWN : widest_ns;
    for (uint32_t index = 0; index < ranks->rows.count; index++) {
        const struct rank_row *row = &ranks->rows.items[index];
        struct lateness lateness = review(ranks, index);
        is_uncertain |= (double)widest_ns * (double)(row->matched_count - row->message_count) >
                        MOST_HIDDEN_SHARE_OF_RUN * run_ns;
        // A pipeline's first stage ends its step last by design, and works no longer for that.
        if (!stands_out(lateness, run_ns) ||
            (row->message_count > 0 && (double)row->extra_work_ns <= LEAST_SHARE_OF_RUN * run_ns)) {
            continue;
        }
        if (lateness.caused_ns > (double)widest_ns * (double)lateness.last_count) {
            nominate(&ranks->straggler, row);
        } else {
            is_uncertain = true;
        }
    }
    return is_uncertain;
}

static enum doubt find_doubt(const struct ranks *ranks, bool has_uncertain_clocks) {
    int64_t matched_count = (int64_t)ranks->attendances.count, judged_count = 0;
    for (size_t index = 0; index < ranks->collectives.count; index++) {
        judged_count += !ranks->collectives.items[index].is_late_start;
    }
    if (matched_count == 0) {
        return ranks->rows.count == 1       ? DOUBT_ONE_RANK
               : ranks->unmatched_count > 0 ? DOUBT_UNMATCHED
                                            : DOUBT_NO_CALLS;
    }
    int64_t absent_count =
        add_saturating(ranks->missing_count, (int64_t)ranks->rows.count - ranks->compared_count);
    if (absent_count > ranks->compared_count) {
        return DOUBT_ABSENT;
    }
    return ranks->straggler.row                     ? DOUBT_NONE
           : absent_count == ranks->compared_count  ? DOUBT_ABSENT
           : ranks->unmatched_count > matched_count ? DOUBT_UNMATCHED
           : judged_count == 0                      ? DOUBT_LATE_START
           : has_uncertain_clocks                   ? DOUBT_CLOCKS
                                                    : DOUBT_NONE;
}

static void find_longest_late_start(struct ranks *ranks) {
    ARRAY_EACH (const struct collective, collective, ranks->collectives) {
        if (collective->is_late_start &&
            (!ranks->late_start || collective->wait_ns > ranks->late_start->wait_ns)) {
            ranks->late_start = collective;
        }
    }
}

static void measure_straggler(struct ranks *ranks) {
    struct straggler *straggler = &ranks->straggler;
    uint32_t own = (uint32_t)(straggler->row - ranks->rows.items);
    int64_t all_wait_ns = 0;
    for (size_t index = 0; index < ranks->rows.count; index++) {
        all_wait_ns =
            add_saturating(all_wait_ns, larger(ranks->rows.items[index].caused_wait_ns, 0));
    }
    straggler->wait_share = share_of(straggler->row->caused_wait_ns, all_wait_ns);
    if (straggler->is_stage) {
        return;
    }
    straggler->delay_ns = (int64_t)fmin(review(ranks, own).caused_ns, 0x1p62);
    straggler->median = find_median(ranks, own);
    ARRAY_EACH (const struct rank_cell, cell, ranks->cells) {
        if (cell->rank == straggler->row->rank &&
            cell->caused_wait_ns > (straggler->worst ? straggler->worst->caused_wait_ns : 0)) {
            straggler->worst = cell;
        }
    }
}

void ranks_find_straggler(struct ranks *ranks) {
    double run_ns = measure_run(ranks);
    ranks_find_slow_stage(ranks, (int64_t)(LEAST_SHARE_OF_RUN * run_ns));
    withdraw_excuses(ranks, run_ns);
    ranks_charge_waits(ranks);
    bool has_uncertain_clocks = !ranks->straggler.row && review_collectives(ranks, run_ns);
    enum doubt doubt = find_doubt(ranks, has_uncertain_clocks);
    if (doubt != DOUBT_NONE) {
        ranks->straggler = (struct straggler){.doubt = doubt};
    }
    find_longest_late_start(ranks);
    if (ranks->straggler.row) {
        measure_straggler(ranks);
    }
}
