// A build's critical path is a chain of its commands. A build tool may record that chain itself.
// Otherwise each command is taken to have waited, for an input or for a free job, on the last one
// to end before it began.
#include "base/sort.h"
#include "questions/path/graph.h"

static const char BETWEEN_COMMANDS[] = "(between commands)";

// Of those that end together, the longest is met first on the way back.
ORDER_BY(ends_earlier, build_link, RISING(time.end_ns) FALLING(time.start_ns))

static build_links list_links(const struct trace *trace, enum trait trait) {
    build_links links = {0};
    for (uint32_t span = 0; span < trace->spans.count; span++) {
        if (trace_span_label(trace, span)->traits & trait) {
            array_push(links, (struct build_link){interval_of_span(trace, span), span});
        }
    }
    array_sort(links, ends_earlier);
    return links;
}

static void infer_chain(build_links *links) {
    size_t first = links->count - 1;
    for (size_t index = first; index-- > 0;) {
        if (links->items[index].time.end_ns <= links->items[first].time.start_ns) {
            links->items[--first] = links->items[index];
        }
    }
    links->count -= first;
    memmove(links->items, links->items + first, links->count * sizeof *links->items);
}

void path_graph_index_chain(struct path_graph *graph) {
    const struct trace *trace = graph->trace;
    uint32_t traits = 0;
    for (size_t index = 0; index < trace->labels.count; index++) {
        traits |= trace->labels.items[index].traits;
    }
    static const enum trait best_first[] = {TRAIT_ON_BUILD_CHAIN, TRAIT_BUILD_COMMAND,
                                            TRAIT_BUILD_ACTION};
    for (size_t index = 0; index < COUNT_OF(best_first) && graph->chain.count == 0; index++) {
        if (traits & best_first[index]) {
            graph->chain = list_links(trace, best_first[index]);
            graph->build = best_first[index] == TRAIT_ON_BUILD_CHAIN ? BUILD_CHAIN_RECORDED
                                                                     : BUILD_CHAIN_INFERRED;
        }
    }
    if (graph->chain.count == 0) {
        size_t units = 0;
        for (size_t index = 0; index < trace->sources.count; index++) {
            units += trace->sources.items[index].is_build_unit;
        }
        graph->build = units > 1 ? BUILD_CHAIN_UNKNOWN : NOT_A_BUILD;
    } else if (graph->build == BUILD_CHAIN_INFERRED) {
        infer_chain(&graph->chain);
    }
}

void path_follow_chain(const struct path_graph *graph, struct path_step *step,
                       path_segments *segments) {
    int64_t time_ns = step->start_ns;
    ARRAY_EACH (const struct build_link, link, graph->chain) {
        uint32_t track = trace_span_track(graph->trace, link->span);
        int64_t start_ns = larger(link->time.start_ns, time_ns);
        struct path_segment gap = {
            .part = PATH_WAITING, .track = track, .span = NO_INDEX, .cause = BETWEEN_COMMANDS};
        struct path_segment command = {.part = PATH_HOST, .track = track, .span = link->span};
        path_add_segment(step, segments, gap, (struct interval){time_ns, start_ns});
        path_add_segment(step, segments, command, (struct interval){start_ns, link->time.end_ns});
        time_ns = link->time.end_ns;
    }
}
