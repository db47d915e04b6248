// What a build ran when, and how long it would take if some of that were shorter. No trace gives
// the machine's cores or the build's dependencies, so both are inferred from what ran together.
#pragma once

#include "questions/common/selection.h"

// A command, or one run of a compiler.
struct build_job {
    struct text name;
    struct interval time;
    uint32_t span;     // of a command, or NO_INDEX
    uint32_t process;  // of a unit
    bool compiles;     // so that its source could be split
    int64_t running;   // jobs, once it had begun
    int64_t narrow_ns; // its even share of the narrow time in which it ran
};

typedef ARRAY(struct build_job) build_jobs;

// A build is narrow while it runs something, but no more than `narrow_width` jobs.
struct schedule {
    build_jobs jobs; // by their starts
    struct interval time;
    int64_t elapsed_ns, work_ns;
    int64_t width;        // the most jobs that ran at once
    int64_t narrow_width; // a quarter of that, and at least one
    int64_t narrow_ns, idle_ns;
    int64_t narrow_work_ns; // summed over the jobs that ran while it was narrow
    // What spreading the narrow time's work over the whole width would gain, and the part of that
    // which comes from compiling.
    int64_t spread_gain_ns, compile_gain_ns;
};

// Takes the jobs, of which there must be some. Its time is `time`, widened to hold them all.
const struct schedule *schedule_create(build_jobs jobs, struct interval time);

// Whether it nearly always ran a single job while it was narrow.
static inline bool schedule_narrows_to_one(const struct schedule *schedule) {
    return schedule->narrow_work_ns - schedule->narrow_ns <= schedule->narrow_ns / 20;
}

// How much earlier the units would end, if each were shorter by its process's entry.
int64_t schedule_replay(const struct schedule *units, const int64_t *saved_ns);
