#include "questions/ranks/aligned.h"

#include <stdlib.h>

#include "model/shift.h"
#include "questions/ranks/host_collectives.h"

bool ranks_may_be_in(const struct trace *trace, const struct gpu_filter *filter) {
    size_t device_count = 0;
    for (size_t index = 0; index < trace->processes.count; index++) {
        const struct process *process = &trace->processes.items[index];
        device_count += process->side == SIDE_DEVICE && process->track_count > 0;
    }
    bool *is_collective = trace->sources.count > 1 ? host_collectives_find(trace, filter) : NULL;
    bool has_host_collectives = is_collective != NULL;
    memory_free(is_collective);
    return device_count > 1 || has_host_collectives;
}

void ranks_align_clocks(struct trace *trace, struct gpu_filter filter, bool is_exact) {
    if (trace->sources.count < 2 || !ranks_may_be_in(trace, &filter)) {
        return;
    }
    struct digest digest = digest_of_trace(trace, filter);
    struct ranks ranks = ranks_compare(&digest, 1);
    int64_t *offsets_ns = memory_allocate(trace->sources.count, sizeof *offsets_ns);
    bool has_to_move = false;
    for (size_t index = 0; index < ranks.rows.count; index++) {
        const struct rank_row *row = &ranks.rows.items[index];
        if (row->clock_offset_ns != UNKNOWN && row->clock_offset_ns != 0) {
            offsets_ns[row->own->source] = row->clock_offset_ns;
            has_to_move |= is_exact || llabs(row->clock_offset_ns) > row->clock_uncertainty_ns;
        }
    }
    if (has_to_move) {
        trace_shift(trace, offsets_ns);
    }
    memory_free(offsets_ns);
    ranks_free(&ranks);
    digest_free(&digest);
}

void aligned_ranks_create(struct aligned_ranks *aligned, const struct trace *trace,
                          struct gpu_filter filter) {
    *aligned = (struct aligned_ranks){trace};
    if (!ranks_may_be_in(trace, &filter)) {
        return;
    }
    aligned->digest = digest_of_trace(trace, filter);
    aligned->comparison = ranks_compare(&aligned->digest, 1);
    struct ranks *ranks = &aligned->comparison;
    if (ranks->collectives.count == 0) {
        return;
    }
    if (ranks->straggler.row) {
        ranks_explain(ranks, trace, trace, filter);
    }
    aligned->ranks = ranks;
}

void aligned_ranks_free(struct aligned_ranks *aligned) {
    ranks_free(&aligned->comparison);
    digest_free(&aligned->digest);
}
