// The graphs that a trace captured, and those that it replayed.
#include "base/sort.h"
#include "model/operators.h"
#include "read/graphs/parts.h"
#include "read/vocabulary/inference.h"

#define BOUNDS (TRAIT_BEGINS_CAPTURE | TRAIT_ENDS_CAPTURE)

// A span, under the process or the launch that it belongs to.
struct graph_event {
    uint32_t group, span;
    int64_t start_ns;
};

typedef ARRAY(struct graph_event) graph_events;

ORDER_BY(event_precedes, graph_event, RISING(group) RISING(start_ns))

// For each label of a call or of device work, whether it is a transfer.
static bool *find_transfers(const struct trace *trace) {
    bool *is_transfer = memory_allocate(trace->labels.count, sizeof *is_transfer);
    for (size_t index = 0; index < trace->labels.count; index++) {
        const struct label *label = &trace->labels.items[index];
        is_transfer[index] = (label->kind == SPAN_RUNTIME_CALL || span_kind_is_leaf(label->kind)) &&
                             vocabulary_moves_memory(label, trace_text(trace, label->name));
    }
    return is_transfer;
}

static bool is_inside_call(const struct trace *trace, uint32_t span) {
    uint32_t parent = trace->spans.parent[span];
    return parent != NO_INDEX && trace_span_label(trace, parent)->kind == SPAN_RUNTIME_CALL;
}

// A runtime's call may hold the driver's, and the work names only one of the two.
static bool *find_calls_with_work(const struct trace *trace) {
    bool *has_work = memory_allocate(trace->spans.count, sizeof *has_work);
    for (uint32_t span = 0; span < trace->spans.count; span++) {
        uint32_t launch = trace->spans.launch[span];
        if (launch != NO_INDEX && span_kind_is_leaf(trace_span_label(trace, span)->kind)) {
            has_work[is_inside_call(trace, launch) ? trace->spans.parent[launch] : launch] = true;
        }
    }
    return has_work;
}

// The bounds of captures, and the launches that ran nothing. Any thread may launch into a capture.
static graph_events list_calls(const struct trace *trace, const bool *is_transfer) {
    bool *has_work = find_calls_with_work(trace);
    graph_events calls = {0};
    ARRAY_EACH (const struct track, track, trace->tracks) {
        for (uint32_t span = track->first_span; span < track->first_span + track->span_count;
             span++) {
            const struct label *label = trace_span_label(trace, span);
            if (label->kind == SPAN_RUNTIME_CALL && !has_work[span] &&
                (label->traits & (BOUNDS | TRAIT_LAUNCHES_KERNEL) ||
                 is_transfer[trace->spans.label[span]]) &&
                !is_inside_call(trace, span)) {
                array_push(calls, (struct graph_event){.group = track->process,
                                                       .span = span,
                                                       .start_ns = trace->spans.start_ns[span]});
            }
        }
    }
    memory_free(has_work);
    array_sort(calls, event_precedes);
    return calls;
}

static int64_t find_captured_tokens(const struct trace *trace, uint32_t span) {
    enum {
        MOST_LEVELS = 200 // far more than an engine's stack has
    };
    int64_t tokens = UNKNOWN;
    for (int level = 0; level < MOST_LEVELS && span != NO_INDEX && tokens == UNKNOWN; level++) {
        tokens = vocabulary_captured_tokens(trace_text(trace, trace_span_label(trace, span)->name));
        span = trace->spans.parent[span];
    }
    return tokens;
}

static const struct graph_recording *describe_recording(const struct trace *trace) {
    struct graph_recording recording = {
        .trace = trace,
        .owners = owners_create(trace),
        .kernel_key = strings_find(&trace->strings, text_of(operator_key_name(LAUNCHED_KERNEL))),
        .shapes_key = strings_find(&trace->strings, TEXT(SHAPES_ARGUMENT))};
    return memory_copy(&recording, 1, sizeof recording);
}

ORDER_BY(ends_earlier, captured_graph, RISING(end_ns))

// A capture that lacks either bound, or that another interrupts, is left out.
captured_graphs graphs_find_captured(const struct trace *trace) {
    bool *is_transfer = find_transfers(trace);
    graph_events calls = list_calls(trace, is_transfer);
    const struct graph_recording *recording = describe_recording(trace);
    captured_graphs graphs = {0};
    struct graph_nodes nodes = {0};
    const struct graph_event *begin = NULL;
    ARRAY_EACH (const struct graph_event, call, calls) {
        uint32_t traits = trace_span_label(trace, call->span)->traits;
        begin = begin && begin->group == call->group ? begin : NULL;
        if (traits & TRAIT_BEGINS_CAPTURE) {
            graph_nodes_free(&nodes);
            begin = call;
        } else if (begin && traits & TRAIT_ENDS_CAPTURE) {
            uint32_t source = trace->processes.items[call->group].source;
            array_push(graphs,
                       (struct captured_graph){.recording = recording,
                                               .nodes = nodes,
                                               .rank = trace->sources.items[source].rank,
                                               .tokens = find_captured_tokens(trace, begin->span),
                                               .end_ns = call->start_ns});
            nodes = (struct graph_nodes){0};
            begin = NULL;
        } else if (begin) {
            array_push(nodes.spans[is_transfer[trace->spans.label[call->span]]], call->span);
        }
    }
    array_free(calls);
    memory_free(is_transfer);
    array_sort(graphs, ends_earlier);
    return graphs;
}

graph_replays graphs_find_replays(const struct trace *trace) {
    graph_events work = {0};
    for (uint32_t span = 0; span < trace->spans.count; span++) {
        uint32_t launch = trace->spans.launch[span];
        if (launch != NO_INDEX && trace_span_label(trace, launch)->traits & TRAIT_LAUNCHES_GRAPH &&
            span_kind_is_leaf(trace_span_label(trace, span)->kind)) {
            array_push(work, (struct graph_event){.group = launch,
                                                  .span = span,
                                                  .start_ns = trace->spans.start_ns[span]});
        }
    }
    array_sort(work, event_precedes);
    bool *is_transfer = find_transfers(trace);
    graph_replays replays = {0};
    const struct track *stream = NULL;
    ARRAY_EACH (const struct graph_event, event, work) {
        if (replays.count == 0 || array_last(replays).launch != event->group) {
            array_push(replays, (struct graph_replay){.launch = event->group});
            stream = &trace->tracks.items[trace_span_track(trace, event->span)];
        }
        struct graph_replay *replay = &array_last(replays);
        replay->has_branches |= event->span - stream->first_span >= stream->span_count;
        array_push(replay->nodes.spans[is_transfer[trace->spans.label[event->span]]], event->span);
    }
    array_free(work);
    memory_free(is_transfer);
    return replays;
}
