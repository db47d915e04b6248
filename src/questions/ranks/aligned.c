// Several ranks that are in memory together, and their one clock.
#include <stdlib.h>

#include "model/shift.h"
#include "questions/ranks/ranks.h"

bool ranks_may_be_in(const struct trace *trace, const struct gpu_filter *filter) {
    size_t device_count = 0;
    for (size_t index = 0; index < trace->processes.count; index++) {
        const struct process *process = &trace->processes.items[index];
        device_count += process->side == SIDE_DEVICE && process->track_count > 0;
    }
    bool has_host_calls = false;
    for (size_t index = 0; index < trace->labels.count && trace->sources.count > 1; index++) {
        has_host_calls |= label_is_host_call(trace, &trace->labels.items[index], filter);
    }
    return device_count > 1 || has_host_calls;
}

struct trace_comparison {
    const struct trace *trace;
    struct gpu_filter filter;
    struct ranks *ranks;
};

static void compare_trace(void *context) {
    struct trace_comparison *comparison = context;
    struct digest *digest = memory_allocate(1, sizeof *digest);
    *digest = digest_of_trace(comparison->trace, comparison->filter);
    comparison->ranks = memory_allocate(1, sizeof *comparison->ranks);
    *comparison->ranks = ranks_compare(digest, 1);
}

struct ranks *ranks_of_trace(const struct trace *trace, struct gpu_filter filter) {
    if (!ranks_may_be_in(trace, &filter)) {
        return NULL;
    }
    struct trace_comparison comparison = {.trace = trace, .filter = filter};
    struct handle *memory = scope_run_inner(compare_trace, &comparison);
    if (comparison.ranks->collectives.count == 0) {
        handle_close(memory);
        return NULL;
    }
    comparison.ranks->memory = memory;
    return comparison.ranks;
}

void ranks_free(struct ranks *ranks) {
    handle_close(ranks ? ranks->memory : NULL);
}

void ranks_align_clocks(struct trace *trace, struct gpu_filter filter, bool is_exact) {
    struct ranks *ranks = trace->sources.count > 1 ? ranks_of_trace(trace, filter) : NULL;
    if (!ranks) {
        return;
    }
    int64_t *offsets_ns = memory_allocate(trace->sources.count, sizeof *offsets_ns);
    bool has_to_move = false;
    for (size_t index = 0; index < ranks->rows.count; index++) {
        const struct rank_row *row = &ranks->rows.items[index];
        if (row->clock_offset_ns != UNKNOWN && row->clock_offset_ns != 0) {
            offsets_ns[row->own->source] = row->clock_offset_ns;
            has_to_move |= is_exact || llabs(row->clock_offset_ns) > row->clock_uncertainty_ns;
        }
    }
    if (has_to_move) {
        trace_shift(trace, offsets_ns);
    }
    memory_free(offsets_ns);
    ranks_free(ranks);
}
