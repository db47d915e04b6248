// The device's side of a trace: all that `weft gpu` says.
#pragma once

#include "questions/gpu/devices.h"
#include "questions/gpu/occurrences.h"

struct gpu_options {
    struct gpu_row_options rows;
    size_t gap_limit, occurrence_limit;
    unsigned jobs;
};

struct gpu_analysis {
    const struct gpu_scope *scope;
    struct gpu_options options;
    struct devices devices;
    struct gpu_rows rows;
    gpu_occurrences occurrences;
};

struct gpu_analysis gpu_analyse(const struct gpu_scope *scope, struct gpu_options options);

void gpu_analysis_free(struct gpu_analysis *analysis);
