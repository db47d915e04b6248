// What the files that look for findings share. A finding is written into the buffers, and added.
#pragma once

#include "questions/summary/summary.h"

#define RESTS_ON(kind) (1U << (kind))

struct finding_writer {
    struct summary *summary;
    const struct selection *selection;
    struct text arguments;
    int64_t wall_ns; // of the selection
    struct buffer message, command;
    const struct top_row *waiting_row;
};

#define WHOLE_TRACE ((struct interval){UNKNOWN, UNKNOWN})

void finding_begin_command(struct finding_writer *writer, const char *command);
void finding_say_name(struct finding_writer *writer, struct text name);

// So that the command looks at the time that the finding is about.
void finding_repeat_times(struct finding_writer *writer);

// Repeats the thread too.
void finding_repeat_filter(struct finding_writer *writer);

// Repeats the filter, and narrows the command to that name.
void finding_match_name(struct finding_writer *writer, struct text name);

// Its level is the weakest of the trace's and those of the kinds of evidence, a bit each.
void finding_add(struct finding_writer *writer, const char *code, unsigned evidence,
                 const struct top_row *row, struct interval when);

static inline bool findings_are_full(const struct finding_writer *writer) {
    return writer->summary->findings.count == SUMMARY_MAX_FINDINGS;
}

// These are in the folders of their analyses. findings.c puts them in order.
void find_host_waits(struct finding_writer *writer);
void find_bad_frames(struct finding_writer *writer);
void find_unhealthy_values(struct finding_writer *writer);
void find_unmatched_ranges(struct finding_writer *writer);
void find_memory_peak(struct finding_writer *writer);
void find_largest_total(struct finding_writer *writer);
void find_wave_limits(struct finding_writer *writer);
