// Why a frame was slow: each frame's work and verdict, and figures over them all.
//
// A frame's gap runs from the end of the frame before to its own start, and whatever happens in the
// gap belongs to it. A verdict is given only if the trace records what it needs.
#pragma once

#include "questions/common/selection.h"
#include "questions/request.h"

enum verdict {
    VERDICT_LATE,    // an input waited longer than the budget for it
    VERDICT_BLOCKED, // the loop was busy through a long gap
    VERDICT_SLOW,
    VERDICT_WAITED, // its thread was off the processor for much of it
    VERDICT_WASTED, // it drew nothing new
    VERDICT_BURN,   // one of a long run that no input asked for
    VERDICT_FINE,
    VERDICT_NONE, // the trace records too little for any
    VERDICT_COUNT,
};

extern const char *const verdict_names[VERDICT_NONE];

static inline const char *verdict_name(enum verdict verdict) {
    return verdict == VERDICT_NONE ? NULL : verdict_names[verdict];
}

// Whether something held the frame up.
static inline bool verdict_is_bad(enum verdict verdict) {
    return verdict == VERDICT_LATE || verdict == VERDICT_BLOCKED || verdict == VERDICT_SLOW ||
           verdict == VERDICT_WAITED;
}

enum frame_origin {
    FROM_FRAMES,
    FROM_STEPS,
    FROM_SPANS,
};

struct frame_options {
    const char *span_name; // a pattern for the spans, or the set, that are the frames; or NULL
    int64_t budget_ns;     // or UNKNOWN, for the trace's own
};

// What is not known is UNKNOWN.
struct frame_row {
    int64_t number;
    int64_t gap_start_ns, start_ns, end_ns, present_ns;
    int64_t core_ns, render_ns, wait_ns;
    int64_t work_ns; // core and render; waiting for the display is no work
    int64_t gap_ns, pacing_ns, budget_ns;
    int64_t input_ns;        // the time of the gap's first input
    int64_t asleep_ns;       // in the gap
    int64_t wall_ns, cpu_ns; // of its outermost spans that recorded both
    int64_t paced_end_ns;    // of a step, on whichever side set its pace
    uint32_t burn_position, burn_length;
    uint32_t source, track;
    uint32_t frame; // in the trace's table, or NO_INDEX
    uint32_t span;  // that stands for it, or NO_INDEX
    enum verdict verdict;
    bool is_first; // of its source
    bool is_unchanged, has_slept, has_slept_on_input;
};

// Every field is UNKNOWN for an empty set. The percentile is the value nearest to that place.
struct frame_spread {
    int64_t count, mean_ns, p50_ns, p95_ns, max_ns;
};

struct named_spread {
    struct text name;
    struct frame_spread spread;
};

struct named_count {
    struct text name;
    int64_t frames;
};

struct burn {
    int64_t first_frame, frames, start_ns, duration_ns;
};

// A counter is a total for each frame, and a gauge keeps its value until it is set again.
struct frame_counter {
    struct text name;
    const char *kind;
    double mean, min, max, last; // over frames, or a gauge's readings; NaN if unknown
    const struct counter *gauge; // or NULL
};

typedef ARRAY(struct frame_row) frame_rows;
typedef ARRAY(struct named_spread) named_spreads;
typedef ARRAY(struct named_count) named_counts;

struct frames {
    const struct trace *trace;
    enum frame_origin origin;
    struct interval range; // the selected time
    frame_rows rows;       // by source, and then in order
    int64_t budget_ns, over_budget;
    struct verdict_counts {
        int64_t frames[VERDICT_COUNT];
    } verdicts;
    double per_second;
    struct frame_spread work, pacing;
    struct frame_gaps {
        int64_t total_ns, handlers_ns, asleep_ns, busy_ns;
    } gaps;
    named_spreads phases, input_path;
    ARRAY(struct burn) burns;
    named_counts causes, holders;
    ARRAY(struct frame_counter) counters;
};

// The time over which a row's tokens count. A span that is no step lacks its time on the devices.
static inline int64_t frame_step_ns(const struct frame_row *row) {
    return row->paced_end_ns == UNKNOWN ? UNKNOWN : row->work_ns;
}

// The rows with their verdicts, and the figures up to `pacing`. A time range chooses frames by
// their starts. The rows, which are all that it allocates, are empty if there are no such frames.
struct frames frames_judge(const struct selection *selection, struct frame_options options);

// Says why there are none. Always returns false.
bool frames_explain_absence(const struct selection *selection, struct frame_options options,
                            struct error *error);

// Adds the gaps, phases, path of input, burns, notes and counters.
void frames_measure(struct frames *frames);

static inline struct frame_options request_framing(const struct request *request) {
    return (struct frame_options){.span_name = request_text(request, "frame-span"),
                                  .budget_ns = request_number(request, "budget", UNKNOWN)};
}
