#include "base/decimal.h"
#include "questions/common/health_report.h"
#include "questions/gpu/lines.h"
#include "questions/gpu/tables.h"
#include "questions/gpu/text.h"
#include "questions/legacy.h"

enum {
    FORMAT_LOGFMT = FIRST_OWN_FORMAT,
    FORMAT_JSONL,
    DEFAULT_GAPS = 5,
    DEFAULT_LINE_OCCURRENCES = 80,
    DEFAULT_WINDOW_NS = 1000000,
};

struct settings {
    struct gpu_filter filter;
    struct gpu_options options;
};

static uint64_t unsigned_option(const struct request *request, const char *name, uint64_t absent) {
    return (uint64_t)request_number(request, name, (int64_t)absent);
}

static int64_t clamp(uint64_t number) {
    return number > INT64_MAX ? INT64_MAX : (int64_t)number;
}

static bool parse_window(const struct request *request, struct interval *window,
                         struct error *error) {
    uint64_t since = unsigned_option(request, "since-ns", 0);
    uint64_t until = unsigned_option(request, "until-ns", UINT64_MAX);
    uint64_t centre = unsigned_option(request, "around-ns", 0);
    uint64_t width = unsigned_option(request, "window-ns", DEFAULT_WINDOW_NS);
    if (request_has(request, "around-ns") &&
        (request_has(request, "since-ns") || request_has(request, "until-ns"))) {
        return error_set(error, "give --around-ns, or --since-ns and --until-ns, not both.");
    }
    if (request_has(request, "window-ns") && !request_has(request, "around-ns")) {
        return error_set(error, "--window-ns needs --around-ns.");
    }
    if (request_has(request, "around-ns")) {
        since = centre > width / 2 ? centre - width / 2 : 0;
        until = add_unsigned_saturating(centre, width - width / 2);
    }
    *window = (struct interval){since > 0 ? clamp(since) : INT64_MIN, clamp(until)};
    return since <= until || error_set(error, "--since-ns must not be later than --until-ns.");
}

static bool parse_settings(const struct request *request, struct settings *settings,
                           struct error *error) {
    bool is_lines = request->format >= FORMAT_LOGFMT;
    uint64_t context = unsigned_option(request, "context", 0);
    uint64_t gaps = unsigned_option(request, "gaps", DEFAULT_GAPS);
    uint64_t occurrences =
        unsigned_option(request, "occurrences", is_lines ? DEFAULT_LINE_OCCURRENCES : 0);
    *settings = (struct settings){
        .filter = request_gpu_filter(request),
        .options.rows = {(enum gpu_group)request_choice(request, "group"),
                         (enum gpu_order)request_choice(request, "sort"),
                         request_has(request, "shapes"), .limit = request->limit},
        .options.jobs = request->jobs,
    };
    settings->options.rows.least_gpu_ns = unsigned_option(request, "min-gpu-ns", 0);
    settings->filter.thread = request_text(request, "thread");
    settings->filter.context = request_has(request, "context") ? clamp(context) : UNKNOWN;
    settings->options.gap_limit = gaps;
    settings->options.occurrence_limit = occurrences;
    return parse_window(request, &settings->filter.window, error);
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
    if (rows.limit == 0 && request->format >= FORMAT_LOGFMT) {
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
    unsigned format = request->format;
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
        table_write_csv(&rows, &job->terminal);
    } else {
        gpu_write_lines(job->terminal.out, analysis,
                        (struct gpu_lines_options){format == FORMAT_JSONL,
                                                   request_chosen_word(request, "group"),
                                                   request_chosen_word(request, "sort")});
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

static const struct option_type gpu_options[] = {
    FORMAT_OPTION(TABLE_FORMATS, "logfmt", "jsonl"),
    LIMIT_OPTIONS(20),
    SORT_OPTION("gpu", "gpu-tail", "cpu", "cpu-tail", "count", "annotations", "last", "context",
                "thread", "label"),
    GROUP_OPTION("name", "context", "thread", "annotation", "op", "none"),
    FILTER_OPTIONS,
    FLAG_OPTION("shapes", "with --group op, split operators by their input shapes"),
    GPU_OPTIONS,
    VALUED_OPTION("gaps", TAKES_UNSIGNED, "N", "list the N longest gaps", .preset = DEFAULT_GAPS),
    VALUED_OPTION("occurrences", TAKES_UNSIGNED, "N",
                  "list N single events or kernels (80 by default in logfmt and jsonl)"),
    VALUED_OPTION("context", TAKES_UNSIGNED, "ID",
                  "only the GPU context or device with this number"),
    VALUED_OPTION("since-ns", TAKES_UNSIGNED, "NS",
                  "only work launched from this time on the file's own clock"),
    VALUED_OPTION("until-ns", TAKES_UNSIGNED, "NS",
                  "only work launched up to this time on that clock"),
    VALUED_OPTION("around-ns", TAKES_UNSIGNED, "NS",
                  "only work launched near this time on that clock"),
    VALUED_OPTION("window-ns", TAKES_UNSIGNED, "NS", "the width for --around-ns",
                  .preset = DEFAULT_WINDOW_NS),
    VALUED_OPTION("min-gpu-ns", TAKES_UNSIGNED, "NS", "make rows only of work at least this long"),
    {0},
};

LEGACY_WRITE(run)

const struct question gpu_question = {
    .usage =
        {
            .name = "gpu",
            .purpose = "devices, kernels and GPU zones",
            .description =
                "Says how busy each GPU was and with what, why it was idle, and which kernels, "
                "zones or operators took its time. Exposed is communication under no compute.",
            .options = gpu_options,
        },
    .schema = "weft.gpu/1",
    .prepare = prepare,
    .answer = legacy_answer,
    .write = legacy_write,
};
