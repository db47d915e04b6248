#include "questions/path/tables.h"

#include <inttypes.h>

#include "questions/common/health_report.h"
#include "questions/legacy.h"
#include "questions/ranks/aligned.h"
#include "questions/ranks/tables.h"

struct followed_path {
    const struct aligned_ranks *aligned;
    path_steps steps;
    enum path_build build;
    const struct path_step *step;
    path_segments segments;
    path_rows rows;
};

static bool prepare(struct request *request, struct error *error) {
    (void)error;
    request->compares_ranks = true;
    request->reading.arguments = COLLECTIVE_ARGUMENTS;
    request->reading.arguments.keeps_waits = true;
    request->filter.step = UNKNOWN; // it may be the number of a --frame-span
    return true;
}

static struct path_step *choose_step(const struct job *job, const struct followed_path *answer) {
    const path_steps *steps = &answer->steps;
    const char *span_name = request_framing(job->request).span_name;
    if (steps->count == 0 && span_name) {
        error_set(job->error,
                  "no span on the host is called \"%s\"; `weft top --all` lists the names.",
                  span_name);
        return NULL;
    }
    if (steps->count == 0) {
        error_set(job->error, "%s",
                  answer->build == BUILD_CHAIN_UNKNOWN
                      ? "cannot give this build's critical path, because compilers' traces do not "
                        "say which unit waited for which; add the build's .ninja_log, or give one "
                        "unit's trace."
                      : "the trace has no spans to follow.");
        return NULL;
    }
    int64_t number = request_number(job->request, "step", UNKNOWN);
    if (number == UNKNOWN) {
        return path_typical_step(steps);
    }
    for (size_t index = 0; index < steps->count; index++) {
        if (steps->items[index].number == number) {
            return &steps->items[index];
        }
    }
    if (steps->items[0].number == UNKNOWN) {
        error_set(job->error,
                  "the trace has no steps; name the span that is one with --frame-span.");
    } else {
        error_set(job->error,
                  "there is no step %" PRId64 "; the first is %" PRId64 " and the last %" PRId64
                  ".",
                  number, steps->items[0].number, array_last(*steps).number);
    }
    return NULL;
}

static void write_table(const struct job *job, struct table table) {
    size_t omitted = result_limit_rows(job, &table);
    buffer_append_byte(job->terminal.out, '\n');
    table_write_text(&table, &job->terminal);
    table_write_omitted(&job->terminal, omitted);
}

static void write_text(const struct job *job, const struct followed_path *answer,
                       struct text caveats) {
    path_write_overview(&job->terminal, answer->aligned->trace, answer->step, &answer->segments);
    write_table(job, path_table_of_rows(&answer->rows));
    if (answer->steps.count > 1) {
        write_table(job, path_table_of_steps(&answer->steps));
        terminal_wrap(&job->terminal, 0,
                      TEXT("The step above is that of median length; --step chooses another."));
    }
    if (caveats.length > 0) {
        terminal_wrap(&job->terminal, 0, caveats);
    }
    result_write_health(job);
}

static void write_json(const struct job *job, const struct followed_path *answer,
                       struct text caveats) {
    struct json_writer json = result_json(job);
    health_open_json(&json, "weft.path/1", answer->aligned->trace);
    struct table steps = path_table_of_steps(&answer->steps);
    table_write_json_row(&steps, &json, answer->step);
    json_write_text(&json, "caveats", caveats);
    struct table rows = path_table_of_rows(&answer->rows);
    size_t omitted = result_limit_rows(job, &rows);
    table_write_json(&rows, &json, "rows");
    json_write_integer(&json, "omitted_rows", (int64_t)omitted);
    table_write_json(&steps, &json, "steps");
    path_write_segments_json(&json, answer->aligned->trace, &answer->segments);
    json_close_object(&json);
}

static void write_answer(const struct job *job, const struct followed_path *answer) {
    struct buffer caveats = {0};
    if (answer->step->is_build && answer->build == BUILD_CHAIN_INFERRED) {
        buffer_append(&caveats,
                      TEXT("The log has no dependencies, so each command is taken to have "
                           "waited for the last to end before it: for its output, or for "
                           "a free job."));
    } else if (answer->aligned->ranks) {
        ranks_describe_gaps(answer->aligned->ranks, &caveats);
    } else if (answer->step->part_ns[PATH_COMMUNICATION] > 0) {
        buffer_append(&caveats, TEXT("Communication includes waiting for other ranks; give a trace "
                                     "of each to follow the path through them."));
    }
    if (job->format == FORMAT_TEXT) {
        write_text(job, answer, buffer_text(&caveats));
    } else if (job->format == FORMAT_JSON) {
        write_json(job, answer, buffer_text(&caveats));
    } else {
        struct table rows = path_table_of_rows(&answer->rows);
        result_limit_rows(job, &rows);
        table_write_csv(&rows, &job->terminal);
    }
    buffer_free(&caveats);
}

static void run(const struct job *job) {
    struct gpu_filter filter = request_gpu_filter(job->request);
    struct aligned_ranks aligned;
    aligned_ranks_create(&aligned, job->selection->trace, filter);
    struct path_graph *graph = path_graph_create(aligned.trace, aligned.ranks, filter);
    struct followed_path answer = {&aligned,
                                   path_list_steps(graph, request_framing(job->request).span_name),
                                   path_build_of(graph)};
    struct path_step *step = choose_step(job, &answer);
    if (step) {
        if (request_has(job->request, "step")) {
            answer.steps.items[0] = *step;
            answer.steps.count = 1;
            step = answer.steps.items;
        }
        for (size_t index = 0; index < answer.steps.count; index++) {
            path_follow(graph, &answer.steps.items[index], &answer.segments);
        }
        path_follow(graph, step, &answer.segments);
        answer.step = step;
        answer.rows = path_sum_by_name(aligned.trace, &answer.segments);
        write_answer(job, &answer);
    }
    array_free(answer.rows);
    array_free(answer.segments);
    array_free(answer.steps);
    path_graph_free(graph);
    aligned_ranks_free(&aligned);
}

static const struct option_type path_options[] = {
    FORMAT_OPTION(TABLE_FORMATS), LIMIT_OPTIONS(20), STEP_OPTION, GPU_OPTIONS,
    SHORT_NAMES_OPTION,           FRAME_SPAN_OPTION, {0},
};

LEGACY_WRITE(run)

const struct question path_question = {
    .usage =
        {
            .name = "path",
            .purpose = "the critical path of a step",
            .description = "Follows a step back from its end, through host spans, launches, "
                           "streams, syncs and, "
                           "given a trace of each rank, collectives. The path adds up to the "
                           "step's length, as "
                           "host, kernel, communication and waiting. Without --step, it takes the "
                           "step of median "
                           "length. Of a build, it gives the chain of commands.",
            .options = path_options,
        },
    .schema = "weft.path/1",
    .prepare = prepare,
    .answer = legacy_answer,
    .write = legacy_write,
};
