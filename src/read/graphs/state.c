// Gives replayed work the owners of its captured launches. Where several graphs fit a replay, as
// those of an engine's batch sizes or of a model's layers do, it gets only what they agree on.
#include "base/search.h"
#include "base/sort.h"
#include "read/graphs/parts.h"
#include "read/vocabulary/inference.h"

// Replays and graphs that all differ would take the product of their numbers. An engine's take a
// small part of this; once it is spent, a new kind of replay counts as lined up with nothing.
#define MOST_EFFORT 200000000

// The owners of a captured launch. An empty text stands for none, or for a disagreement.
struct node_owners {
    const struct trace *trace;
    uint32_t label, arguments, call;
    struct text operator_name, shapes, module, instance, function;
    enum phase phase;
};

struct graph_owners {
    ARRAY(struct node_owners) nodes[NODE_CLASS_COUNT];
};

// A stated owner that still lacks its span.
struct node_statement {
    struct stated_owner owner;
    uint64_t call;
};

typedef ARRAY(struct node_statement) node_statements;

// What is stated of every replay with the same work.
struct replay_statement {
    bool is_lined_up;
    node_statements nodes[NODE_CLASS_COUNT];
};

struct stating {
    struct trace *trace;
    captured_graphs own, described;
    struct map labels, kernel_names;
    ARRAY(struct replay_statement) statements;
    struct map statement_of_replay;
    int64_t effort;
};

// A replay with all that decides its graph.
struct replay_query {
    const struct graph_replay *replay;
    int64_t rank, tokens; // or UNKNOWN
    size_t own_count;     // of the graphs that its trace had captured by then
};

static struct node_owners find_owners(const struct graph_recording *recording, uint32_t launch) {
    const struct trace *trace = recording->trace;
    struct owners owners = owners_of(recording->owners, launch);
    const struct argument *shapes =
        trace_find_argument(trace, owners.operator_arguments, recording->shapes_key);
    return (struct node_owners){
        .trace = trace,
        .label = owners.operator_label,
        .arguments = owners.operator_arguments,
        .call = owners.operator_span,
        .operator_name = owners.operator_label == NO_INDEX
                             ? TEXT("")
                             : trace_text(trace, trace->labels.items[owners.operator_label].name),
        .shapes = shapes && shapes->type != ARGUMENT_INTEGER
                      ? trace_text(trace, (string_id)shapes->value)
                      : TEXT(""),
        .module = owners_text(recording->owners, owners.module),
        .instance = owners_text(recording->owners, owners.instance),
        .function = owners_text(recording->owners, owners.function),
        .phase = owners.phase};
}

static struct text if_agreed(struct text one, struct text other) {
    return text_equal(one, other) ? one : TEXT("");
}

static void keep_agreed(struct node_owners *kept, const struct node_owners *other) {
    if (!text_equal(kept->operator_name, other->operator_name)) {
        kept->label = NO_INDEX;
    }
    if (kept->label == NO_INDEX || !text_equal(kept->shapes, other->shapes)) {
        kept->arguments = NO_ARGUMENTS;
    }
    kept->module = if_agreed(kept->module, other->module);
    kept->instance = if_agreed(kept->instance, other->instance);
    kept->function = if_agreed(kept->function, other->function);
    kept->phase = kept->phase == other->phase ? kept->phase : PHASE_OTHER;
}

static void add_graph(struct stating *stating, struct graph_owners *owners, bool is_first,
                      const struct captured_graph *graph, const struct graph_nodes *launches) {
    for (enum node_class group = 0; group < NODE_CLASS_COUNT; group++) {
        size_t count = launches->spans[group].count;
        count = is_first || count == owners->nodes[group].count ? count : 0;
        owners->nodes[group].count = is_first ? 0 : count;
        for (size_t index = 0; index < count; index++, stating->effort++) {
            struct node_owners node =
                find_owners(graph->recording, launches->spans[group].items[index]);
            if (is_first) {
                array_push(owners->nodes[group], node);
            } else {
                keep_agreed(&owners->nodes[group].items[index], &node);
            }
        }
    }
}

// How well a graph suits a replay, beyond its kernels. The least is the best.
struct graph_misfit {
    bool is_of_other_rank, is_too_small;
    int64_t padding; // an engine pads a batch to the next size that it captured
};

ORDER_BY(fits_better, graph_misfit, RISING(is_of_other_rank) RISING(is_too_small) RISING(padding))

static struct graph_misfit measure_misfit(const struct captured_graph *graph,
                                          const struct replay_query *query) {
    bool has_sizes = graph->tokens != UNKNOWN && query->tokens != UNKNOWN;
    bool is_too_small = has_sizes && graph->tokens < query->tokens;
    return (struct graph_misfit){
        .is_of_other_rank = graph->rank != query->rank,
        .is_too_small = is_too_small,
        .padding = has_sizes && !is_too_small ? graph->tokens - query->tokens : 0};
}

static uint32_t import_arguments(struct trace *trace, const struct trace *from, uint32_t list) {
    struct argument_list arguments = trace_arguments(from, list);
    if (from == trace || arguments.count == 0) {
        return from == trace ? list : NO_ARGUMENTS;
    }
    for (size_t index = 0; index < arguments.count; index++) {
        struct argument argument = arguments.items[index];
        argument.key = strings_intern(&trace->strings, trace_text(from, argument.key));
        if (argument.type != ARGUMENT_INTEGER) {
            argument.value =
                strings_intern(&trace->strings, trace_text(from, (string_id)argument.value));
        }
        array_push(trace->arguments, argument);
    }
    array_extend(trace->argument_list_ends, 1, 0);
    array_push(trace->argument_list_ends, (uint32_t)trace->arguments.count);
    return (uint32_t)trace->argument_list_ends.count - 1;
}

static uint32_t import_label(struct stating *stating, const struct trace *from, uint32_t index) {
    struct trace *trace = stating->trace;
    if (from == trace || index == NO_INDEX) {
        return index;
    }
    const struct label *own = &from->labels.items[index];
    struct label label = {.name = strings_intern(&trace->strings, trace_text(from, own->name)),
                          .category =
                              strings_intern(&trace->strings, trace_text(from, own->category)),
                          .kind = own->kind};
    index = map_intern(&stating->labels, map_pack(label.name, label.category), label.kind,
                       trace->labels.count);
    array_extend(trace->labels, (size_t)index + 1, label);
    return index;
}

static struct node_statement import_node(struct stating *stating, const struct node_owners *node,
                                         bool has_its_shapes) {
    struct strings *strings = &stating->trace->strings;
    uint32_t arguments = has_its_shapes ? node->arguments : NO_ARGUMENTS;
    return (struct node_statement){
        .owner = {.label = import_label(stating, node->trace, node->label),
                  .arguments = import_arguments(stating->trace, node->trace, arguments),
                  .module = strings_intern(strings, node->module),
                  .instance = strings_intern(strings, node->instance),
                  .function = strings_intern(strings, node->function),
                  .phase = node->phase},
        .call = node->label == NO_INDEX ? NO_INDEX : node->call};
}

static struct replay_statement make_statement(struct stating *stating,
                                              const struct replay_query *query) {
    struct replay_statement statement = {0};
    struct graph_owners owners = {0};
    struct graph_nodes launches = {0};
    struct graph_misfit best = {0};
    size_t count = query->own_count + stating->described.count;
    for (size_t index = 0; index < count && ++stating->effort < MOST_EFFORT; index++) {
        const struct captured_graph *graph =
            index < query->own_count ? &stating->own.items[index]
                                     : &stating->described.items[index - query->own_count];
        struct graph_misfit misfit = measure_misfit(graph, query);
        if ((!statement.is_lined_up || !fits_better(&best, &misfit)) &&
            graph_line_up(stating->trace, &stating->kernel_names, query->replay, graph, &launches,
                          &stating->effort)) {
            add_graph(stating, &owners, !statement.is_lined_up || fits_better(&misfit, &best),
                      graph, &launches);
            statement.is_lined_up = true;
            best = misfit;
        }
    }
    statement.is_lined_up &= stating->effort < MOST_EFFORT;
    for (enum node_class group = 0; group < NODE_CLASS_COUNT; group++) {
        for (size_t index = 0; index < owners.nodes[group].count && statement.is_lined_up;
             index++) {
            array_push(statement.nodes[group],
                       import_node(stating, &owners.nodes[group].items[index], !best.is_too_small));
        }
        array_free(owners.nodes[group]);
    }
    graph_nodes_free(&launches);
    return statement;
}

static uint64_t mix(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * 0xD6E8FEB86659FD93U;
    return hash ^ hash >> 32;
}

// Most replays repeat an earlier one, and share its statement.
static const struct replay_statement *find_statement(struct stating *stating,
                                                     const struct replay_query *query) {
    uint64_t hash =
        mix(mix(query->replay->has_branches + 1U, (uint64_t)query->rank), query->own_count);
    for (enum node_class group = 0; group < NODE_CLASS_COUNT; group++) {
        ARRAY_EACH (const uint32_t, span, query->replay->nodes.spans[group]) {
            hash = mix(hash, stating->trace->spans.label[*span] + UINT64_C(1));
        }
    }
    uint32_t index = map_intern(&stating->statement_of_replay, hash, (uint64_t)query->tokens,
                                stating->statements.count);
    if (index == stating->statements.count) {
        struct replay_statement statement = make_statement(stating, query);
        array_push(stating->statements, statement);
    }
    return &stating->statements.items[index];
}

static struct replay_query describe_replay(const struct stating *stating,
                                           const struct graph_replay *replay) {
    const struct trace *trace = stating->trace;
    uint32_t source = trace_track_process(trace, trace_span_track(trace, replay->launch))->source;
    int64_t time_ns = trace->spans.start_ns[replay->launch];
    struct replay_query query = {
        .replay = replay, .rank = trace->sources.items[source].rank, .tokens = UNKNOWN};
    SEARCH_FIRST(query.own_count, 0, stating->own.count,
                 stating->own.items[query.own_count].end_ns > time_ns);
    size_t next = trace_first_step_after(trace, &trace->steps, source, time_ns);
    const struct step *step = next < trace->steps.count ? &trace->steps.items[next] : NULL;
    if (step && step->source == source && trace->spans.start_ns[step->span] <= time_ns) {
        query.tokens =
            vocabulary_batch(trace_text(trace, trace_span_label(trace, step->span)->name)).tokens;
    }
    return query;
}

static void state_replay(const struct replay_statement *statement,
                         const struct graph_replay *replay, node_statements *rows) {
    for (enum node_class group = 0; group < NODE_CLASS_COUNT; group++) {
        const index_array *spans = &replay->nodes.spans[group];
        for (size_t index = 0; index < statement->nodes[group].count && index < spans->count;
             index++) {
            struct node_statement row = statement->nodes[group].items[index];
            row.owner.span = spans->items[index];
            row.call = map_pack(replay->launch, (uint32_t)row.call);
            array_push(*rows, row);
        }
    }
}

ORDER_BY(has_earlier_span, node_statement, RISING(owner.span))

static void add_rows(struct trace *trace, node_statements *rows) {
    array_sort(*rows, has_earlier_span);
    ARRAY_EACH (struct node_statement, row, *rows) {
        row->owner.continues_call =
            row > rows->items && row[-1].call == row->call && row->owner.label != NO_INDEX;
        array_push(trace->stated_owners, row->owner);
    }
}

static void index_labels(struct stating *stating) {
    struct trace *trace = stating->trace;
    for (uint32_t index = 0; index < trace->labels.count; index++) {
        const struct label *label = &trace->labels.items[index];
        *map_at(&stating->labels, map_pack(label->name, label->category), label->kind) = index;
        if (label->kind == SPAN_KERNEL) {
            *map_at(&stating->kernel_names, label->name, 0) = index;
        }
    }
}

void graphs_state_trace(struct trace *trace, captured_graphs own, captured_graphs described,
                        bool has_description) {
    struct stating stating = {.trace = trace, .own = own, .described = described};
    index_labels(&stating);
    graph_replays replays = graphs_find_replays(trace);
    node_statements rows = {0};
    ARRAY_EACH (struct graph_replay, replay, replays) {
        struct replay_query query = describe_replay(&stating, replay);
        const struct replay_statement *statement = find_statement(&stating, &query);
        state_replay(statement, replay, &rows);
        if (!statement->is_lined_up && (has_description || query.own_count > 0)) {
            uint32_t track = trace_span_track(trace, replay->launch);
            trace_report(trace, trace_track_process(trace, track)->source, ISSUE_UNMATCHED_GRAPH,
                         1);
        }
        graph_nodes_free(&replay->nodes);
    }
    add_rows(trace, &rows);
    array_free(rows);
    array_free(replays);
    map_free(&stating.labels);
    map_free(&stating.kernel_names);
}
