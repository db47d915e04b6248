// What waits for a device's work: the one definition, for the summary and for the critical path.
//
// A call waits if it may block, as a sync, a copy or a free does, and work that it could be waiting
// for ends while it lasts. A thread also waits if it does nothing but poll until such work ends.
// What the trace records about streams and events comes first, and times decide the rest.
#pragma once

#include "base/map.h"
#include "base/units.h"
#include "questions/common/findings.h"
#include "questions/gpu/scope.h"

// Work that starts this soon after it could have was waiting for nothing else.
#define USUAL_GAP_NS (10 * MICROSECOND)

struct ended_work {
    int64_t end_ns;
    uint32_t span, track;
    uint32_t host_process; // that launched it, or NO_INDEX
};

typedef ARRAY(struct ended_work) ended_work_array;

// All that had been put on a stream by a time on the host.
struct stream_point {
    uint32_t track; // NO_INDEX for a stream of which nothing was recorded
    int64_t time_ns;
};

struct recorded_wait {
    int64_t issued_ns;
    struct stream_point awaited;
};

typedef ARRAY(struct recorded_wait) recorded_waits;

// Polls on one thread, with no operator, launch or copy between them.
struct poll_run {
    uint32_t first, last; // spans
    int64_t count;
    const struct ended_work *work; // whose end stopped them
};

struct waits {
    const struct trace *trace;
    ended_work_array *work_of_source; // by end
    bool *is_launcher;                // by track
    recorded_waits *waits_of_stream;  // by track, in the order of their issue
    recorded_waits syncs;
    struct map sync_of_call;
    ARRAY(struct poll_run) poll_runs; // in the order of their spans
};

// It is as large as the trace, so make it in a scope of its own.
struct waits waits_create(const struct gpu_scope *scope);

static inline bool label_may_block(const struct label *label) {
    return label->traits & (TRAIT_WAITS_FOR_DEVICE | TRAIT_REQUESTS_COPY);
}

// The outermost call around the span, or the span itself, that may block; or NO_INDEX.
uint32_t waits_find_call(const struct trace *trace, uint32_t span);

// The work that such a call on the track waited for, if it ended within the time; or NULL.
const struct ended_work *waits_find_for_call(const struct waits *waits, uint32_t track,
                                             uint32_t call, struct interval time);

// Whether a call that waits for a device could not have returned while the work was running.
bool waits_call_may_need(const struct waits *waits, uint32_t track, uint32_t call,
                         const struct ended_work *work);

// Whether the call must have waited, if at all, for work that the trace lacks.
bool waits_is_for_unrecorded(const struct waits *waits, uint32_t track, uint32_t call);

// The run that the span ends, or NULL.
const struct poll_run *waits_find_polling(const struct waits *waits, uint32_t span);

struct held_work {
    uint32_t span, track;
    uint32_t previous;     // on its stream, or NO_INDEX
    struct interval delay; // from when it was launched and its stream was free, until it began
};

// The work on another stream that held it up, or NULL.
const struct ended_work *waits_find_for_work(const struct waits *waits, struct held_work held);

// The finding that the host spent its time waiting for a device.
diagnosis find_host_waits;
