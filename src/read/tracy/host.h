// The events of a Tracy file that are not the GPU's.
#pragma once

#include "base/map.h"
#include "read/tracy/line.h"

// A CPU zone or a wait for a lock. Later lines may change its name, so spans are made at the end.
struct host_zone {
    int64_t start_ns, end_ns; // the end is UNKNOWN while it is open
    uint64_t lock, value;
    uint32_t track, source_line, colour;
    string_id name, function, file;
    uint32_t notes; // an index, or NO_INDEX
    bool is_wait, has_value;
};

struct frame_set {
    int64_t frames, boundary_ns;
};

// Start with the first three set and the rest zeroed.
struct tracy_host {
    struct builder *builder;
    const struct argument_choice *wanted_arguments;
    uint32_t process;
    ARRAY(struct host_zone) zones;
    ARRAY(struct buffer) notes;
    ARRAY(struct frame_set) frame_sets;
    ARRAY(struct allocation) blocks;
    struct map zone_ids, lock_waits, lock_names, plot_units, frame_set_names, addresses;
};

// The line's strings must be the builder's.
void tracy_host_add(struct tracy_host *host, const struct tracy_line *line);

// Adds the spans, and frees the rest.
void tracy_host_finish(struct tracy_host *host);
