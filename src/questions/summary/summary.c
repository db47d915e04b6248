#include "questions/summary/summary.h"

#include "base/display.h"
#include "io/folder.h"
#include "questions/summary/findings.h"

// The one file's name, or else the folder that holds them all.
static struct text find_title(const struct trace *trace, struct arena *texts) {
    struct text shared = trace_text(trace, trace->sources.items[0].path);
    for (size_t index = 1; index < trace->sources.count; index++) {
        struct text path = trace_text(trace, trace->sources.items[index].path);
        while (shared.length > 0 && !text_equal(path, shared) &&
               !(text_starts_with(path, shared) && path.bytes[shared.length] == '/')) {
            const char *slash = text_find_last(shared, '/');
            shared.length = slash ? (size_t)(slash - shared.bytes) : 0;
        }
    }
    struct text name = text_of(path_base_name(arena_copy(texts, shared).bytes));
    if (trace->sources.count == 1 || (name.length > 0 && name.bytes[0] != '.')) {
        return name;
    }
    struct buffer title = {0};
    buffer_printf(&title, "%s and %zu more",
                  path_base_name(trace_text(trace, trace->sources.items[0].path).bytes),
                  trace->sources.count - 1);
    name = arena_copy(texts, buffer_text(&title));
    buffer_free(&title);
    return name;
}

static void describe_sources(struct summary *summary) {
    const struct trace *trace = summary->trace;
    summary->title = find_title(trace, &summary->texts);
    summary->format = text_of(trace->sources.items[0].format);
    for (size_t index = 0; index < trace->sources.count; index++) {
        summary->bytes += trace->sources.items[index].bytes;
        if (!text_is(summary->format, trace->sources.items[index].format)) {
            summary->format = TEXT("several formats");
        }
    }
}

// Ranks take the same steps, so the count is that of the source with the most.
static void measure_steps(struct summary *summary) {
    const struct trace *trace = summary->trace;
    int64_t *durations_ns = memory_allocate(trace->steps.count, sizeof *durations_ns);
    int64_t in_source = 0;
    for (size_t index = 0; index < trace->steps.count; index++) {
        const struct step *step = &trace->steps.items[index];
        durations_ns[index] = summary->steps.items[index].duration_ns;
        in_source = index > 0 && step[-1].source == step->source ? in_source + 1 : 1;
        summary->step_count = larger(summary->step_count, in_source);
    }
    summary->median_step_ns = spread_measure(durations_ns, trace->steps.count).p50_ns;
    memory_free(durations_ns);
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
    selection_free(&work);
    if (top.rows.count == 0) {
        top_free(&top);
        top = top_compute(selection, options);
    }
    return top;
}

static struct devices measure_devices(const struct selection *selection) {
    struct gpu_scope scope = gpu_scope_create(selection, NO_GPU_FILTER);
    struct devices devices = devices_compute(&scope, SUMMARY_MAX_GAPS);
    gpu_scope_free(&scope);
    return devices;
}

static void append_source_paths(const struct trace *trace, struct buffer *arguments) {
    for (size_t index = 0; index < trace->sources.count; index++) {
        string_id path = trace->sources.items[index].path;
        if (index == 0 || path != trace->sources.items[index - 1].path) {
            buffer_append(arguments, index == 0 ? TEXT("") : TEXT(" "));
            display_append_shell_word(arguments, trace_text(trace, path));
        }
    }
}

struct summary summary_compute(const struct selection *selection, struct summary_options options) {
    struct summary summary = {
        .trace = selection->trace,
        .gpu_filter = options.gpu,
        .top = rank_work(selection, options.jobs),
        .steps = step_times(selection->trace),
        .gpu = measure_devices(selection),
        .build = build_compute(selection->trace),
        .frame_count = (int64_t)selection->trace->framing.frames.count,
        .coverage = coverage_compute(selection->trace),
    };
    describe_sources(&summary);
    measure_steps(&summary);
    struct buffer arguments = {0};
    if (options.arguments) {
        buffer_append(&arguments, text_of(options.arguments));
    } else {
        append_source_paths(summary.trace, &arguments);
    }
    findings_add(&summary, selection, buffer_text(&arguments));
    buffer_free(&arguments);
    return summary;
}

void summary_take_rows(const struct summary *summary, enum side side, size_t limit,
                       top_rows *rows) {
    for (size_t index = 0; index < summary->top.rows.count && limit > 0; index++) {
        if (summary->top.rows.items[index].side == side) {
            array_push(*rows, summary->top.rows.items[index]);
            limit--;
        }
    }
}

void summary_free(struct summary *summary) {
    top_free(&summary->top);
    build_free(&summary->build);
    array_free(summary->steps);
    devices_free(&summary->gpu);
    array_free(summary->findings);
    arena_free(&summary->texts);
}
