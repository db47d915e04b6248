#include "questions/summary/summary.h"

#include "base/display.h"
#include "base/parallel.h"
#include "io/folder.h"
#include "questions/diagnoses/workload.h"

// The one file's name, or else the folder that holds them all.
static struct text find_title(const struct trace *trace) {
    struct text shared = trace_text(trace, trace->sources.items[0].path);
    for (size_t index = 1; index < trace->sources.count; index++) {
        struct text path = trace_text(trace, trace->sources.items[index].path);
        while (shared.length > 0 && !text_equal(path, shared) &&
               !(text_starts_with(path, shared) && path.bytes[shared.length] == '/')) {
            const char *end = text_find_last(shared, '/');
            shared.length = end ? (size_t)(end - shared.bytes) : 0;
        }
    }
    const char *slash = text_find_last(shared, '/');
    struct text name = slash ? text_between(slash + 1, text_end(shared)) : shared;
    if (trace->sources.count == 1 || (name.length > 0 && name.bytes[0] != '.')) {
        return name;
    }
    return text_printf("%s and %zu more",
                       path_base_name(trace_text(trace, trace->sources.items[0].path).bytes),
                       trace->sources.count - 1);
}

// Async spans mostly wait and markers are not work, so neither says where the time went.
static struct top rank_work(const struct selection *selection, unsigned jobs) {
    struct top_options options = {.limit = SIZE_MAX, .jobs = jobs};
    struct filter filter = selection->filter;
    filter.omits_async = filter.omits_device_markers = true;
    filter.omits_unlaunched_work = selection->trace->omits_unlaunched_work;
    struct selection work;
    struct error unused;
    selection_create(&work, selection->trace, filter, &unused);
    struct top top = top_compute(&work, options);
    return top.rows.count > 0 ? top : top_compute(selection, options);
}

static struct devices measure_devices(const struct selection *selection) {
    struct gpu_scope scope = gpu_scope_create(selection, NO_GPU_FILTER);
    struct devices devices = devices_compute(&scope, SUMMARY_MAX_GAPS);
    gpu_scope_free(&scope);
    return devices;
}

static const char *quote_source_paths(const struct trace *trace) {
    struct buffer arguments = {0};
    for (size_t index = 0; index < trace->sources.count; index++) {
        string_id path = trace->sources.items[index].path;
        if (index == 0 || path != trace->sources.items[index - 1].path) {
            buffer_append(&arguments, index == 0 ? TEXT("") : TEXT(" "));
            display_append_shell_word(&arguments, trace_text(trace, path));
        }
    }
    return arguments.bytes;
}

// The costly parts, the longest first. None reads what another writes.
enum {
    MEASURE_WORKLOAD,
    MEASURE_DEVICES,
    MEASURE_RANKING,
    MEASUREMENT_COUNT
};

struct measuring {
    struct summary *summary;
    struct finding_writer *writer;
    unsigned jobs;
};

static void measure(void *context, size_t index, unsigned worker) {
    (void)worker;
    const struct measuring *measuring = context;
    struct summary *summary = measuring->summary;
    if (index == MEASURE_WORKLOAD) {
        measuring->writer->workload = workload_create(measuring->writer);
    } else if (index == MEASURE_DEVICES) {
        summary->gpu = measure_devices(summary->selection);
    } else {
        summary->top = rank_work(summary->selection, measuring->jobs);
    }
}

struct summary summary_compute(const struct selection *selection, struct summary_options options) {
    const struct trace *trace = selection->trace;
    const struct build *build = build_compute(trace);
    struct summary summary = {
        .selection = selection,
        .trace = *trace,
        .title = find_title(trace),
        .format = trace->sources.items[0].format,
        .frame_count = (int64_t)trace->framing.frames.count,
        .steps = steps_measure(trace),
        .inference = inference_measure(selection),
        .limit = options.limit,
        .build = build_limited(build_matching(build, selection), options.limit),
        .coverage = coverage_compute(trace),
    };
    ARRAY_EACH (const struct source, source, trace->sources) {
        summary.bytes += source->bytes;
        if (strcmp(summary.format, source->format) != 0) {
            summary.format = "several formats";
        }
    }
    if (summary.frame_count > 0) {
        summary.frames = frames_judge(selection, (struct frame_options){.budget_ns = UNKNOWN});
    }
    struct finding_writer writer = {
        .trace = trace,
        .selection = selection,
        .arguments = options.arguments ? options.arguments : quote_source_paths(trace),
        .coverage = &summary.coverage,
        .steps = &summary.steps,
        .top = &summary.top,
        .devices = &summary.gpu,
        .frames = &summary.frames,
        .build = build,
        .gpu_filter = &options.gpu,
    };
    parallel_for(options.jobs, MEASUREMENT_COUNT, measure,
                 &(struct measuring){&summary, &writer, options.jobs});
    summary_drop_sleepers(trace, &summary.top);
    top_rows rows = {0};
    top_take_side(&summary.top, SIDE_HOST, options.limit, &rows);
    top_take_side(&summary.top, SIDE_DEVICE, options.limit, &rows);
    summary.rows = table_of_array(summary_row_type, rows);
    summary.headline = summary_judge(&summary, writer.workload);
    summary.findings = summary_diagnose(writer, summary.headline.bound);
    summary_revise_headline(&summary);
    summary.omitted_findings = (int64_t)summary.findings.count;
    ARRAY_KEEP(struct finding, finding, summary.findings,
               options.lists_minor_findings || !finding->is_minor);
    summary.omitted_findings -= (int64_t)summary.findings.count;
    return summary;
}
