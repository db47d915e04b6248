// Turns a device's ticks into the host's nanoseconds. Ticks are subtracted as integers before they
// are scaled, so large ones lose nothing.
#pragma once

#include <stdbool.h>

#include "base/array.h"

enum gpu_clock_policy {
    GPU_CLOCK_SYNCED,       // the latest sync and the stated period; calibrations are ignored
    GPU_CLOCK_CALIBRATED,   // the latest calibration and its slope; syncs are ignored
    GPU_CLOCK_INTERPOLATED, // between the pairs on either side, which must all be given first
};

// Wide enough for ticks that have been unwrapped, and for any difference of two.
__extension__ typedef __int128 gpu_ticks;

// One moment on both clocks.
struct clock_pair {
    gpu_ticks ticks;
    int64_t host_ns;
};

struct gpu_clock {
    enum gpu_clock_policy policy;
    double period_ns, slope;
    unsigned valid_bits; // 0 until the counter is known or seen to wrap
    bool is_width_stated;
    bool is_aligned; // some pair ties it to the host's clock
    int64_t guessed_wraps;
    struct clock_pair anchor;
    struct clock_pair latest; // what a reading is unwrapped against
    bool has_latest;
    ARRAY(struct clock_pair) pairs; // to interpolate between
};

// Passes ticks through as nanoseconds.
#define GPU_CLOCK_UNDECLARED ((struct gpu_clock){.period_ns = 1, .slope = 1})

// `valid_bits` is 0 if unknown, and a period of 0 leaves it unchanged.
void gpu_clock_declare(struct gpu_clock *clock, enum gpu_clock_policy policy, double period_ns,
                       unsigned valid_bits);
void gpu_clock_anchor(struct gpu_clock *clock, int64_t ticks, int64_t host_ns);

void gpu_clock_sync(struct gpu_clock *clock, int64_t ticks, int64_t host_ns);

// `elapsed_ns` is the host's time since the pair before, or UNKNOWN.
void gpu_clock_calibrate(struct gpu_clock *clock, int64_t ticks, int64_t host_ns,
                         int64_t elapsed_ns);

// `issued_ns` is when the host asked for the reading, which tells how often the counter wrapped.
int64_t gpu_clock_convert(struct gpu_clock *clock, int64_t ticks, int64_t issued_ns);
