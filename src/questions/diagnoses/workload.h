// What the diagnoses of a loop share: some of its steps, ready to replay, with every part's owners.
//
// A diagnosis goes through the parts, gives those that its cause explains a smaller factor, and
// asks what that would gain.
#pragma once

#include "model/owners.h"
#include "questions/common/findings.h"
#include "questions/path/replay.h"

struct workload {
    const struct replay *replay;
    const struct ranks *ranks; // NULL unless the trace holds several
    struct owner_index *index;
    const struct owners *owners; // by part; all empty for a part without a span
    // By part: the enum purpose of the outermost span around it, or around its launch, that has
    // one; and that span. Work that has a purpose of its own keeps it.
    const uint8_t *purposes;
    const uint32_t *purpose_spans;
    const struct host_time *host; // see host_time.h; it may be NULL
    bool has_steps, has_devices;
    int64_t step_ns; // their mean as recorded, or the length of a run without steps
    int64_t busy_ns; // how long a device works in a step, on average
    // At most 1. The steps were chosen to hold the slowest, so what strikes only now and then is
    // rarer in the whole run than in them, by this much.
    double rarity;
    // The factors for the run as it would go once warm, and without a profiler.
    const float *baseline;
    // Those that make a straggler keep up; NULL without one.
    const float *hurried_factors;
};

// Of the selected steps, or of as many as are quick to replay. NULL if there is nothing to follow.
const struct workload *workload_create(const struct finding_writer *writer);

// For workload_create. Returns NULL if no rank is a straggler.
float *workload_hurry_straggler(const struct workload *workload);

// A sum over all parts, as the mean for one step of one rank.
int64_t workload_per_step(const struct workload *workload, int64_t sum);

// " a step", or "" for a run without steps.
const char *workload_each(const struct workload *workload);

// What the change would take from a step of the run that `base` describes. It leaves out what
// only ends the waiting for a straggler.
int64_t workload_saving_ns(const struct workload *workload, const float *base,
                           const float *factors);

// What the change would gain from the baseline, and whether that is worth a finding: it is if the
// gain is a real part of a step.
struct estimate {
    int64_t saving_ns;
    bool is_worth_saying;
};

struct estimate workload_estimate(const struct workload *workload, const float *factors);

// Calls finding_add, and sets the finding's gain, its urgency by that gain, and its name, side and
// time from the part that shows it best. The summary spells the gain, so the message does not.
struct finding *workload_add_finding(struct finding_writer *writer, const char *code,
                                     struct estimate estimate, const struct replay_part *example);

// Amounts by the name of a place, such as a module or a function. A zeroed one is empty.
struct place_total {
    struct text name;
    int64_t amount;
};

struct places {
    ARRAY(struct place_total) all;
    struct strings names;
};

// An empty name is left out.
void places_add(struct places *places, struct text name, int64_t amount);

// Sorts them, largest first, and appends the few that matter: "A", "A and B" or "A, B and C".
// Returns false if there is none.
bool places_say(struct places *places, struct buffer *words);
