// The orders of `weft gpu`'s rows. Each ends with the larger count, and then the label.
#include "base/sort.h"
#include "questions/gpu/rows.h"

struct ranked_row {
    uint64_t keys[4]; // larger first
    const struct gpu_row *row;
};

static uint64_t known(const struct clock_figures *clock, int64_t figure_ns) {
    return clock->samples > 0 ? (uint64_t)figure_ns : 0;
}

static struct ranked_row rank(const struct gpu_row *row, enum gpu_order order) {
    bool is_cpu = order == GPU_ORDER_CPU || order == GPU_ORDER_CPU_TAIL;
    const struct clock_figures *clock = &row->clocks[is_cpu ? ON_CPU : ON_GPU];
    uint64_t count = (uint64_t)row->count, sum_ns = known(clock, clock->sum_ns);
    if (gpu_order_is_tail(order)) {
        return (struct ranked_row){
            {known(clock, clock->spread.p99_ns), known(clock, clock->spread.max_ns), sum_ns, count},
            row};
    }
    const uint64_t first_keys[] = {[GPU_ORDER_GPU] = sum_ns,
                                   [GPU_ORDER_CPU] = sum_ns,
                                   [GPU_ORDER_COUNT] = count,
                                   [GPU_ORDER_ANNOTATIONS] = (uint64_t)row->annotations,
                                   [GPU_ORDER_LAST] =
                                       (uint64_t)row->range.last_ns - (uint64_t)INT64_MIN,
                                   [GPU_ORDER_CONTEXT] = ~(uint64_t)row->context.integer,
                                   [GPU_ORDER_THREAD] = ~(uint64_t)row->thread.integer,
                                   [GPU_ORDER_LABEL] = 0};
    return (struct ranked_row){{first_keys[order], order == GPU_ORDER_LABEL ? 0 : count}, row};
}

ORDER_BY(precedes, ranked_row,
         FALLING(keys[0]) FALLING(keys[1]) FALLING(keys[2]) FALLING(keys[3])
             ALPHABETICAL(row->label))

void gpu_rows_order(struct gpu_rows *rows, enum gpu_order order, size_t limit) {
    ARRAY(struct ranked_row) ranking = {0};
    for (size_t index = 0; index < rows->rows.count; index++) {
        struct ranked_row ranked = rank(&rows->rows.items[index], order);
        array_offer(ranking, limit, ranked, precedes);
    }
    array_keep_first(ranking, limit, precedes);
    gpu_row_array ordered = {0};
    array_reserve(ordered, ranking.count);
    for (size_t index = 0; index < ranking.count; index++) {
        array_push(ordered, *ranking.items[index].row);
    }
    rows->omitted_rows = rows->rows.count - ranking.count;
    array_free(rows->rows);
    rows->rows = ordered;
    array_free(ranking);
}
