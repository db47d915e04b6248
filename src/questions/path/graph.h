// The indices that a path is followed through.
#pragma once

#include "questions/path/path.h"
#include "questions/waits/waits.h"

// What a segment without a span is called.
extern const char BETWEEN_SPANS[], NOT_RECORDED[], LAUNCH_LATENCY[], QUEUE_GAP[], STREAM_GAP[],
    SYNC_LATENCY[], UNKNOWN_CAUSE[];

struct build_link {
    struct interval time;
    uint32_t span;
};

typedef ARRAY(struct build_link) build_links;

struct thread_moment {
    int64_t time_ns;
    uint32_t track;
};

typedef ARRAY(struct thread_moment) thread_moments;

// For a process with many launchers: what happens on them, in order of time.
struct crowd {
    thread_moments edges; // where spans start and end
    thread_moments collective_ends;
};

struct path_graph {
    const struct trace *trace;
    struct selection everything;
    struct gpu_scope scope;
    struct waits waits;
    enum path_build build;
    build_links chain;                 // of a build, in order of time
    index_array *launchers_of_process; // its threads that launch work, communicate or hold steps
    bool *is_launcher;                 // by track
    bool *only_communicates;           // by track: it is a launcher for no other reason
    const struct ranks *ranks;         // or NULL
    struct map last_arrival;           // from a collective's kernel to that of the last rank
    uint32_t *far_ancestor;            // by span; NULL unless the trace is deep
    struct crowd **crowd_of_process;   // NULL for one with few launchers
};

static inline bool path_takes_work(const struct path_graph *graph, uint32_t span) {
    const struct label *label = trace_span_label(graph->trace, span);
    return span_kind_is_device_work(label->kind) && label_is_work(label) &&
           (!graph->scope.filter.is_launched_only || !span_kind_is_leaf(label->kind) ||
            graph->trace->spans.launch[span] != NO_INDEX);
}

// Gives the segment its time, and adds it unless that is empty.
static inline void path_add_segment(struct path_step *step, path_segments *segments,
                                    struct path_segment segment, struct interval time) {
    if (time.start_ns < time.end_ns) {
        segment.start_ns = time.start_ns;
        segment.duration_ns = time.end_ns - time.start_ns;
        array_push(*segments, segment);
        step->part_ns[segment.part] += segment.duration_ns;
    }
}

// Whether a thread whose innermost span is this one, or NO_INDEX, may be waiting unrecorded.
static inline bool path_may_be_idle(const struct trace *trace, uint32_t span) {
    enum span_kind kind = span == NO_INDEX ? SPAN_PLAIN : trace_span_label(trace, span)->kind;
    return kind != SPAN_OPERATOR && kind != SPAN_RUNTIME_CALL;
}

// Replaces the segments with what the thread's process did in the time, in order. This path passes
// from thread to thread, but never to a device or another rank.
void path_follow_host(const struct path_graph *graph, uint32_t track, struct interval time,
                      path_segments *segments);

void path_graph_index_chain(struct path_graph *graph);
void path_follow_chain(const struct path_graph *graph, struct path_step *step,
                       path_segments *segments);

void path_graph_index_ancestors(struct path_graph *graph);
void path_graph_index_crowd(struct path_graph *graph, uint32_t process);
