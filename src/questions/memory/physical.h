// Physical memory: samples of what the system or a driver said. No figure is derived from another.
#pragma once

#include "questions/common/selection.h"

// A figure that no sample has is UNKNOWN. Each time is the earliest at which it was reached.
struct physical_device {
    struct text device;
    int64_t sample_count;
    int64_t peak_bytes, peak_at_ns; // in use
    int64_t peak_reserved_bytes, peak_reserved_at_ns;
    int64_t min_free_bytes, min_free_at_ns;
    int64_t capacity_bytes;
    uint32_t source;
    string_id id;
};

struct physical_memory {
    enum level level; // left for the caller to set
    ARRAY(struct physical_device) devices;
    int64_t peak_bytes, peak_at_ns; // the highest of any one device
};

// Takes the devices whose name contains `device`, which may be NULL.
struct physical_memory physical_compute(const struct selection *selection, const char *device);
