// How long each step of a loop took, and which step a device's work belongs to.
#pragma once

#include "questions/common/selection.h"

// An idle device begins work within microseconds of its launch. Beyond this, something held it up.
#define LONGEST_LAUNCH_LATENCY_NS 1000000

// A step's time is what a stopwatch would give: it is over when both the host and the work that it
// launched are done, and it does not begin while the step before is still running.
struct step_time {
    struct step step;
    struct interval host;   // its span
    struct interval device; // from the first work that it launched to the last; UNKNOWN if none
    struct interval paced;  // on whichever side set the pace
    int64_t duration_ns;    // the length of `paced`
};

typedef ARRAY(struct step_time) step_time_array;

// One for each of trace->steps, in the same order: by source, then time. Release with array_free.
step_time_array step_times(const struct trace *trace);

struct step_figures {
    step_time_array times;
    int64_t count;     // of the source with the most, since ranks take the same steps
    int64_t median_ns; // or UNKNOWN
};

struct step_figures steps_measure(const struct trace *trace);

// For each track, the time before which work without a launch in the file must have been launched
// before the recording began. Release with memory_free.
int64_t *steps_find_backlogs(const struct trace *trace);

// The time on the host that decides the step of a span on a device: that of its launch, or else its
// own start. It is UNKNOWN for work launched before the recording, which belongs to no step.
int64_t steps_launch_time(const struct trace *trace, uint32_t span, int64_t backlog_ns);

// The index in trace->steps of the source's step that is running at the time, or NO_INDEX.
uint32_t steps_find(const struct trace *trace, uint32_t source, int64_t time_ns);
