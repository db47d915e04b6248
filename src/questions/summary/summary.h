// What a trace is, where its time went, and the few findings worth acting on.
#pragma once

#include "questions/builds/build.h"
#include "questions/common/findings.h"
#include "questions/frames/frames.h"
#include "questions/gpu/devices.h"
#include "questions/question.h"
#include "questions/top/top.h"

#define SUMMARY_SCHEMA "weft.summary/1"
#define SUMMARY_MAX_GAPS 10

struct summary_options {
    // The traces as a shell would take them, for the findings' commands. NULL stands for the paths
    // of the trace's sources.
    const char *arguments;
    size_t limit; // of the rows for each side, and of each of a build's tables
    bool lists_minor_findings;
    unsigned jobs;
    struct gpu_filter gpu; // that the trace was marked with, which the commands repeat
};

// What sets a run's pace.
enum bound {
    BOUND_UNKNOWN,
    BOUND_HOST,
    BOUND_DEVICE,
    BOUND_COMMUNICATION,
    BOUND_MIXED,
    BOUND_COUNT,
};

extern const char *const bound_names[BOUND_COUNT];

struct headline {
    enum bound bound;
    struct text sentence; // with no bytes if there is nothing to say
};

struct summary {
    const struct selection *selection;
    struct headline headline;
    struct trace trace; // a shallow copy, which the columns point into
    struct text title;
    const char *format;
    int64_t bytes, frame_count;
    struct step_figures steps;
    stage_rows inference;
    struct frames frames; // judged, if the trace marks any
    // By name, without threads that only wait, or async lanes unless there is nothing else.
    struct top top;
    struct devices gpu;
    size_t limit;
    struct table rows;         // the first of `top` on each side
    const struct build *build; // NULL for a trace that is not of one
    finding_array findings;
    int64_t omitted_findings;
    struct coverage coverage;
};

extern const struct table_type summary_type, summary_row_type;
extern const struct page_section summary_page_sections[];

struct summary summary_compute(const struct selection *selection, struct summary_options options);

// The steps of that. The workload may be NULL.
void summary_drop_sleepers(const struct trace *trace, struct top *top);
struct headline summary_judge(const struct summary *summary, const struct workload *workload);
void summary_revise_headline(struct summary *summary); // by what the findings have to say

// Every finding, the most pressing first. Those that would not fit on a screen are marked as minor.
finding_array summary_diagnose(struct finding_writer writer, enum bound bound);

// The summary as text that fits one screen.
void summary_write_text(const struct answer *answer, const struct terminal *terminal);
