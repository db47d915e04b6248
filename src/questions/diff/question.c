#include "base/decimal.h"
#include "questions/diff/tables.h"
#include "questions/inputs.h"
#include "questions/legacy.h"

enum {
    FORMAT_MARKDOWN = FIRST_OWN_FORMAT,
    FORMAT_HTML,
};

struct input {
    const char *path;
    enum phase phase;
    struct file_list files;
};

struct comparison {
    const struct request *request;
    struct error *error;
    struct diff_options options;
    ARRAY(struct input) inputs; // those before come first
    struct digests digests;
    // Of the latest run alone.
    struct trace trace;
    struct selection selection;
};

// A bare 0.05 could mean 5% or 0.05%, so it is refused.
static bool parse_threshold(const char *value, double *threshold, struct error *error) {
    enum {
        PLACES = 6,
        ONE_PERCENT = 1000000,
    };
    *threshold = (double)NAN;
    if (!value) {
        return true;
    }
    struct text number = text_of(value);
    bool has_sign = text_ends_with(number, TEXT("%"));
    number.length -= has_sign;
    int64_t scaled = 0;
    bool is_valid = decimal_parse(text_trim(number), PLACES, &scaled) == DECIMAL_OK &&
                    (scaled == 0 || scaled >= (has_sign ? 0 : ONE_PERCENT));
    *threshold = (double)scaled / ONE_PERCENT / 100;
    return is_valid ||
           error_set(error, "--fail-over takes a percentage, such as 5%%, not \"%s\".", value);
}

// PHASE_COUNT if neither flag came before the operand.
static enum phase phase_of(const struct request *request, size_t operand) {
    if (!request_has(request, "before") && !request_has(request, "after")) {
        return request->traces.count == PHASE_COUNT ? (enum phase)operand : PHASE_COUNT;
    }
    enum phase phase = PHASE_COUNT;
    for (size_t index = 0; index < request->given.count; index++) {
        struct given_option given = request->given.items[index];
        bool is_before = strcmp(given.type->name, "before") == 0;
        if (given.traces_before <= operand &&
            (is_before || strcmp(given.type->name, "after") == 0)) {
            phase = is_before ? BEFORE : AFTER;
        }
    }
    return phase;
}

static bool sort_operands(struct comparison *comparison) {
    const struct request *request = comparison->request;
    bool has_both = true;
    for (enum phase phase = 0; phase < PHASE_COUNT; phase++) {
        size_t first = comparison->inputs.count;
        for (size_t operand = 0; operand < request->traces.count; operand++) {
            if (phase_of(request, operand) == phase) {
                array_push(comparison->inputs,
                           (struct input){request->traces.items[operand], phase});
            }
        }
        has_both &= comparison->inputs.count > first;
    }
    return (has_both && comparison->inputs.count == request->traces.count) ||
           error_set(comparison->error, "diff needs two traces, or --before TRACE... --after "
                                        "TRACE... with one trace a run.");
}

static bool list_inputs(struct comparison *comparison) {
    for (size_t index = 0; index < comparison->inputs.count; index++) {
        struct input *input = &comparison->inputs.items[index];
        if (!inputs_list((word_array){&input->path, 1}, &input->files, comparison->error)) {
            return false;
        }
        for (const struct input *other = comparison->inputs.items; other < input; other++) {
            if (strcmp(input->path, "-") == 0 && strcmp(other->path, "-") == 0) {
                return error_set(comparison->error, "standard input can hold only one run.");
            }
        }
    }
    return true;
}

static bool select_run(struct comparison *comparison, struct error *problem) {
    const struct request *request = comparison->request;
    const struct trace *trace = &comparison->trace;
    if (!selection_create(&comparison->selection, trace, request->filter, problem)) {
        return false;
    }
    if (request_framing(request).span_name) {
        struct frames frames = frames_judge(&comparison->selection, request_framing(request));
        size_t count = frames.rows.count;
        frames_free(&frames);
        return count > 0 ||
               frames_explain_absence(&comparison->selection, request_framing(request), problem);
    }
    return trace->spans.count + trace->framing.frames.count + trace->allocations.count > 0 ||
           error_set(problem, "it has no spans, frames or allocations to compare.");
}

static bool digest_run(struct comparison *comparison, const struct input *input) {
    struct request *request = &(struct request){0};
    *request = *comparison->request;
    selection_free(&comparison->selection);
    trace_free(&comparison->trace);
    comparison->selection = (struct selection){0};
    comparison->trace = (struct trace){0};
    request->reading.arguments.keeps_all =
        request->format == FORMAT_HTML && input == &array_last(comparison->inputs);
    if (!inputs_load(request, &input->files, &comparison->trace, comparison->error)) {
        return false;
    }
    struct error problem;
    if (!select_run(comparison, &problem)) {
        return error_set(comparison->error, "%s: %s", input->path, problem.message);
    }
    struct digest_options options = {.framing = request_framing(request),
                                     .gpu = request_gpu_filter(request)};
    digests_add(&comparison->digests, input->phase, input->path, &comparison->selection, options);
    return true;
}

// The program writes the page, which is not part of the library.
static bool write_result(const struct answer *answer, const struct destination *destination,
                         struct error *error) {
    const struct request *request = answer->request;
    const struct terminal *terminal = &destination->terminal;
    const struct diff *diff = answer->result;
    if (request->format == FORMAT_TEXT) {
        diff_write_text(terminal, diff, request->limit);
    } else if (request->format == FORMAT_JSON) {
        struct json_writer json = result_json(&(struct job){.terminal = *terminal});
        diff_write_json(&json, diff, request->limit);
    } else if (request->format == FORMAT_CSV) {
        diff_write_csv(terminal, diff, request->limit);
    } else if (request->format == FORMAT_MARKDOWN) {
        diff_write_markdown(terminal->out, diff, request->limit);
    } else {
        return error_set(error, "only the weft program writes a page.");
    }
    return true;
}

static struct weft_verdict judge(const struct comparison *comparison, const struct diff *diff) {
    unsigned format = comparison->request->format;
    const struct health *health = &comparison->digests.health;
    bool is_stopping = diff->gate == GATE_FAILED || diff->gate == GATE_UNDECIDED;
    bool needs_note =
        format == FORMAT_HTML || (format == FORMAT_CSV && (is_stopping || diff->reasons.count > 0));
    struct buffer words = {0};
    diff_describe(diff, &words);
    struct weft_verdict verdict = {.gate = diff->gate == GATE_FAILED      ? WEFT_GATE_FAILED
                                           : diff->gate == GATE_UNDECIDED ? WEFT_GATE_UNDECIDED
                                           : diff->gate == GATE_PASSED    ? WEFT_GATE_PASSED
                                                                          : WEFT_GATE_NONE,
                                   .conclusion = words.bytes,
                                   .note = needs_note ? words.bytes : ""};
    return verdict_complete(verdict, health, true);
}

static bool begin_comparison(struct comparison *comparison, const struct request *request,
                             struct error *error) {
    *comparison =
        (struct comparison){.request = request, .error = error, .options.jobs = request->jobs};
    return parse_threshold(request_text(request, "fail-over"), &comparison->options.threshold,
                           error) &&
           sort_operands(comparison);
}

static bool prepare(struct request *request, struct error *error) {
    return begin_comparison(&(struct comparison){0}, request, error);
}

static bool answer_diff(struct answer *answer, struct error *error) {
    struct comparison *comparison = memory_allocate(1, sizeof *comparison);
    if (!begin_comparison(comparison, answer->request, error) || !list_inputs(comparison)) {
        return false;
    }
    for (size_t index = 0; index < comparison->inputs.count; index++) {
        if (!digest_run(comparison, &comparison->inputs.items[index])) {
            return false;
        }
    }
    comparison->options.selection = &comparison->selection;
    struct diff *diff = memory_allocate(1, sizeof *diff);
    *diff = diff_compute(&comparison->digests, comparison->options);
    answer->trace = &comparison->trace;
    answer->result = diff;
    answer->verdict = judge(comparison, diff);
    return true;
}

static const struct option_type diff_options[] = {
    FORMAT_OPTION(TABLE_FORMATS, "markdown", "html"),
    LIMIT_OPTIONS(20),
    RANGE_OPTIONS,
    THREAD_OPTION,
    MATCH_OPTIONS,
    GPU_OPTIONS,
    SHORT_NAMES_OPTION,
    FRAME_SPAN_OPTION,
    MAX_SIZE_OPTION,
    FLAG_OPTION("before", "the traces that follow are runs before the change"),
    FLAG_OPTION("after", "the traces that follow are runs after it"),
    VALUED_OPTION(
        "fail-over", TAKES_TEXT, "SHARE",
        "exit with 1 if slower by more than this, such as 5%, or with 3 if that cannot be told"),
    {0},
};

const struct question diff_question = {
    .usage =
        {
            .name = "diff",
            .purpose = "compare runs, and gate CI",
            .description = "Says what became slower or faster, and whether by more than noise. "
                           "Give two traces, or "
                           "five or more runs on each side, with one trace a run. With --fail-over "
                           "it is a gate, "
                           "which needs the repeated runs to decide. "
                           "-o diff.html writes a report with a differential flame graph.",
            .operands = "A B | --before A... --after B...",
            .options = diff_options,
        },
    .schema = "weft.diff/1",
    .reads_own_inputs = true,
    .prepare = prepare,
    .answer = answer_diff,
    .write = write_result,
};
