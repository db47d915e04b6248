#include <inttypes.h>

#include "questions/path/graph.h"
#include "questions/path/what_if.h"

static bool prepare(struct request *request, struct error *error) {
    request->compares_ranks = true;
    request->reading.arguments = COLLECTIVE_ARGUMENTS;
    request->reading.arguments.keeps_waits = true;
    request->filter.step = UNKNOWN; // it may be the number of a --frame-span
    request->reading.arguments.keeps_operators = request_has(request, "what-if");
    return changes_parse(request, &(changes){0}, error);
}

static bool check_steps(const struct path_graph *graph, const path_steps *steps,
                        const char *span_name, struct error *error) {
    if (steps->count > 0) {
        return true;
    }
    if (span_name) {
        return error_set(error,
                         "no span on the host is called \"%s\"; `weft top --all` lists the names.",
                         span_name);
    }
    if (graph->build == BUILD_CHAIN_UNKNOWN) {
        return error_set(error, "cannot give this build's critical path, because compilers' traces "
                                "do not say which unit waited for which; add the build's "
                                ".ninja_log, or give one unit's trace.");
    }
    return error_set(error, "the trace has no spans to follow.");
}

static bool keep_only_step(path_steps *steps, int64_t number, struct error *error) {
    for (size_t index = 0; index < steps->count; index++) {
        if (steps->items[index].number == number) {
            steps->items[0] = steps->items[index];
            steps->count = 1;
            return true;
        }
    }
    if (steps->items[0].number == UNKNOWN) {
        return error_set(error,
                         "the trace has no steps; name the span that is one with --frame-span.");
    }
    return error_set(
        error, "there is no step %" PRId64 "; the first is %" PRId64 " and the last %" PRId64 ".",
        number, steps->items[0].number, array_last(*steps).number);
}

struct graph_making {
    const struct trace *trace;
    struct gpu_filter filter;
    const struct ranks *ranks;
    const struct path_graph *graph;
};

static void make_graph(void *context) {
    struct graph_making *making = context;
    making->ranks = ranks_of_trace(making->trace, making->filter);
    making->graph = path_graph_create(making->trace, making->ranks, making->filter);
}

static bool answer_path(struct answer *answer, struct error *error) {
    const struct request *request = answer->request;
    const struct trace *trace = answer->trace;
    const char *span_name = request_text(request, "frame-span");
    int64_t number = request_number(request, "step", UNKNOWN);
    // The graph is as large as the trace, and the answer does not need it.
    struct graph_making made = {.trace = trace, .filter = request_gpu_filter(request)};
    struct handle *graph_memory = scope_run_inner(make_graph, &made);
    const struct path_graph *graph = made.graph;
    path_steps steps = path_list_steps(graph, span_name);
    if (!check_steps(graph, &steps, span_name, error) ||
        (number != UNKNOWN && !keep_only_step(&steps, number, error))) {
        return false;
    }
    if (request_has(request, "what-if")) {
        return what_if_answer(answer, graph, steps, error);
    }
    struct followed_path *path = answer_keep(answer, &(struct followed_path){0});
    // Every step is followed for its parts, and the typical one last, so that its segments remain.
    struct path_step *typical = path_typical_step(&steps);
    ARRAY_EACH (struct path_step, step, steps) {
        if (step != typical) {
            path_follow(graph, step, &path->segments);
        }
    }
    path_follow(graph, typical, &path->segments);
    path->caveats = path_describe_caveats(typical, made.ranks);
    handle_close(graph_memory);

    path_rows rows = path_sum_by_name(trace, &path->segments, typical->length_ns);
    path->step = *typical;
    path->overview = path_describe(typical, &path->segments);
    path->rows = table_limited(table_of_array(path_row_type, rows), request->limit);
    path->steps = table_of_array(path_step_type, steps);
    path->described_segments = path_table_of_segments(trace, &path->segments);
    answer->main_table = path->rows;
    answer->verdict.conclusion = path->overview.bytes;
    return true;
}

static void write_text(const struct answer *answer, const struct terminal *terminal) {
    (answer->type == &what_if_type ? what_if_write_text : path_write_text)(answer, terminal);
}

static const struct option_type path_options[] = {
    FORMAT_OPTION(TABLE_FORMATS),
    LIMIT_OPTIONS(20),
    STEP_OPTION,
    GPU_OPTIONS,
    SHORT_NAMES_OPTION,
    FRAME_SPAN_OPTION,
    VALUED_OPTION("what-if", TAKES_TEXT, "NAME=FACTOR",
                  "replay the steps with these spans, this kind of work or communication scaled, "
                  "as in 'aten::mm=0.5'; 0 removes; may be repeated"),
    {0},
};

const struct question path_question = {
    .usage =
        {
            .name = "path",
            .purpose = "the critical path of a step",
            .description =
                "Follows a step back from its end, through host spans, launches, streams, syncs "
                "and, given a trace of each rank, collectives. The path adds up to the step's "
                "length, as host, kernel, communication and waiting. Without --step, it takes the "
                "step of median length. Of a build, it gives the chain of commands. With "
                "--what-if, it gives what a step would take after a change, and what would then "
                "bound it.",
            .options = path_options,
        },
    .schema = "weft.path/1",
    .type = &path_type,
    .other_types = (const struct table_type *const[]){&what_if_type, NULL},
    .prepare = prepare,
    .answer = answer_path,
    .write_text = write_text,
    .page_sections = PAGE_SECTIONS({.name = "path",
                                    .type = &path_section_type,
                                    .make = path_make_section,
                                    .may_be_absent = true}),
};
