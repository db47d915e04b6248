// Several ranks that are in memory together, and their one clock.
#include <stdlib.h>

#include "model/shift.h"
#include "questions/ranks/ranks.h"

bool ranks_may_be_in(const struct trace *trace, const struct gpu_filter *filter) {
    size_t device_count = 0;
    ARRAY_EACH (const struct process, process, trace->processes) {
        device_count += process->side == SIDE_DEVICE && process->track_count > 0;
    }
    bool has_host_calls = false;
    for (size_t index = 0; index < trace->labels.count && trace->sources.count > 1; index++) {
        has_host_calls |= label_is_host_call(trace, &trace->labels.items[index], filter);
    }
    return device_count > 1 || has_host_calls;
}

struct ranks *ranks_of_trace(const struct trace *trace, struct gpu_filter filter) {
    if (!ranks_may_be_in(trace, &filter)) {
        return NULL;
    }
    struct digest digest = digest_of_trace(trace, filter);
    struct ranks ranks = ranks_compare(memory_copy(&digest, 1, sizeof digest), 1);
    return ranks.collectives.count > 0 ? memory_copy(&ranks, 1, sizeof ranks) : NULL;
}

struct clock_alignment {
    const struct trace *trace;
    struct gpu_filter filter;
    int64_t *offsets_ns; // by source
    bool differs, differs_surely;
};

static void measure_offsets(void *context) {
    struct clock_alignment *clocks = context;
    const struct ranks *ranks = ranks_of_trace(clocks->trace, clocks->filter);
    for (size_t index = 0; ranks && index < ranks->rows.count; index++) {
        const struct rank_row *row = &ranks->rows.items[index];
        if (row->clock_offset_ns != UNKNOWN && row->clock_offset_ns != 0) {
            clocks->offsets_ns[row->own->source] = row->clock_offset_ns;
            clocks->differs = true;
            clocks->differs_surely |= llabs(row->clock_offset_ns) > row->clock_uncertainty_ns;
        }
    }
}

void ranks_align_clocks(struct trace *trace, struct gpu_filter filter, bool is_exact) {
    if (trace->sources.count < 2) {
        return;
    }
    struct clock_alignment clocks = {.trace = trace,
                                     .filter = filter,
                                     .offsets_ns =
                                         memory_allocate(trace->sources.count, sizeof(int64_t))};
    handle_close(scope_run_inner(measure_offsets, &clocks));
    if (is_exact ? clocks.differs : clocks.differs_surely) {
        trace_shift(trace, clocks.offsets_ns);
    }
}
