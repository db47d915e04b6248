#include "questions/gpu/rows.h"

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
        for (enum gpu_clock_side side = ON_GPU; side <= ON_CPU; side++) {
            struct clock_figures *clock = &totals->clocks[side];
            clock->samples += item.samples[side] == SAMPLE_VALID;
            clock->regressions += item.samples[side] == SAMPLE_REVERSED;
            clock->sum_ns = (int64_t)add_unsigned_saturating((uint64_t)clock->sum_ns,
                                                             gpu_item_duration(&item, side));
        }
    }
    gpu_scope_free(&scope);
    selection_free(&everything);
}

// The events of a format without sequence numbers are all unsequenced.
static struct capture find_capture(const struct trace *trace) {
    const struct capture *worst = NULL;
    for (size_t index = 0; index < trace->sources.count; index++) {
        const struct capture *capture = &trace->sources.items[index].capture;
        if ((capture->events > 0 || capture->flight.is_present) &&
            (!worst || capture_status(capture) < capture_status(worst))) {
            worst = capture;
        }
    }
    uint64_t events = trace->spans.count + trace->instants.count + trace->samples.count;
    return worst ? *worst : (struct capture){events, events, .last_ns = trace->duration_ns};
}

struct gpu_totals gpu_totals_compute(const struct trace *trace) {
    struct gpu_totals totals = {.contexts = (int64_t)trace->gpu.contexts.count,
                                .faults = trace->gpu.faults,
                                .capture = find_capture(trace)};
    for (size_t index = 0; index < trace->gpu.contexts.count; index++) {
        const struct gpu_context *context = &trace->gpu.contexts.items[index];
        totals.results += context->results;
        totals.annotations += context->annotations;
        totals.calibrations += context->calibrations;
        totals.syncs += context->syncs;
    }
    count_items(trace, &totals);
    totals.duration_ns = larger(totals.capture.last_ns - totals.capture.start_ns, 0);
    int64_t faults = totals.faults.duplicate_queries + totals.faults.duplicate_results +
                     totals.clocks[ON_GPU].regressions + totals.clocks[ON_CPU].regressions;
    bool has_lost_line = trace->health.issues[ISSUE_TRUNCATED_FILE].count > 0 ||
                         health_level(&trace->health) == LEVEL_INVALID;
    totals.is_complete =
        capture_status(&totals.capture) == CAPTURE_COMPLETE && faults == 0 && !has_lost_line;
    return totals;
}
