// Each move of a walk climbs from a span to its callers, and looks at every thread of a process.
// Where those are many, these indices keep a walk from taking the square of its length.
#include "base/sort.h"
#include "questions/path/graph.h"

// Skew-binary jumps: any ancestor is reached in a logarithmic number of them.
void path_graph_index_ancestors(struct path_graph *graph) {
    const struct trace *trace = graph->trace;
    uint32_t *jump = graph->far_ancestor = memory_allocate(trace->spans.count, sizeof *jump);
    uint32_t *depth = memory_allocate(trace->spans.count, sizeof *depth);
    for (uint32_t span = 0; span < trace->spans.count; span++) {
        uint32_t parent = trace->spans.parent[span];
        if (parent == NO_INDEX) {
            jump[span] = span;
            continue;
        }
        uint32_t far = jump[parent];
        depth[span] = depth[parent] + 1;
        bool is_pair = depth[parent] - depth[far] == depth[far] - depth[jump[far]];
        jump[span] = is_pair ? jump[far] : parent;
    }
    memory_free(depth);
}

ORDER_BY(is_earlier, thread_moment, RISING(time_ns))

static void add_moments(const struct path_graph *graph, uint32_t thread, struct crowd *crowd) {
    const struct trace *trace = graph->trace;
    const struct track *track = &trace->tracks.items[thread];
    for (uint32_t span = track->first_span; span < track->first_span + track->span_count; span++) {
        struct thread_moment end = {trace_span_end_ns(trace, span), thread};
        array_push(crowd->edges, (struct thread_moment){trace->spans.start_ns[span], thread});
        array_push(crowd->edges, end);
        if (map_get(&graph->last_arrival, span, 0) != NO_INDEX) {
            array_push(crowd->collective_ends, end);
        }
    }
}

void path_graph_index_crowd(struct path_graph *graph, uint32_t process) {
    const index_array *threads = &graph->launchers_of_process[process];
    struct crowd *crowd = graph->crowd_of_process[process] = memory_allocate(1, sizeof *crowd);
    // The moments are searched backwards, and of equal ones the first thread's must be met first.
    for (size_t index = threads->count; index-- > 0;) {
        add_moments(graph, threads->items[index], crowd);
    }
    array_sort(crowd->edges, is_earlier);
    array_sort(crowd->collective_ends, is_earlier);
}
