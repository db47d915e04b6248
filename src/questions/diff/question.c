#include <unistd.h>

#include "base/decimal.h"
#include "cli/console.h"
#include "cli/result.h"
#include "io/output.h"
#include "questions/diff/tables.h"
#include "report/report.h"

enum {
    FORMAT_MARKDOWN = FORMAT_CSV + 1,
    FORMAT_HTML,
};

struct input {
    const char *path;
    enum phase phase;
    struct file_list files;
};

struct comparison {
    struct request *request;
    struct error *error;
    unsigned format;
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
    if (!request->values[OPTION_BEFORE] && !request->values[OPTION_AFTER]) {
        return request->traces.count == PHASE_COUNT ? (enum phase)operand : PHASE_COUNT;
    }
    enum phase phase = PHASE_COUNT;
    for (size_t index = 0; index < request->given.count; index++) {
        struct given_option given = request->given.items[index];
        if (given.traces_before <= operand &&
            (given.id == OPTION_BEFORE || given.id == OPTION_AFTER)) {
            phase = given.id == OPTION_BEFORE ? BEFORE : AFTER;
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
        if (!request_list_inputs(comparison->request, (word_array){&input->path, 1}, &input->files,
                                 comparison->error)) {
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
    if (request->framing.span_name) {
        struct frames frames = frames_judge(&comparison->selection, request->framing);
        size_t count = frames.rows.count;
        frames_free(&frames);
        return count > 0 ||
               frames_explain_absence(&comparison->selection, request->framing, problem);
    }
    return trace->spans.count + trace->framing.frames.count + trace->allocations.count > 0 ||
           error_set(problem, "it has no spans, frames or allocations to compare.");
}

static bool digest_run(struct comparison *comparison, const struct input *input) {
    struct request *request = comparison->request;
    selection_free(&comparison->selection);
    trace_free(&comparison->trace);
    comparison->selection = (struct selection){0};
    comparison->trace = (struct trace){0};
    request->reading.arguments.keeps_all =
        comparison->format == FORMAT_HTML && input == &array_last(comparison->inputs);
    if (!request_load(request, &input->files, &comparison->trace, comparison->error)) {
        return false;
    }
    struct error problem;
    if (!select_run(comparison, &problem)) {
        return error_set(comparison->error, "%s: %s", input->path, problem.message);
    }
    struct digest_options options = {.framing = request->framing,
                                     .gpu = request_gpu_filter(request)};
    digests_add(&comparison->digests, input->phase, input->path, &comparison->selection, options);
    return true;
}

static bool write_result(const struct comparison *comparison, const struct diff *diff, FILE *file) {
    const struct request *request = comparison->request;
    struct buffer result = {0};
    bool is_written = true;
    struct job job = {.terminal = console_terminal(file, &result)};
    if (comparison->format == FORMAT_TEXT) {
        diff_write_text(&job.terminal, diff, request->limit);
    } else if (comparison->format == FORMAT_JSON) {
        struct json_writer json = result_json(&job);
        diff_write_json(&json, diff, request->limit);
    } else if (comparison->format == FORMAT_CSV) {
        diff_write_csv(&result, diff, request->limit, isatty(fileno(file)));
    } else if (comparison->format == FORMAT_MARKDOWN) {
        diff_write_markdown(&result, diff, request->limit);
    } else {
        is_written =
            report_write(&result, &comparison->trace,
                         (struct report_options){request->framing, comparison->options.jobs, diff,
                                                 .max_bytes = request->max_report_bytes},
                         comparison->error);
    }
    fwrite(buffer_text(&result).bytes, 1, result.length, file);
    buffer_free(&result);
    return is_written;
}

// A log must show why a job failed, even if the result went to a file.
static enum exit_status announce(const struct comparison *comparison, const struct diff *diff) {
    const struct request *request = comparison->request;
    const struct health *health = &comparison->digests.health;
    bool is_stopping = diff->gate == GATE_FAILED || diff->gate == GATE_UNDECIDED;
    if (comparison->format == FORMAT_HTML || (is_stopping && request->values[OPTION_OUTPUT]) ||
        (comparison->format == FORMAT_CSV && (is_stopping || diff->reasons.count > 0))) {
        struct buffer words = {0};
        diff_describe(diff, &words);
        console_say(buffer_text(&words));
        buffer_free(&words);
    }
    bool is_too_damaged = request_rejects_health(request, health);
    if (is_too_damaged) {
        console_say_health("--strict: ", health);
    }
    if (is_too_damaged || diff->gate == GATE_FAILED) {
        return EXIT_CHECK_FAILED;
    }
    return diff->gate == GATE_UNDECIDED ? EXIT_UNDECIDED : EXIT_DONE;
}

static enum exit_status compare(struct comparison *comparison) {
    struct output output;
    if (!output_open(&output, comparison->request->values[OPTION_OUTPUT], comparison->error)) {
        return EXIT_UNUSABLE;
    }
    for (size_t index = 0; index < comparison->inputs.count; index++) {
        if (!digest_run(comparison, &comparison->inputs.items[index])) {
            output_discard(&output);
            return EXIT_UNUSABLE;
        }
    }
    comparison->options.selection = &comparison->selection;
    struct diff diff = diff_compute(&comparison->digests, comparison->options);
    enum exit_status status = EXIT_UNUSABLE;
    if (!write_result(comparison, &diff, output.file)) {
        output_discard(&output);
    } else if (output_close(&output, comparison->error)) {
        status = announce(comparison, &diff);
    }
    diff_free(&diff);
    return status;
}

static unsigned choose_format(struct request *request) {
    const char **output = &request->values[OPTION_OUTPUT];
    if (request->choices[OPTION_FORMAT] == FORMAT_HTML && !*output) {
        buffer_append(&request->default_output, TEXT("diff.html"));
        *output = request->default_output.bytes;
    }
    bool is_page = *output && text_ends_with(text_of(*output), TEXT(".html"));
    return is_page && !request->values[OPTION_FORMAT] ? FORMAT_HTML
                                                      : request->choices[OPTION_FORMAT];
}

static int take_over(struct request *request, struct error *error) {
    struct comparison comparison = {request, error, choose_format(request),
                                    .options.jobs = request->reading.scanning.jobs};
    bool is_ready =
        parse_threshold(request->values[OPTION_FAIL_OVER], &comparison.options.threshold, error) &&
        sort_operands(&comparison) && list_inputs(&comparison);
    enum exit_status status = is_ready ? compare(&comparison) : EXIT_UNUSABLE;
    for (size_t index = 0; index < comparison.inputs.count; index++) {
        file_list_free(&comparison.inputs.items[index].files);
    }
    array_free(comparison.inputs);
    selection_free(&comparison.selection);
    trace_free(&comparison.trace);
    digests_free(&comparison.digests);
    return (int)status;
}

const struct command diff_command = {
    .name = "diff",
    .purpose = "compare runs, and gate CI",
    .description =
        "Says what became slower or faster, and whether by more than noise. Give two traces, or "
        "five or more runs on each side, with one trace a run. With --fail-over it is a gate, "
        "which needs the repeated runs to decide. "
        "-o diff.html writes a report with a differential flame graph.",
    .options = COMMON_OPTIONS | ROW_OPTIONS | (FILTER_OPTIONS & ~OPTION_BIT(OPTION_STEP)) |
               GPU_OPTIONS | OPTION_BIT(OPTION_SHORT_NAMES) | OPTION_BIT(OPTION_MAX_SIZE) |
               OPTION_BIT(OPTION_FRAME_SPAN) | OPTION_RANGE(OPTION_BEFORE, OPTION_FAIL_OVER),
    .choices = {[OPTION_FORMAT] = CHOICES(TABLE_FORMATS, "markdown", "html")},
    .default_limit = 20,
    .take_over = take_over,
    .operands = "A B | --before A... --after B...",
};
