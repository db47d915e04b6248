// What a thread trace records of whole shader engines: their occupancy and their counters.
#pragma once

#include "questions/waves/profile.h"

// Of one engine, since the clocks of two cannot be compared. A stay counts where it overlaps the
// filter's cycles.
struct engine_occupancy {
    int64_t dispatch, engine;
    int64_t waves, units; // how many compute units they ran on
    int64_t begin_cycle, end_cycle;
    int64_t peak_waves;
    double mean_waves; // from the first wave's start to the last one's end
};

struct counter_total {
    int64_t dispatch;
    struct text name;
    int64_t samples, total;
};

struct wave_engines {
    ARRAY(struct engine_occupancy) occupancy;
    ARRAY(struct counter_total) counters;
};

// A step in the number of waves that are resident.
struct occupancy_step {
    int64_t cycle, waves;
};

typedef ARRAY(struct occupancy_step) occupancy_steps;

struct wave_engines wave_engines_compute(const struct wave_profile *profile);

// The stays must be in order of their beginnings. Release the result with array_free.
occupancy_steps occupancy_steps_of(const struct wave_residency *stays, size_t count);
