#include "base/parallel.h"
#include "questions/common/absent_owners.h"
#include "questions/gpu/call_costs.h"
#include "questions/gpu/gpu.h"

enum {
    DEFAULT_GAPS = 5,
    DEFAULT_LINE_OCCURRENCES = 80,
    DEFAULT_WINDOW_NS = 1000000,
};

static const struct column result_columns[] = {
    COLUMNS_OF(gpu_analysis, devices, AS_RECORD(devices_type)),
    STAGE_ROWS_COLUMN(gpu_analysis),
    COLUMN_OF(gpu_analysis, peaks, "one for each of those devices", AS_ARRAY(device_peaks_type)),
    COLUMN_OF(gpu_analysis, collectives, "the most time first", AS_ARRAY(device_collective_type)),
    NAMED_COLUMN("rows", gpu_analysis, row_table, "as --group and --sort ask",
                 AS_TABLE(gpu_row_type)),
    OMITTED_ROWS_COLUMN(gpu_analysis, rows),
    COLUMN_OF(gpu_analysis, owners_note, "how to record the owners that the trace lacks", AS_WORD,
              OR_ABSENT),
    COLUMN_OF(gpu_analysis, occurrences, "as many as --occurrences asks for",
              AS_ARRAY(gpu_occurrence_type)),
};

static const struct table_type result_type =
    TABLE_TYPE(gpu_analysis, "gpu", result_columns, "the devices' side of a trace");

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
    bool is_around = request_has(request, "around-ns");
    if (is_around && (request_has(request, "since-ns") || request_has(request, "until-ns"))) {
        return error_set(error, "give --around-ns, or --since-ns and --until-ns, not both.");
    }
    if (request_has(request, "window-ns") && !is_around) {
        return error_set(error, "--window-ns needs --around-ns.");
    }
    if (is_around) {
        since = centre > width / 2 ? centre - width / 2 : 0;
        until = add_unsigned_saturating(centre, width - width / 2);
    }
    *window = (struct interval){since > 0 ? clamp(since) : INT64_MIN, clamp(until)};
    return since <= until || error_set(error, "--since-ns must not be later than --until-ns.");
}

static struct gpu_options parse_options(const struct request *request) {
    bool is_lines = request->format == FORMAT_LOGFMT || request->format == FORMAT_JSONL;
    struct gpu_options options = {
        .group = request_choice(request, "group"),
        .order = request_choice(request, "sort"),
        .splits_by_shapes = request_has(request, "shapes"),
        .least_gpu_ns = unsigned_option(request, "min-gpu-ns", 0),
        .row_limit = request->limit,
        .occurrence_limit =
            unsigned_option(request, "occurrences", is_lines ? DEFAULT_LINE_OCCURRENCES : 0),
        .is_on_file_clock = is_lines,
        .gap_limit = unsigned_option(request, "gaps", DEFAULT_GAPS),
    };
    index_array groups = request_all_choices(request, "group");
    ARRAY_EACH (const uint32_t, group, groups) {
        if (!gpu_options_have_group(&options, *group)) {
            options.more_groups[options.more_group_count++] = *group;
        }
    }
    return options;
}

static bool prepare(struct request *request, struct error *error) {
    struct gpu_options options = parse_options(request);
    if (!parse_window(request, &(struct interval){0}, error) ||
        !peak_overrides_parse(request, &(struct peak_overrides){0}, error)) {
        return false;
    }
    for (size_t index = 0; index <= options.more_group_count; index++) {
        enum gpu_group group = gpu_nth_group(&options, index);
        if (options.more_group_count > 0 && !gpu_group_combines(group)) {
            return error_set(error, "--group %s stands alone, and combines with no other group.",
                             gpu_group_names[group]);
        }
    }
    if (options.splits_by_shapes && !gpu_options_have_group(&options, GPU_BY_OPERATOR)) {
        return error_set(error, "--shapes splits operators, so it needs --group op.");
    }
    if (request->limit == 0 && request->format >= FIRST_OWN_FORMAT) {
        return error_set(error, "--top must be 1 or more in this format.");
    }
    request->filter.thread = NULL; // the GPU filter applies it, to launching threads too
    request->reading.keeps_gpu_events =
        options.occurrence_limit > 0 && !gpu_order_is_tail(options.order);
    return true;
}

enum {
    PART_DEVICES,
    PART_ROWS,
    PART_COLLECTIVES,
    PART_OCCURRENCES,
    PART_COUNT,
};

static void compute_part(void *context, size_t part, unsigned worker) {
    (void)worker;
    struct gpu_analysis *analysis = context;
    struct gpu_options options = analysis->options;
    if (part == PART_DEVICES) {
        analysis->devices = devices_compute(&analysis->scope, options.gap_limit);
        analysis->inference = inference_measure(analysis->scope.selection);
        efficiency_measure_steps(analysis->scope.costs, &analysis->devices);
        analysis->peaks = efficiency_list_peaks(analysis->scope.costs, &analysis->devices);
    } else if (part == PART_COLLECTIVES) {
        analysis->collectives = device_collectives_compute(&analysis->scope);
    } else if (part == PART_ROWS) {
        analysis->rows = gpu_rows_compute(&analysis->scope, options);
    } else {
        analysis->occurrences = gpu_occurrences_compute(&analysis->scope, options);
    }
}

static bool answer_gpu(struct answer *answer, struct error *error) {
    const struct request *request = answer->request;
    struct gpu_filter filter = request_gpu_filter(request);
    filter.thread = request_text(request, "thread");
    if (request_has(request, "context")) {
        filter.context = clamp(unsigned_option(request, "context", 0));
    }
    parse_window(request, &filter.window, error);
    struct gpu_analysis *analysis =
        answer_keep(answer, &(struct gpu_analysis){.options = parse_options(request)});
    analysis->scope = gpu_scope_create(answer->selection, filter);
    if (!gpu_scope_knows_thread(&analysis->scope)) {
        return selection_explain_unknown_thread(filter.thread, error);
    }
    struct peak_overrides overrides;
    peak_overrides_parse(request, &overrides, error);
    analysis->scope.costs = call_costs_create(analysis->scope.trace, &overrides);
    parallel_for(request->jobs, PART_COUNT, compute_part, analysis);
    const struct gpu_options *options = &analysis->options;
    answer->main_table = analysis->row_table = gpu_rows_table(&analysis->rows, options);
    analysis->owners_note =
        owners_explain_absence(answer->trace,
                               gpu_options_have_group(options, GPU_BY_MODULE) ||
                                   gpu_options_have_group(options, GPU_BY_INSTANCE),
                               gpu_options_have_group(options, GPU_BY_FUNCTION));
    if (!analysis->owners_note && gpu_options_have_owners(options) &&
        options->group != GPU_BY_ANNOTATION) {
        analysis->owners_note = owners_explain_graphs(answer->trace);
    }
    return true;
}

static const struct option_type gpu_options[] = {
    FORMAT_OPTION(TABLE_FORMATS, [FORMAT_LOGFMT] = "logfmt", [FORMAT_JSONL] = "jsonl"),
    LIMIT_OPTIONS(20),
    SORT_OPTION([GPU_ORDER_GPU] = "gpu", [GPU_ORDER_GPU_TAIL] = "gpu-tail", [GPU_ORDER_CPU] = "cpu",
                [GPU_ORDER_CPU_TAIL] = "cpu-tail", [GPU_ORDER_COUNT] = "count",
                [GPU_ORDER_ANNOTATIONS] = "annotations", [GPU_ORDER_LAST] = "last",
                [GPU_ORDER_CONTEXT] = "context", [GPU_ORDER_THREAD] = "thread",
                [GPU_ORDER_LABEL] = "label"),
    VALUED_OPTION("group", TAKES_CHOICE, "KEY",
                  "what makes a row; owners combine, as in module,phase",
                  .choices = gpu_group_names, .is_list = true),
    FILTER_OPTIONS,
    FLAG_OPTION("shapes", "with --group op, split operators by their input shapes"),
    GPU_OPTIONS,
    PEAK_OPTIONS,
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

const struct question gpu_question = {
    .usage =
        {
            .name = "gpu",
            .purpose = "devices, kernels and GPU zones",
            .description =
                "Says how busy each GPU was and with what, why it was idle, and which kernels, "
                "zones, operators, modules or functions took its time. Exposed is communication "
                "under no compute.",
            .options = gpu_options,
        },
    .schema = "weft.gpu/1",
    .type = &result_type,
    .arguments = {WORKLOAD_ARGUMENTS},
    .prepare = prepare,
    .answer = answer_gpu,
    .write_text = gpu_write_text,
    .write = gpu_write_lines,
    .page_sections = gpu_page_sections,
};
