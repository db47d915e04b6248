// GPU zones: work that a program times itself, by asking the device for a timestamp at each end.
// A zone that got both is also a span on its context's device. The tables here keep what a span
// cannot: the zones that failed, the host's side of each, and the counts behind them.
//
// Unlike the rest of a trace, times here stay on the clock of their file.
#pragma once

#include "base/numbers.h"
#include "base/strings.h"

// The smallest and largest of some times. Time 0 is taken for no time, so a zeroed one is empty.
struct time_range {
    int64_t first_ns, last_ns;
};

static inline void time_range_add(struct time_range *range, int64_t time_ns) {
    if (time_ns != 0) {
        range->first_ns = range->first_ns ? smaller(range->first_ns, time_ns) : time_ns;
        range->last_ns = range->last_ns ? larger(range->last_ns, time_ns) : time_ns;
    }
}

// A queue of a device, with its clock.
struct gpu_context {
    uint32_t source;
    uint32_t id;
    string_id name, api; // may be empty
    int64_t results, calibrations, syncs, annotations;
    struct time_range range;
    uint32_t process; // that shows it, or NO_INDEX if it has nothing to show
};

enum gpu_zone_flag {
    GPU_ZONE_HAS_END = 1,
    GPU_ZONE_HAS_FIRST_RESULT = 2,
    GPU_ZONE_HAS_SECOND_RESULT = 4,
    GPU_ZONE_COMPLETED = 7,
};

// In the order of their begins. Either end may lie before its start.
struct gpu_zone {
    int64_t cpu_ns[2], gpu_ns[2]; // start and end, where the flags say so
    uint32_t queries[2];
    uint32_t context; // an index
    uint32_t thread;  // an index
    uint32_t site;    // an index
    uint32_t span;    // or NO_INDEX
    uint32_t annotations;
    uint32_t flags;
};

// Where in the program zones were recorded.
struct gpu_site {
    string_id name, function, file;
};

// A thread that recorded zones.
struct gpu_thread {
    uint64_t id;
    uint32_t track; // or NO_INDEX if it has nothing else
};

// The values of one annotation of one context, such as a hardware counter.
struct gpu_series {
    uint32_t context;
    string_id label;
    int64_t id, count;
    double min, max, last;
    struct time_range range;
};

enum gpu_event_kind {
    GPU_CONTEXT,
    GPU_CONTEXT_NAME,
    GPU_ZONE_BEGIN,
    GPU_ZONE_END,
    GPU_RESULT,
    GPU_CALIBRATION,
    GPU_SYNC,
    GPU_ANNOTATION_NAME,
    GPU_ANNOTATION,
};

static inline bool gpu_kind_names_context(enum gpu_event_kind kind) {
    return kind == GPU_CONTEXT || kind == GPU_CONTEXT_NAME;
}

static inline bool gpu_kind_has_query(enum gpu_event_kind kind) {
    return kind == GPU_ZONE_BEGIN || kind == GPU_ZONE_END || kind == GPU_RESULT;
}

// Whether it reports a reading of the device's clock.
static inline bool gpu_kind_reads_clock(enum gpu_event_kind kind) {
    return kind == GPU_RESULT || kind == GPU_CALIBRATION || kind == GPU_SYNC;
}

static inline bool gpu_kind_is_annotation(enum gpu_event_kind kind) {
    return kind == GPU_ANNOTATION_NAME || kind == GPU_ANNOTATION;
}

enum gpu_event_flag {
    // Which of an event's fields it has.
    GPU_HAS_NAME = 1,
    GPU_HAS_QUERY = 2,
    GPU_HAS_TICKS = 4,
    // What the matcher found.
    GPU_UNMATCHED = 8,
    GPU_DUPLICATE_QUERY = 16,
    GPU_DUPLICATE_RESULT = 32,
};

// One event as it was recorded. These are kept only for a command that lists them.
struct gpu_event {
    int64_t time_ns; // on the host
    uint64_t sequence, thread;
    union {
        struct {
            int64_t ticks;
            int64_t converted_ns; // of a result; set by the matcher
        };
        struct {
            int64_t annotation;
            double value;
        };
    };
    uint32_t context, query; // ids
    uint32_t source;         // set by the matcher
    string_id name;
    uint8_t kind;  // enum gpu_event_kind
    uint8_t flags; // enum gpu_event_flag
};

struct gpu_faults {
    int64_t unmatched_ends, unmatched_results, duplicate_queries, duplicate_results;
};

struct gpu_tables {
    ARRAY(struct gpu_context) contexts;
    ARRAY(struct gpu_zone) zones;
    ARRAY(struct gpu_site) sites;
    ARRAY(struct gpu_thread) threads;
    ARRAY(struct gpu_series) series;
    ARRAY(struct gpu_event) events;
    struct gpu_faults faults;
};

static inline bool gpu_zone_is_completed(const struct gpu_zone *zone) {
    return zone->flags == GPU_ZONE_COMPLETED;
}
