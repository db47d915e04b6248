// What the files that look for findings share. A finding is written into the buffers, and added.
#pragma once

#include "analyse/summary.h"

#define RESTS_ON(kind) (1U << (kind))

struct finder {
    struct summary *summary;
    const struct selection *selection;
    struct text arguments;
    int64_t wall_ns; // of the selection
    struct buffer message, command;
    const struct top_row *waiting_row;
};

#define WHOLE_TRACE ((struct interval){UNKNOWN, UNKNOWN})

void finder_begin_command(struct finder *finder, const char *command);
void finder_say_name(struct finder *finder, struct text name);

// So that the command looks at the time that the finding is about.
void finder_repeat_times(struct finder *finder);

// Repeats the thread too.
void finder_repeat_filter(struct finder *finder);

// Repeats the filter, and narrows the command to that name.
void finder_match_name(struct finder *finder, struct text name);

// Its level is the weakest of the trace's and those of the kinds of evidence, a bit each.
void finder_add(struct finder *finder, const char *code, unsigned evidence,
                const struct top_row *row, struct interval when);

static inline bool finder_is_full(const struct finder *finder) {
    return finder->summary->findings.count == SUMMARY_MAX_FINDINGS;
}

// These are in the folders of their analyses. findings.c puts them in order.
void find_host_waits(struct finder *finder);
void find_bad_frames(struct finder *finder);
void find_unhealthy_values(struct finder *finder);
void find_unmatched_ranges(struct finder *finder);
void find_memory_peak(struct finder *finder);
void find_largest_total(struct finder *finder);
void find_wave_limits(struct finder *finder);
