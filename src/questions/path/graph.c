#include "questions/path/graph.h"

// With no more than these, the plain search costs less than an index would.
enum {
    MOST_PLAIN_LEVELS = 256,
    MOST_PLAIN_LAUNCHERS = 32,
};

static void add_launcher(struct path_graph *graph, uint32_t track) {
    if (!graph->is_launcher[track]) {
        graph->is_launcher[track] = true;
        array_push(graph->launchers_of_process[graph->trace->tracks.items[track].process], track);
    }
}

static void index_arrivals(struct path_graph *graph, const struct ranks *ranks) {
    ARRAY_EACH (const struct attendance, own, ranks->attendances) {
        const struct rank_row *row = &ranks->rows.items[own->row];
        uint32_t span = rank_call(row, own->call)->span;
        *map_at(&graph->last_arrival, span, 0) =
            ranks->collectives.items[own->collective].last_span;
        if (row->own->has_host_calls) {
            uint32_t track = trace_span_track(graph->trace, span);
            graph->only_communicates[track] |= !graph->is_launcher[track];
            add_launcher(graph, track);
        }
    }
}

static void add_shortcuts(struct path_graph *graph) {
    const struct trace *trace = graph->trace;
    if (trace_count_levels(trace) > MOST_PLAIN_LEVELS) {
        path_graph_index_ancestors(graph);
    }
    graph->crowd_of_process = memory_allocate(trace->processes.count, sizeof(struct crowd *));
    for (uint32_t process = 0; process < trace->processes.count; process++) {
        if (graph->launchers_of_process[process].count > MOST_PLAIN_LAUNCHERS) {
            path_graph_index_crowd(graph, process);
        }
    }
}

struct path_graph *path_graph_create(const struct trace *trace, const struct ranks *ranks,
                                     struct gpu_filter filter) {
    struct path_graph *graph = memory_allocate(1, sizeof *graph);
    graph->trace = trace;
    graph->everything = selection_of_everything(trace);
    graph->scope = gpu_scope_create(&graph->everything, filter);
    graph->waits = waits_create(&graph->scope);
    graph->launchers_of_process = memory_allocate(trace->processes.count, sizeof(index_array));
    graph->is_launcher = memory_allocate(trace->tracks.count, sizeof(bool));
    graph->only_communicates = memory_allocate(trace->tracks.count, sizeof(bool));
    graph->ranks = ranks;
    for (uint32_t track = 0; track < trace->tracks.count; track++) {
        if (graph->waits.is_launcher[track]) {
            add_launcher(graph, track);
        }
    }
    for (size_t index = 0; index < trace->steps.count; index++) {
        add_launcher(graph, trace_span_track(trace, trace->steps.items[index].span));
    }
    if (ranks) {
        index_arrivals(graph, ranks);
    }
    path_graph_index_chain(graph);
    add_shortcuts(graph);
    return graph;
}
