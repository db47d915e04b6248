// What a run would have taken if parts of it had been faster or gone.
//
// A run is cut into parts, which keep the dependencies that the critical path follows: a thread
// runs in order, work starts once it is launched and its stream is free, a wait ends with the work
// that it waits for, and a collective transfers once its last rank has come. A replay gives each
// part a new length, and plays them forward. So work that is hidden behind other work gains
// nothing, and a gain stops where the next bottleneck starts.
#pragma once

#include "questions/path/path.h"

enum part_kind {
    PART_HOST,     // a stretch in which the host's innermost span does not change
    PART_WAIT,     // the host is blocked until work on a device, or another rank, gets somewhere
    PART_WORK,     // a kernel, copy or memset
    PART_TRANSFER, // a collective or message that a thread makes, as Gloo's do
};

struct replay_part {
    int64_t start_ns, duration_ns; // as recorded
    uint32_t span;                 // the innermost; NO_INDEX for the host between spans
    uint32_t track;
    uint32_t step; // an index into the replay's steps; NO_INDEX for work launched before them
    enum part_kind kind;
    // Of work: how long its device had been wholly idle, for want of a launch, when it began.
    int64_t starved_ns;
    // Of communication: how much of it was waiting for the last rank. No factor applies to that.
    int64_t waiting_ns;
    // Of a wait: the part that it waited for, or NO_INDEX if all that it needed had ended already.
    uint32_t awaited;
    // Of a wait: it is a launch that blocked because the device's queue was full.
    bool is_backpressure;
    bool is_for_transfer; // of a wait: it is for a thread's collective or message, not for a device
    bool is_absence;      // of a wait: it is the time by which a rank began later than the first
};

struct replay {
    const struct trace *trace;
    path_steps steps; // consecutive; a trace without steps is one
    // The host's parts come process by process, and work stream by stream, each in order of time.
    ARRAY(struct replay_part) parts;
    struct replay_network *network;
};

static inline bool replay_part_communicates(const struct replay *replay,
                                            const struct replay_part *part) {
    return part->kind == PART_TRANSFER ||
           (part->kind == PART_WORK &&
            trace_span_label(replay->trace, part->span)->traits & TRAIT_COMMUNICATES);
}

// The steps must be consecutive ones of path_list_steps.
struct replay *replay_create(const struct path_graph *graph, path_steps steps);

// A factor for the length of each part, which starts as 1. A wait whose factor is 0 no longer
// blocks, and any other factor leaves a wait as it is. Only replay_run changes the work that
// was launched before the steps. Release with memory_free.
float *replay_unchanged(const struct replay *replay);

// Whether the change is much the same in each of several steps. The first step is then left out of
// every mean, since it begins with a queue that is empty, or full of work that did not change.
bool replay_is_steady(const struct replay *replay, const float *factors);

// Each figure is the mean for a step, on the rank that takes longest.
struct replay_outcome {
    int64_t recorded_ns, step_ns;
    int64_t part_ns[PATH_PART_COUNT]; // of the new critical path
    size_t first_step, step_count;    // those in the means
};

// Unless `segments` is NULL, it gets the new critical paths of all those steps, in no order.
struct replay_outcome replay_run(const struct replay *replay, const float *factors,
                                 path_segments *segments);

// The mean time from one step to the next as recorded, with any time between them.
int64_t replay_period_ns(const struct replay *replay);

// What the change would take from that once the loop runs steadily. Never negative.
int64_t replay_saving_ns(const struct replay *replay, const float *factors);

// The same for a run that has first been changed by `base`. The two factors of a part multiply.
int64_t replay_further_saving_ns(const struct replay *replay, const float *base,
                                 const float *factors);

// How many processes take the steps.
size_t replay_count_hosts(const struct replay *replay);
