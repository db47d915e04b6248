// Which traces capture graphs and which replay them, and so which are only descriptions.
#include "read/graphs/graphs.h"

#include "read/graphs/parts.h"
#include "read/vocabulary/vocabulary.h"

#define CAPTURES (TRAIT_BEGINS_CAPTURE | TRAIT_ENDS_CAPTURE)

// Its labels have no traits yet, and few traces have graphs, so only its calls are looked up.
static uint32_t find_call_traits(const struct trace *trace) {
    uint32_t traits = 0;
    for (size_t index = 0; trace && index < trace->labels.count; index++) {
        const struct label *label = &trace->labels.items[index];
        if (label->kind == SPAN_RUNTIME_CALL) {
            traits |= vocabulary_traits(trace_text(trace, label->name), label->kind);
        }
    }
    return traits;
}

// Ranks that ran side by side are one run, whatever each of them captured.
static bool runs_beside(const struct trace *one, const struct trace *other) {
    int64_t rank = one->sources.items->rank, other_rank = other->sources.items->rank;
    return rank != UNKNOWN && other_rank != UNKNOWN && rank != other_rank &&
           one->origin_ns - other->origin_ns < other->duration_ns &&
           other->origin_ns - one->origin_ns < one->duration_ns;
}

// A program may try a graph once it is captured. Such a trace is still a description, if the other
// is later and has no capture of its own.
static bool describes(const struct trace *capture, uint32_t traits, const struct trace *replay,
                      uint32_t replay_traits) {
    return replay_traits & TRAIT_LAUNCHES_GRAPH && !runs_beside(capture, replay) &&
           (!(traits & TRAIT_LAUNCHES_GRAPH) ||
            (!(replay_traits & CAPTURES) && capture->origin_ns <= replay->origin_ns));
}

outcome_array graphs_take_descriptions(outcome_array outcomes) {
    outcome_array descriptions = {0};
    uint32_t *traits = memory_allocate(outcomes.count, sizeof *traits);
    for (size_t index = 0; index < outcomes.count && outcomes.count > 1; index++) {
        traits[index] = find_call_traits(outcomes.items[index].trace);
    }
    for (size_t index = 0; index < outcomes.count; index++) {
        struct file_outcome *outcome = &outcomes.items[index];
        for (size_t other = 0; traits[index] & CAPTURES && other < outcomes.count; other++) {
            const struct trace *replay = outcomes.items[other].trace;
            if (replay && describes(outcome->trace, traits[index], replay, traits[other])) {
                array_push(descriptions, *outcome);
                outcome->trace = NULL;
                outcome->issue = ISSUE_GRAPH_CAPTURE;
                break;
            }
        }
    }
    memory_free(traits);
    return descriptions;
}

// A stored trace has its owners already, or its note.
static bool is_settled(const struct trace *trace) {
    return trace->stated_owners.count > 0 || trace->health.issues[ISSUE_UNMATCHED_GRAPH].count > 0;
}

void graphs_state_owners(outcome_array outcomes, outcome_array descriptions) {
    captured_graphs described = {0};
    ARRAY_EACH (const struct file_outcome, description, descriptions) {
        vocabulary_mark_labels(description->trace);
        captured_graphs graphs = graphs_find_captured(description->trace);
        array_append(described, graphs.items, graphs.count);
    }
    ARRAY_EACH (const struct file_outcome, outcome, outcomes) {
        uint32_t traits = find_call_traits(outcome->trace);
        if (traits & TRAIT_LAUNCHES_GRAPH && (traits & CAPTURES || descriptions.count > 0) &&
            !is_settled(outcome->trace)) {
            vocabulary_mark_labels(outcome->trace);
            graphs_state_trace(outcome->trace,
                               traits & CAPTURES ? graphs_find_captured(outcome->trace)
                                                 : (captured_graphs){0},
                               described, descriptions.count > 0);
        }
    }
}
