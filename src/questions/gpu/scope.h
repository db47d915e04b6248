// Which GPU work a question is about, and that work in one shape whatever recorded it.
#pragma once

#include "questions/common/selection.h"
#include "questions/request.h"

struct gpu_filter {
    bool is_launched_only;
    int64_t context;    // the id of a context or device, or UNKNOWN
    const char *thread; // as for a selection, of the stream or of the thread that launched; or NULL
    // On the host, on each file's own clock, and inclusive. Work that touches it counts whole.
    struct interval window;
    const char *const *communication; // further parts of names, or patterns with * and ?
    size_t communication_count;
};

#define NO_GPU_FILTER ((struct gpu_filter){.context = UNKNOWN, .window = {INT64_MIN, INT64_MAX}})

// Whether one of the filter's own patterns fits the name.
bool gpu_filter_names_communication(const struct gpu_filter *filter, struct text name);

// Makes every later question about the trace follow the filter's patterns and its choice of
// launched work.
void gpu_filter_mark_trace(const struct gpu_filter *filter, struct trace *trace);

enum work_class {
    WORK_COMPUTE,
    WORK_COMMUNICATION,
    WORK_COPY,
    WORK_CLASS_COUNT,
};

// A kernel, copy, memset or GPU zone. Its times are from the trace's start.
struct gpu_work {
    struct interval device; // the selected part
    struct interval host;   // of its launch; UNKNOWN if that is not in the file
    uint32_t span, track;
    uint32_t host_track; // or NO_INDEX
    uint8_t class;       // enum work_class
    bool is_nested;      // in other work
};

struct gpu_scope {
    const struct selection *selection;
    const struct trace *trace;
    struct gpu_filter filter;
    bool *is_chosen_track; // by the thread filter; NULL without one
    uint8_t *class_of_label;
    uint32_t *zone_of_span; // for spans from GPU zones; NULL if there are none
    // Rows have their efficiency only once this is set. See call_costs.h.
    const struct call_costs *costs;
};

struct gpu_scope gpu_scope_create(const struct selection *selection, struct gpu_filter filter);

// Whether the thread filter names any track or any thread with zones.
bool gpu_scope_knows_thread(const struct gpu_scope *scope);

bool gpu_scope_has_context(const struct gpu_scope *scope, uint32_t id);
bool gpu_scope_has_thread(const struct gpu_scope *scope, uint64_t id, uint32_t track);

// For times on a file's own clock. A bound of 0 was not recorded, and so passes.
bool gpu_scope_has_range(const struct gpu_scope *scope, struct time_range range);

// Looks only at the zone's times on the host, which it has even if the GPU never gave its own.
bool gpu_scope_has_zone(const struct gpu_scope *scope, const struct gpu_zone *zone);

// Goes through the work of one device, stream by stream. Start with `scope` and `process` set.
struct work_cursor {
    const struct gpu_scope *scope;
    uint32_t process;
    uint32_t track_offset, span_offset;
    uint32_t host_track; // where the latest launch was, which is where the next mostly is
    int64_t unlaunched, unlaunched_ns; // so far, whether or not it is left out
};

bool gpu_next_work(struct work_cursor *cursor, struct gpu_work *work);

void gpu_scope_free(struct gpu_scope *scope);

// Lets all work pass but what --launched-only leaves out, and says which kernels communicate.
struct gpu_filter request_gpu_filter(const struct request *request);
