// A device's collectives, by what they do and how large they are. With one rank's trace, the time
// that a call waits for the others cannot be told from that of its transfer.
#pragma once

#include "model/collectives.h"
#include "questions/gpu/scope.h"

struct device_collective {
    struct text device, name, group;
    enum operation operation;
    int64_t group_size, bytes; // or UNKNOWN; the bytes are of one call
    int64_t count, gpu_ns, mean_ns, min_ns;
    double gigabytes_per_second, bus_gigabytes_per_second;
    double best_bus_gigabytes_per_second;
};

typedef ARRAY(struct device_collective) device_collective_array;

extern const struct table_type device_collective_type;

// The most time first.
device_collective_array device_collectives_compute(const struct gpu_scope *scope);
