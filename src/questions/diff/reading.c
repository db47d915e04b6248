// From a request's operands to a digest of each run. One trace is in memory at a time.
#include "questions/diff/diff.h"
#include "questions/inputs.h"

struct run_input {
    const char *path;
    enum version version;
    struct file_list files;
};

typedef ARRAY(struct run_input) run_inputs;

// VERSION_COUNT if neither flag came before the operand.
static enum version version_of(const struct request *request, size_t operand) {
    if (!request_has(request, "before") && !request_has(request, "after")) {
        return request->traces.count == VERSION_COUNT ? (enum version)operand : VERSION_COUNT;
    }
    enum version version = VERSION_COUNT;
    ARRAY_EACH (const struct given_option, given, request->given) {
        bool is_before = strcmp(given->type->name, "before") == 0;
        if (given->traces_before <= operand &&
            (is_before || strcmp(given->type->name, "after") == 0)) {
            version = is_before ? BEFORE : AFTER;
        }
    }
    return version;
}

// Those before come first. An operand that is on neither side is left out.
static run_inputs sort_operands(const struct request *request) {
    run_inputs inputs = {0};
    for (enum version version = 0; version < VERSION_COUNT; version++) {
        for (size_t operand = 0; operand < request->traces.count; operand++) {
            if (version_of(request, operand) == version) {
                array_push(inputs, (struct run_input){.path = request->traces.items[operand],
                                                      .version = version});
            }
        }
    }
    return inputs;
}

bool diff_check_operands(const struct request *request, struct error *error) {
    run_inputs inputs = sort_operands(request);
    if (inputs.count == 0 || inputs.count != request->traces.count ||
        inputs.items[0].version == array_last(inputs).version) {
        return error_set(error, "diff needs two traces, or --before TRACE... --after TRACE... with "
                                "one trace a run.");
    }
    size_t piped_count = 0;
    for (size_t index = 0; index < inputs.count; index++) {
        piped_count += strcmp(inputs.items[index].path, "-") == 0;
    }
    return piped_count < 2 || error_set(error, "standard input can hold only one run.");
}

static bool select_run(const struct request *request, const struct trace *trace,
                       struct selection *selection, struct error *error) {
    if (!selection_create(selection, trace, request->filter, error)) {
        return false;
    }
    struct frame_options framing = request_framing(request);
    if (framing.span_name) {
        struct frames frames = frames_judge(selection, framing);
        size_t count = frames.rows.count;
        array_free(frames.rows);
        return count > 0 || frames_explain_absence(selection, framing, error);
    }
    return trace->spans.count + trace->framing.frames.count + trace->allocations.count > 0 ||
           error_set(error, "it has no spans, frames or allocations to compare.");
}

bool diff_read_runs(struct answer *answer, struct digests *digests, struct trace *trace,
                    struct error *error) {
    struct request request = *answer->request;
    run_inputs inputs = sort_operands(&request);
    // A wrong path is reported before any time is spent on reading.
    ARRAY_EACH (struct run_input, input, inputs) {
        if (!inputs_list((word_array){.items = &input->path, .count = 1}, &input->files, error)) {
            return false;
        }
    }
    struct selection *selection = memory_allocate(1, sizeof *selection);
    for (size_t index = 0; index < inputs.count; index++) {
        const struct run_input *input = &inputs.items[index];
        selection_free(selection);
        trace_free(trace);
        *trace = (struct trace){0};
        // A page shows the last run whole, so only that run needs its arguments.
        request.reading.arguments.keeps_all =
            answer->request->reading.arguments.keeps_all && index + 1 == inputs.count;
        if (!inputs_load(&request, &input->files, trace, error)) {
            return false;
        }
        struct error problem;
        if (!select_run(&request, trace, selection, &problem) ||
            !digests_add(digests, input->version, input->path, selection, &request, &problem)) {
            answer->trace = trace;
            return error_set(error, "%s: %s", input->path, problem.message);
        }
    }
    answer_with_health(answer, &digests->health, &digests->strings)->counts_instructions =
        trace->counts_instructions;
    answer->selection = selection;
    return true;
}
