// The first line of logfmt and jsonl. No filter changes its figures of the trace.
#include "questions/gpu/gpu.h"

struct gpu_totals {
    int64_t contexts, items, completed;
    struct clock_figures clocks[2]; // without their spreads
};

static void count_items(const struct trace *trace, struct gpu_totals *totals) {
    struct selection everything = selection_of_everything(trace);
    struct gpu_scope scope = gpu_scope_create(&everything, NO_GPU_FILTER);
    struct item_cursor cursor = gpu_items_begin(&scope);
    uint32_t latest_device = NO_INDEX;
    for (struct gpu_item item; gpu_next_item(&cursor, &item);) {
        totals->items++;
        totals->completed += item.is_completed;
        if (!item.zone && item.process != latest_device) {
            latest_device = item.process;
            totals->contexts++;
        }
        for (enum gpu_clock_side side = 0; side < CLOCK_SIDE_COUNT; side++) {
            struct clock_figures *clock = &totals->clocks[side];
            clock->samples += item.samples[side] == SAMPLE_VALID;
            clock->regressions += item.samples[side] == SAMPLE_REVERSED;
            clock->sum_ns = (int64_t)add_unsigned_saturating((uint64_t)clock->sum_ns,
                                                             gpu_item_duration(&item, side));
        }
    }
}

static unsigned gravity_of(const struct capture *capture) {
    return capture_verdicts[capture_status(capture)].gravity;
}

// The events of a format without sequence numbers are all unsequenced.
static struct capture find_capture(const struct trace *trace) {
    const struct capture *worst = NULL;
    for (size_t index = 0; index < trace->sources.count; index++) {
        const struct capture *capture = &trace->sources.items[index].capture;
        if ((capture->events > 0 || capture->flight.is_present) &&
            (!worst || gravity_of(capture) > gravity_of(worst))) {
            worst = capture;
        }
    }
    uint64_t events = trace->spans.count + trace->instants.count + trace->samples.count;
    return worst ? *worst
                 : (struct capture){
                       .events = events, .unsequenced = events, .last_ns = trace->duration_ns};
}

static void write_context_sums(struct fields *fields, const struct gpu_tables *tables) {
    struct gpu_context sum = {0};
    ARRAY_EACH (const struct gpu_context, context, tables->contexts) {
        sum.results += context->results;
        sum.annotations += context->annotations;
        sum.calibrations += context->calibrations;
        sum.syncs += context->syncs;
    }
    fields_signed(fields, "gpu_times", sum.results);
    fields_signed(fields, "annotations", sum.annotations);
    fields_signed(fields, "calibrations", sum.calibrations);
    fields_signed(fields, "syncs", sum.syncs);
}

void gpu_write_totals(struct fields *fields, const struct answer *answer) {
    const struct trace *trace = answer->trace;
    const struct gpu_analysis *analysis = answer->result;
    const struct gpu_rows *rows = &analysis->rows;
    struct gpu_totals totals = {.contexts = (int64_t)trace->gpu.contexts.count};
    count_items(trace, &totals);
    struct clock_figures gpu = totals.clocks[ON_GPU], cpu = totals.clocks[ON_CPU];
    struct gpu_faults faults = trace->gpu.faults;
    struct capture capture = find_capture(trace);
    bool is_complete =
        capture_status(&capture) == CAPTURE_COMPLETE &&
        faults.duplicate_queries + faults.duplicate_results + gpu.regressions + cpu.regressions ==
            0 &&
        trace->health.issues[ISSUE_TRUNCATED_FILE].count == 0 &&
        health_level(&trace->health) != LEVEL_INVALID;
    enum gpu_group group = analysis->options.group;
    bool groups_items = group != GPU_BY_CONTEXT && group != GPU_BY_ANNOTATION;

    fields_unsigned(fields, "groups", rows->rows.count + rows->omitted_rows);
    fields_signed(fields, "contexts", totals.contexts);
    fields_signed(fields, "zones", totals.items);
    fields_signed(fields, "completed_zones", totals.completed);
    fields_signed(fields, "gpu_duration_samples", gpu.samples);
    fields_signed(fields, "cpu_duration_samples", cpu.samples);
    write_context_sums(fields, &trace->gpu);
    fields_unsigned(fields, "gpu_ns", (uint64_t)gpu.sum_ns);
    fields_unsigned(fields, "cpu_ns", (uint64_t)cpu.sum_ns);
    fields_signed(fields, "unmatched_ends", faults.unmatched_ends);
    fields_signed(fields, "unmatched_times", faults.unmatched_results);
    fields_signed(fields, "duplicate_queries", faults.duplicate_queries);
    fields_signed(fields, "duplicate_times", faults.duplicate_results);
    fields_signed(fields, "gpu_timestamp_regressions", gpu.regressions);
    fields_signed(fields, "cpu_timestamp_regressions", cpu.regressions);
    fields_signed(fields, "filtered",
                  groups_items ? totals.items - rows->accepted_items : rows->rejected_groups);
    fields_signed(fields, "duration_ns", larger(capture.last_ns - capture.start_ns, 0));
    fields_word(fields, "duration_population", "completed_valid_pairs");
    fields_word(fields, "duration_evidence", is_complete ? "complete" : "partial");
    fields_word(fields, "group", request_chosen_word(answer->request, "group"));
    fields_word(fields, "sort", request_chosen_word(answer->request, "sort"));
    capture_finish_line(fields, &capture);
}
