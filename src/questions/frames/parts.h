// What the files of this folder share.
#pragma once

#include "questions/frames/frames.h"

// Finds the frames, with their times and gaps.
void frames_collect(struct frames *frames, const struct selection *selection,
                    struct frame_options options);

// Sorts the durations.
struct frame_spread frame_spread_measure(int64_t *durations_ns, size_t count);

struct span_range {
    uint32_t first, end;
};

// The spans of the frame's thread that start in that time.
struct span_range frame_spans(const struct trace *trace, const struct frame_row *row,
                              int64_t start_ns, int64_t end_ns);

// An unfinished frame runs to the end of the trace.
static inline int64_t frame_end_ns(const struct trace *trace, const struct frame_row *row) {
    return row->end_ns == UNKNOWN ? trace->duration_ns + 1 : row->end_ns;
}

// Whether no other span that started since that time, or the frame's own, lies around this one.
static inline bool frame_span_is_outermost(const struct trace *trace, const struct frame_row *row,
                                           uint32_t span, struct span_range range) {
    uint32_t parent = trace->spans.parent[span];
    if (row->span != NO_INDEX && span >= row->span) {
        return parent == row->span;
    }
    return parent == NO_INDEX || parent < range.first;
}

struct note_range {
    const struct frame_note *first, *end;
};

struct note_range frame_notes(const struct trace *trace, const struct frame_row *row);

// Whether the span is one of the phases of a frame: those that the toolkit marks, if it marks any,
// and otherwise any outermost span.
bool frame_span_is_phase(const struct trace *trace, const struct frame_row *row, uint32_t span,
                         struct span_range range);

// Fills in the causes, holders and counters.
void frames_count_notes(struct frames *frames);

// The counter's latest sample at that time, or NaN if there is none yet.
double frame_gauge_at(const struct trace *trace, const struct counter *counter, int64_t time_ns);
