// Matches GPU zones with the results of their timestamp queries, for one file.
//
// A zone's begin and end each name a query. Ends pair with begins by context and thread. A query
// may be used again once its result has arrived; that counts as a duplicate only if no result ever
// comes for it.
#pragma once

#include "build/builder.h"
#include "build/gpu_clock.h"

// An event, with what only some kinds have. Its time must be within the builder's limits.
struct gpu_record {
    struct gpu_event event;
    union {
        struct { // of a begin
            string_id function, file;
        };
        struct { // of a context
            string_id api;
            enum gpu_clock_policy policy;
            double period_ns;    // 0 to leave it unchanged
            unsigned valid_bits; // 0 if unknown
        };
        int64_t elapsed_ns; // of a calibration: the host's time since the pair before, or UNKNOWN
    };
};

struct gpu_matcher_options {
    uint32_t process; // whose threads the events name
    // Takes events in any order and uses them at the end, by time. Interpolation needs this.
    bool is_deferred;
    bool keeps_events;
};

struct gpu_matcher;

struct gpu_matcher *gpu_matcher_create(struct builder *builder, struct gpu_matcher_options options);

void gpu_matcher_add(struct gpu_matcher *matcher, const struct gpu_record *record);

// Adds the zones' spans and counts the issues. Call it before the source ends.
// Returns how many zones, ends and results were left without their partners.
int64_t gpu_matcher_finish(struct gpu_matcher *matcher);
