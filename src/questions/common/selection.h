// The part of a trace that a question is about.
//
// A time range clips spans. A step clips host spans to the step, and takes device spans whole by
// when they were launched, because the device lags the host. A name selects rows, and never changes
// a self time.
#pragma once

#include "base/error.h"
#include "model/trace.h"

struct filter {
    int64_t since_ns, until_ns, step; // or UNKNOWN
    const char *thread;               // a track's id, or part of its name; or NULL
    const char *match;                // part of a name, or NULL
    bool ignore_case;
    bool omits_async, omits_device_markers;
    bool omits_unlaunched_work;
};

#define NO_FILTER ((struct filter){.since_ns = UNKNOWN, .until_ns = UNKNOWN, .step = UNKNOWN})

struct interval {
    int64_t start_ns, end_ns;
};

static inline struct interval interval_of_span(const struct trace *trace, uint32_t span) {
    return (struct interval){trace->spans.start_ns[span], trace_span_end_ns(trace, span)};
}

struct selection {
    const struct trace *trace;
    struct filter filter;
    bool is_timed; // not every span of a selected track is selected whole
    struct interval range;
    bool *has_track;
    bool *has_label;
    step_array steps;     // those with the chosen number, by source and time
    int64_t *backlogs_ns; // see steps_find_backlogs; NULL without a chosen step
};

// Fails if the filter names a step, thread or time that the trace does not have.
bool selection_create(struct selection *selection, const struct trace *trace, struct filter filter,
                      struct error *error);

struct selection selection_of_everything(const struct trace *trace);

// Sets a flag for each track by the filter's thread. Returns false if that names none.
bool selection_choose_tracks(const struct trace *trace, const struct filter *filter,
                             bool *has_track);

// Always returns false.
bool selection_explain_unknown_thread(const char *thread, struct error *error);

// The selected range, narrowed to the selected step. It may run on past the trace's end.
struct interval selection_window(const struct selection *selection);

// How much of the trace lies in that window.
int64_t selection_duration_ns(const struct selection *selection);

// Whether a moment on the host is in the selected time.
bool selection_has_time(const struct selection *selection, uint32_t source, int64_t time_ns);

bool selection_matches(const struct selection *selection, struct text name);

// Whether any of a span is in the selected time, and which part. For timed selections only.
bool selection_clip_timed(const struct selection *selection, uint32_t track, uint32_t span,
                          struct interval *part);

// Whether any of a span is in the selected time, and which part. Names play no part in this.
static inline bool selection_clip(const struct selection *selection, uint32_t track, uint32_t span,
                                  struct interval *part) {
    *part = interval_of_span(selection->trace, span);
    return !selection->is_timed || selection_clip_timed(selection, track, span, part);
}

// The selection as a trace of its own. Spans that it touches are kept whole. Work on a device
// brings its launch with it, and a launch that starts in the selected time brings its work.
struct trace excerpt_create(const struct selection *selection);

// For a selection that is made in a loop.
void selection_free(struct selection *selection);
