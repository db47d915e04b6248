// The slow stage of a pipeline. Who comes last to a message says little: a stage passes on the
// delays of its neighbours, and all of them wait while the pipeline fills and drains. But the
// slowest sets the pace, so it works longer than the others, and they wait longer than it does.
#include "base/sort.h"
#include "questions/ranks/parts.h"

#define LEAST_PART_OF_WORK 10 // a stage within a tenth of the median one is in balance

// A stage that is bound by its host is at work while its GPU idles.
static int64_t work_of(const struct rank_row *row) {
    const struct rank_digest *own = row->own;
    if (!own->has_host_calls) {
        return row->gpu.span_ns - row->gpu.exposed_comm_ns;
    }
    struct interval whole = {own->first_ns, own->last_ns};
    if (own->step_count > 0) {
        const struct rank_step *steps = &row->digest->steps.items[own->first_step];
        whole = (struct interval){steps[0].start_ns, steps[own->step_count - 1].end_ns};
    }
    int64_t work_ns = 0, free_ns = whole.start_ns;
    for (uint32_t at = 0; at < own->call_count; at++) {
        work_ns += larger(smaller(rank_call(row, at)->start_ns, whole.end_ns) - free_ns, 0);
        free_ns = larger(free_ns, rank_call(row, at)->end_ns);
    }
    return work_ns + larger(whole.end_ns - free_ns, 0);
}

struct pipeline_stage {
    int64_t work_ns;
    struct rank_row *row;
};

ORDER_BY(works_less, pipeline_stage, RISING(work_ns))

void ranks_find_slow_stage(struct ranks *ranks, int64_t least_delay_ns) {
    struct straggler *straggler = &ranks->straggler;
    ARRAY(struct pipeline_stage) stages = {0};
    int64_t longest_wait_ns = 0, message_wait_ns = 0;
    ARRAY_EACH (const struct collective_kind, kind, ranks->kinds) {
        if (kind->is_message) {
            message_wait_ns = add_saturating(message_wait_ns, kind->wait_ns);
        }
    }
    ARRAY_EACH (struct rank_row, row, ranks->rows) {
        if (row->message_count > 0) {
            array_push(stages, (struct pipeline_stage){work_of(row), row});
            longest_wait_ns = larger(longest_wait_ns, row->wait_ns);
        }
    }
    array_sort(stages, works_less);
    for (size_t index = stages.count; index-- > 0;) {
        struct pipeline_stage stage = stages.items[index],
                              median = stages.items[(stages.count - 1) / 2];
        stage.row->extra_work_ns = stage.work_ns - median.work_ns;
        int64_t delay_ns = smaller(stage.row->extra_work_ns, longest_wait_ns - stage.row->wait_ns);
        // A few messages beside a job's collectives do not make it a pipeline.
        if (delay_ns <= larger(least_delay_ns, median.work_ns / LEAST_PART_OF_WORK) ||
            message_wait_ns < delay_ns / 2) {
            continue;
        }
        if (!straggler->row) {
            *straggler = (struct straggler){.row = stage.row,
                                            .median = median.row,
                                            .delay_ns = delay_ns,
                                            .is_stage = true,
                                            .typical_work_ns = median.work_ns};
        } else if (!straggler->runner_up) {
            straggler->runner_up = stage.row;
        }
    }
}
