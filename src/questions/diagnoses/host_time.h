// What the diagnoses of the host share: each part of a workload has one use, so that a device that
// starves is blamed on one cause, and not on all that would also let it run sooner.
#pragma once

#include "model/purposes.h"
#include "questions/diagnoses/workload.h"

// Searches among the spans around a part stop after this many.
#define MOST_CLIMBED_LAYERS 64

enum host_use {
    USE_NONE,      // the model's own work, and waits that nobody could avoid
    USE_LAUNCHING, // the framework's way from one launch to the next
    USE_LOADING,
    USE_OTHER_CODE, // long stretches that launch nothing
    USE_SYNCING,    // in the middle of a step
    USE_COPYING,    // pageable memory
    USE_ALLOCATING,
    USE_COMPILING,
    USE_COLLECTING,
    USE_PROFILING,
    HOST_USE_COUNT,
};

struct host_time {
    const struct workload *workload;
    const struct trace *trace;
    const struct replay_part *parts;
    size_t part_count;
    uint8_t *uses;           // enum host_use, by part
    struct map work_of_call; // from a launch's span to the first part that it queued
    bool has_launches, has_operators, has_stacks;
    // The factors for the run as it would go once warm, and without a profiler. Gains are counted
    // from that run, since it is the one that the user will time.
    float *baseline;
    int64_t overhead_ns[HOST_USE_COUNT]; // of recording spans, over all parts
    bool recurs[HOST_USE_COUNT];         // it is not confined to the warm-up or the end
};

static inline const struct host_time *host_time_of(const struct finding_writer *writer) {
    return writer->workload ? writer->workload->host : NULL;
}

// For workload_create. NULL if the trace shows no framework or launches.
const struct host_time *host_time_create(const struct workload *workload);

// Its two stages: host_uses.c and host_baseline.c.
void host_time_find_uses(struct host_time *host);
void host_time_find_baseline(struct host_time *host);

// NULL for the host between spans.
static inline const struct label *host_part_label(const struct host_time *host, size_t part) {
    uint32_t span = host->parts[part].span;
    return span == NO_INDEX ? NULL : trace_span_label(host->trace, span);
}

static inline bool host_part_has(const struct host_time *host, size_t part, uint32_t traits) {
    const struct label *label = host_part_label(host, part);
    return label && label->traits & traits;
}

// That of its innermost span alone.
static inline enum purpose host_part_purpose(const struct host_time *host, size_t part) {
    const struct label *label = host_part_label(host, part);
    return label ? (enum purpose)label->purpose : PURPOSE_NONE;
}

// Whether it is in a call that cannot return before the device has caught up.
bool host_part_syncs(const struct host_time *host, size_t part);

// The user's function around it, or else the best that the trace has. It may be empty.
struct text host_part_place(const struct host_time *host, size_t part);

// The name of the outermost operator around it, or else of its own span.
struct text host_part_call_name(const struct host_time *host, size_t part);

// The parts of one use.
struct host_cause {
    enum host_use use;
    // In a step, as recorded: all its time on the host, and that in calls that waited for work.
    int64_t time_ns, wait_ns;
    int64_t step_count;                // of the steps that have a real part of it
    const struct replay_part *longest; // on the host; NULL if there is none
    uint32_t span; // that part's own, or the one around it that gave it its use; or NO_INDEX
    struct places places;
    struct estimate estimate;
};

// Returns whether mending it would gain at least that share of a step.
bool host_cause_find(const struct host_time *host, enum host_use use, double least_share,
                     struct host_cause *cause);

// Shortens its first long pause by what a fuller queue would have hidden. A recording often
// starts with an empty queue, where a loop that has run for a while is well ahead of its device.
void host_cause_give_head_start(const struct host_time *host, const struct host_cause *cause,
                                float *factors);

// Changes the factors to those of a run in which that use is mended.
void host_time_mend(const struct host_time *host, enum host_use use, float *factors);

// What mending that use would gain, for a run that `base` has changed already.
int64_t host_time_gain_ns(const struct host_time *host, const float *base, enum host_use use);

// A copy of the baseline. Release with memory_free.
float *host_time_copy_baseline(const struct host_time *host);

// Whether the innermost span of any part of that use has the purpose.
bool host_cause_has(const struct host_time *host, enum host_use use, enum purpose purpose);

// How many different spans with the purpose are the innermost of a part of that use.
int64_t host_cause_count(const struct host_time *host, enum host_use use, enum purpose purpose);

// Appends its time in a step, and how many steps have it if not all do.
void host_cause_say_time(struct finding_writer *writer, const struct host_cause *cause);

// Gives the finding its place, common figures and a `tree` command on the cause's span, and adds
// it. Without stacks, its advice goes on to say how to record them.
struct finding *host_cause_report(struct finding_writer *writer, const char *code,
                                  struct host_cause *cause, bool shows_callers);
