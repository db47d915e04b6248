// How near some GPU work came to its device's limits.
#pragma once

#include "questions/gpu/devices.h"

struct call_costs;

// A zeroed one is ready to be added to.
struct efficiency {
    // These are UNKNOWN, NaN or NULL where they are not known.
    int64_t flops, bytes;
    double flops_per_second, bytes_per_second; // over the time of the modelled work
    double peak_share, modelled_share;
    const char *bound;
    struct {
        double flops, bytes;
        double all_ns, modelled_ns;
        double rated_ns;              // of the work whose peaks are known
        double compute_ns, memory_ns; // the least time for that work, by which limit sets it
        bool has_flops, has_bytes, has_operator;
    } sums;
};

// `costs` may be NULL, and `span` NO_INDEX.
void efficiency_add(struct efficiency *efficiency, const struct call_costs *costs, uint32_t span,
                    uint64_t duration_ns);

void efficiency_finish(struct efficiency *efficiency);

// For text, in three digits. It is null for NaN.
struct cell efficiency_show_rate(double rate);

// Gives each step its operations and utilisation. Like a step's time, they are of all of the step.
void efficiency_measure_steps(const struct call_costs *costs, struct devices *devices);

// The limits that a device's work is held against. NaN stands for one that is not known.
struct device_peaks {
    struct text device, model;
    const char *gpu, *source;
    double fp64, fp32, tf32, fp16, bf16, fp8, fp4, int8;
    double bytes_per_second;
};

typedef ARRAY(struct device_peaks) device_peaks_array;

extern const struct table_type device_peaks_type;

device_peaks_array efficiency_list_peaks(const struct call_costs *costs,
                                         const struct devices *devices);

// Says what the shares of a peak are shares of, or why there are none. Writes nothing for a trace
// without modelled operators.
void efficiency_write_peaks(const struct terminal *terminal, const struct call_costs *costs,
                            const device_peaks_array *peaks);
