// What a trace is, where its time went, and the few findings worth acting on.
#pragma once

#include "questions/common/coverage.h"
#include "questions/common/steps.h"
#include "questions/gpu/devices.h"
#include "questions/summary/build.h"
#include "questions/top/top.h"

#define SUMMARY_MAX_FINDINGS 5
#define SUMMARY_MAX_GAPS 10

struct finding {
    const char *code;
    struct text message;       // a sentence with its figure
    struct text command;       // shows more, when run in a shell
    const struct top_row *row; // what it is about, or NULL
    struct interval when;      // or UNKNOWN
    enum level level;          // the weakest of the evidence that it rests on
};

struct summary_options {
    // The traces as a shell would take them, for the findings' commands. NULL stands for the paths
    // of the trace's sources.
    const char *arguments;
    unsigned jobs;
    struct gpu_filter gpu; // that the trace was marked with, which the commands repeat
};

struct summary {
    const struct trace *trace;
    struct gpu_filter gpu_filter;
    struct text title, format;
    int64_t bytes;
    int64_t step_count, median_step_ns; // the median is UNKNOWN without steps
    struct top top;                     // by name, without async lanes unless there is nothing else
    step_time_array steps;
    struct devices gpu;
    struct build build;
    int64_t frame_count; // whose view the report has
    struct coverage coverage;
    ARRAY(struct finding) findings;
    struct arena texts;
};

struct summary summary_compute(const struct selection *selection, struct summary_options options);

// Appends the side's rows with the most self time.
void summary_take_rows(const struct summary *summary, enum side side, size_t limit, top_rows *rows);

void summary_free(struct summary *summary);
