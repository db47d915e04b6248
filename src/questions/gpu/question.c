#include "base/decimal.h"
#include "cli/result.h"
#include "questions/common/health_report.h"
#include "questions/gpu/lines.h"
#include "questions/gpu/tables.h"
#include "questions/gpu/text.h"

enum {
    FORMAT_LOGFMT = FORMAT_CSV + 1,
    FORMAT_JSONL,
    DEFAULT_GAPS = 5,
    DEFAULT_LINE_OCCURRENCES = 80,
    DEFAULT_WINDOW_NS = 1000000,
};

struct settings {
    struct gpu_filter filter;
    struct gpu_options options;
};

static bool parse_number(const struct request *request, enum option_id id, uint64_t *number,
                         struct error *error) {
    const char *value = request->values[id];
    return !value || decimal_parse_unsigned(text_of(value), number) ||
           error_set(error, "--%s takes a whole number, 0 or more, not \"%s\".",
                     option_types[id].name, value);
}

static int64_t clamp(uint64_t number) {
    return number > INT64_MAX ? INT64_MAX : (int64_t)number;
}

static bool parse_window(const struct request *request, struct interval *window,
                         struct error *error) {
    const char *const *values = request->values;
    uint64_t since = 0, until = UINT64_MAX, centre = 0, width = DEFAULT_WINDOW_NS;
    if (!parse_number(request, OPTION_SINCE_NS, &since, error) ||
        !parse_number(request, OPTION_UNTIL_NS, &until, error) ||
        !parse_number(request, OPTION_AROUND_NS, &centre, error) ||
        !parse_number(request, OPTION_WINDOW_NS, &width, error)) {
        return false;
    }
    if (values[OPTION_AROUND_NS] && (values[OPTION_SINCE_NS] || values[OPTION_UNTIL_NS])) {
        return error_set(error, "give --around-ns, or --since-ns and --until-ns, not both.");
    }
    if (values[OPTION_WINDOW_NS] && !values[OPTION_AROUND_NS]) {
        return error_set(error, "--window-ns needs --around-ns.");
    }
    if (values[OPTION_AROUND_NS]) {
        since = centre > width / 2 ? centre - width / 2 : 0;
        until = add_unsigned_saturating(centre, width - width / 2);
    }
    *window = (struct interval){since > 0 ? clamp(since) : INT64_MIN, clamp(until)};
    return since <= until || error_set(error, "--since-ns must not be later than --until-ns.");
}

static bool parse_settings(const struct request *request, struct settings *settings,
                           struct error *error) {
    bool is_lines = request->choices[OPTION_FORMAT] >= FORMAT_LOGFMT;
    uint64_t context = 0, gaps = DEFAULT_GAPS,
             occurrences = is_lines ? DEFAULT_LINE_OCCURRENCES : 0;
    *settings = (struct settings){
        .filter = request_gpu_filter(request),
        .options.rows = {(enum gpu_group)request->choices[OPTION_GROUP],
                         (enum gpu_order)request->choices[OPTION_SORT],
                         request->values[OPTION_SHAPES], .limit = request->limit},
        .options.jobs = request->reading.scanning.jobs,
    };
    bool is_valid =
        parse_window(request, &settings->filter.window, error) &&
        parse_number(request, OPTION_CONTEXT, &context, error) &&
        parse_number(request, OPTION_GAPS, &gaps, error) &&
        parse_number(request, OPTION_OCCURRENCES, &occurrences, error) &&
        parse_number(request, OPTION_MIN_GPU_NS, &settings->options.rows.least_gpu_ns, error);
    settings->filter.thread = request->values[OPTION_THREAD];
    settings->filter.context = request->values[OPTION_CONTEXT] ? clamp(context) : UNKNOWN;
    settings->options.gap_limit = gaps;
    settings->options.occurrence_limit = occurrences;
    return is_valid;
}

static bool prepare(struct request *request, struct error *error) {
    struct settings settings;
    if (!parse_settings(request, &settings, error)) {
        return false;
    }
    struct gpu_row_options rows = settings.options.rows;
    if (rows.splits_by_shapes && rows.group != GPU_BY_OPERATOR) {
        return error_set(error, "--shapes splits operators, so it needs --group op.");
    }
    if (rows.limit == 0 && request->choices[OPTION_FORMAT] >= FORMAT_LOGFMT) {
        return error_set(error, "--top must be 1 or more in this format.");
    }
    request->filter.thread = NULL; // the launching thread counts too, which a selection cannot say
    request->reading.arguments.key = rows.splits_by_shapes ? SHAPES_ARGUMENT : NULL;
    request->reading.keeps_gpu_events =
        settings.options.occurrence_limit > 0 && !gpu_order_is_tail(rows.order);
    return true;
}

static void write_result(const struct job *job, const struct gpu_analysis *analysis) {
    const struct request *request = job->request;
    const struct trace *trace = job->selection->trace;
    unsigned format = request->choices[OPTION_FORMAT];
    if (format == FORMAT_TEXT) {
        gpu_write_text(&job->terminal, analysis);
        result_write_health(job);
    } else if (format == FORMAT_JSON) {
        struct json_writer json = result_json(job);
        health_open_json(&json, "weft.gpu/1", trace);
        gpu_write_json(&json, analysis);
        json_close_object(&json);
    } else if (format == FORMAT_CSV) {
        struct table rows = gpu_table_of_rows(&analysis->rows);
        table_write_csv(&rows, job->terminal.out, job->is_shown);
    } else {
        gpu_write_lines(job->terminal.out, analysis,
                        (struct gpu_lines_options){format == FORMAT_JSONL,
                                                   request_choice(request, OPTION_GROUP),
                                                   request_choice(request, OPTION_SORT)});
    }
}

static void run(const struct job *job) {
    struct settings settings;
    parse_settings(job->request, &settings, job->error);
    struct gpu_scope scope = gpu_scope_create(job->selection, settings.filter);
    if (gpu_scope_knows_thread(&scope)) {
        struct gpu_analysis analysis = gpu_analyse(&scope, settings.options);
        write_result(job, &analysis);
        gpu_analysis_free(&analysis);
    } else {
        selection_explain_unknown_thread(settings.filter.thread, job->error);
    }
    gpu_scope_free(&scope);
}

const struct command gpu_command = {
    .name = "gpu",
    .purpose = "devices, kernels and GPU zones",
    .description = "Says how busy each GPU was and with what, why it was idle, and which kernels, "
                   "zones or operators took its time. Exposed is communication under no compute.",
    .options = COMMON_OPTIONS | ROW_OPTIONS | FILTER_OPTIONS | OPTION_BIT(OPTION_SORT) |
               OPTION_BIT(OPTION_GROUP) | OPTION_RANGE(OPTION_SHAPES, OPTION_MIN_GPU_NS),
    .choices =
        {
            [OPTION_FORMAT] = CHOICES(TABLE_FORMATS, "logfmt", "jsonl"),
            // In the order of enum gpu_group, and of enum gpu_order.
            [OPTION_GROUP] = CHOICES("name", "context", "thread", "annotation", "op", "none"),
            [OPTION_SORT] = CHOICES("gpu", "gpu-tail", "cpu", "cpu-tail", "count", "annotations",
                                    "last", "context", "thread", "label"),
        },
    .default_limit = 20,
    .prepare = prepare,
    .run = run,
};
