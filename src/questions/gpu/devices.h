// What each device did with its time, in all and in each step, and why it was idle.
#pragma once

#include "questions/common/inference.h"
#include "questions/common/spread.h"
#include "questions/gpu/idle.h"
#include "table/column.h"

// Every figure is the length of a union. Compute, the two exposed parts and idle add up to the
// span.
struct breakdown {
    int64_t start_ns;
    int64_t span_ns; // from the start of the first work to the end of the last
    int64_t busy_ns, idle_ns;
    int64_t compute_ns, comm_ns, copy_ns;
    int64_t exposed_comm_ns; // under no compute
    int64_t exposed_copy_ns; // under neither compute nor communication
    double busy_share;
};

struct device_time {
    struct text device, model;
    uint32_t process;
    bool has_own_clock;
    struct breakdown time;
    int64_t idle_cause_ns[IDLE_CAUSE_COUNT];
    // Over the selected steps, with the host's time before and after their work. The share is NaN
    // and the rest UNKNOWN if no step launched any.
    struct {
        int64_t length_ns, busy_ns;
        int64_t outside_ns; // before the device's first work and after its last
        double busy_share;
    } steps;
    // What the host was in while the device waited for it, if that is a real part, and how long.
    struct text host_activity;
    int64_t host_activity_ns;
    struct gap longest_gap;
    int64_t work_count;
    int64_t unlaunched_count, unlaunched_ns; // counted even if it is left out
    struct spread launch_delay;              // from the start of a launch to the start of its work
    int64_t early_count;                     // work that starts before its launch, by their clocks
};

// The work that one step launched on one device.
struct device_step {
    struct text device;
    uint32_t process;
    uint32_t index; // in trace->steps
    int64_t number;
    int64_t step_ns; // see struct step_time
    double step_busy_share;
    struct step_load load;
    struct breakdown time;
    // These stay unknown until efficiency_measure_steps.
    int64_t flops;
    double mfu, hfu, modelled_share;
    int64_t idle_before_ns; // since the work before its first; UNKNOWN if there was none
};

struct devices {
    ARRAY(struct device_time) devices; // those with selected work
    ARRAY(struct device_step) steps;   // by device, then time
    ARRAY(struct gap) gaps;            // longest first
    activity_rows activities;          // by device, the chief first
    int64_t unlaunched_count, unlaunched_ns;
};

// These describe the rows of the four tables, and then `struct devices`.
extern const struct table_type device_time_type, device_step_type, device_gap_type,
    host_activity_type, devices_type;

struct devices devices_compute(const struct gpu_scope *scope, size_t gap_limit);

// What a sentence calls them: "GPU", or another kind of device, such as "TPU".
const char *devices_noun(const struct devices *devices);

void devices_free(struct devices *devices);
