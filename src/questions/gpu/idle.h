// Why a device was idle. A gap is a time when none of its streams had work, and it is judged by the
// work that ended it.
#pragma once

#include "base/map.h"
#include "model/missing_work.h"
#include "questions/gpu/scope.h"

enum idle_cause {
    IDLE_HOST,    // that work had not been launched yet
    IDLE_STREAM,  // it had, and waited for another stream
    IDLE_QUEUE,   // it had, and was next on its stream
    IDLE_UNKNOWN, // the trace does not show why
    IDLE_CAUSE_COUNT,
};

struct gap {
    int64_t start_ns, duration_ns;
    int64_t cause_ns[IDLE_CAUSE_COUNT];
    uint32_t next_span;
    uint32_t host_span; // what the host was doing, or NO_INDEX
    uint32_t process;
    // These are set only for the gaps that are listed.
    enum idle_cause cause;
    struct text device, next_work, host_activity; // the last has no bytes if unknown
};

// Explains one device's gaps. Start with `trace`, `process` and `lost` set.
struct gap_judge {
    const struct trace *trace;
    uint32_t process;
    const lost_launches *lost;
    struct launcher {
        uint32_t track;
        uint32_t span; // the latest that was looked up on it
    } launchers[4];    // the threads that launched most recently
    size_t launcher_count;
};

// Takes all work in order of its start.
void gap_judge_see(struct gap_judge *judge, const struct gpu_work *work);

// `previous` is the work that ended where the gap starts.
struct gap gap_judge_explain(struct gap_judge *judge, const struct gpu_work *previous,
                             const struct gpu_work *next);

// The cause with the largest part.
enum idle_cause idle_main_cause(const int64_t cause_ns[IDLE_CAUSE_COUNT]);

// What the host was in while a device waited for it. Activities may lie inside one another.
struct activity_row {
    struct text device, name;
    int64_t idle_ns; // while a span of that name ran
    double idle_share;
};

struct suspect {
    uint32_t span;   // any one span with this name
    int64_t idle_ns; // in the gaps where it was the innermost activity
};

typedef ARRAY(struct activity_row) activity_rows;
typedef ARRAY(struct interval) blame_times;

// Finds the activities that one device mostly waited for. Start with the trace set.
struct blame {
    const struct trace *trace;
    struct map names;
    ARRAY(struct suspect) suspects;
    blame_times gaps, waits; // in order; the second are the parts spent waiting for the host
};

// Takes the device's gaps in order.
void blame_see(struct blame *blame, const struct gap *gap);

// Adds those that were a real part of the idle time, the chief first, and frees the blame.
void blame_finish(struct blame *blame, struct text device, int64_t idle_ns, activity_rows *rows);
