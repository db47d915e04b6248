// What the files of this folder share.
#pragma once

#include "base/map.h"
#include "model/owners.h"

// Copies and memsets are lined up apart from kernels, since a profiler may leave them out.
enum node_class {
    NODE_KERNEL,
    NODE_TRANSFER,
    NODE_CLASS_COUNT,
};

// The spans of one graph by class, in order: launches in a capture, and work in a replay.
struct graph_nodes {
    index_array spans[NODE_CLASS_COUNT];
};

// A trace in which graphs were captured.
struct graph_recording {
    const struct trace *trace;
    struct owner_index *owners;
    string_id kernel_key, shapes_key; // or NO_INDEX
};

struct captured_graph {
    const struct graph_recording *recording;
    struct graph_nodes nodes;
    int64_t rank, tokens; // or UNKNOWN
    int64_t end_ns;
};

typedef ARRAY(struct captured_graph) captured_graphs;

struct graph_replay {
    struct graph_nodes nodes;
    uint32_t launch;
    bool has_branches; // it ran on several streams, so its order need not be the capture's
};

typedef ARRAY(struct graph_replay) graph_replays;

// These two take a trace whose labels have their traits. The graphs come in order of their ends.
captured_graphs graphs_find_captured(const struct trace *trace);
graph_replays graphs_find_replays(const struct trace *trace);

// Whether the replay is of the graph. If so, `launches` has the captured launch of each of its
// nodes, or none for a class that does not line up. `kernel_names` has the ids of the trace's.
// `effort` grows by the number of nodes that were looked at.
bool graph_line_up(const struct trace *trace, const struct map *kernel_names,
                   const struct graph_replay *replay, const struct captured_graph *graph,
                   struct graph_nodes *launches, int64_t *effort);

// Fills the trace's stated owners. A replay may be of its trace's earlier graphs, or of described
// ones. One that fits none is counted, unless no capture of it can have been recorded.
void graphs_state_trace(struct trace *trace, captured_graphs own, captured_graphs described,
                        bool has_description);

static inline void graph_nodes_free(struct graph_nodes *nodes) {
    for (enum node_class group = 0; group < NODE_CLASS_COUNT; group++) {
        array_free(nodes->spans[group]);
    }
}
