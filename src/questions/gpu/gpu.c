#include "questions/gpu/gpu.h"

#include "base/parallel.h"

enum {
    PART_DEVICES,
    PART_ROWS,
    PART_OCCURRENCES,
    PART_COUNT,
};

static void compute_part(void *context, size_t part, unsigned worker) {
    (void)worker;
    struct gpu_analysis *analysis = context;
    struct gpu_options options = analysis->options;
    if (part == PART_DEVICES) {
        analysis->devices = devices_compute(&analysis->scope, options.gap_limit);
    } else if (part == PART_ROWS) {
        analysis->rows = gpu_rows_compute(&analysis->scope, options.rows);
    } else {
        analysis->occurrences =
            gpu_occurrences_compute(&analysis->scope, options.rows, options.occurrences);
    }
}

void gpu_analyse(struct gpu_analysis *analysis) {
    parallel_for(analysis->options.jobs, PART_COUNT, compute_part, analysis);
}
