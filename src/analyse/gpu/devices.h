// What each device did with its time, in all and in each step, and why it was idle.
#pragma once

#include "analyse/gpu/idle.h"
#include "analyse/spread.h"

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
    int64_t number;
    int64_t step_ns; // see struct step_time
    double step_busy_share;
    struct breakdown time;
    int64_t idle_before_ns; // since the work before its first; UNKNOWN if there was none
};

struct gap_row {
    struct gap gap;
    struct text device, next_work;
    struct text host_activity; // with no bytes if unknown
    const char *cause;
};

// What the host was in while a device waited for it. Activities may lie inside one another.
struct activity_row {
    struct text device, name;
    int64_t idle_ns;
    double idle_share;
};

struct devices {
    ARRAY(struct device_time) devices;     // those with selected work
    ARRAY(struct device_step) steps;       // by device, then time
    ARRAY(struct gap_row) gaps;            // longest first
    ARRAY(struct activity_row) activities; // by device, the chief first
    int64_t unlaunched_count, unlaunched_ns;
};

struct devices devices_compute(const struct gpu_scope *scope, size_t gap_limit);

void devices_free(struct devices *devices);
