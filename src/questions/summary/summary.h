// What a trace is, where its time went, and the few findings worth acting on.
#pragma once

#include "questions/common/findings.h"
#include "questions/gpu/devices.h"
#include "questions/question.h"
#include "questions/summary/build.h"
#include "questions/top/top.h"

#define SUMMARY_SCHEMA "weft.summary/1"
#define SUMMARY_MAX_GAPS 10

struct summary_options {
    // The traces as a shell would take them, for the findings' commands. NULL stands for the paths
    // of the trace's sources.
    const char *arguments;
    size_t limit; // of the rows for each side, and of each of a build's tables
    unsigned jobs;
    struct gpu_filter gpu; // that the trace was marked with, which the commands repeat
};

struct summary {
    struct trace trace; // a shallow copy, which the columns point into
    struct text title;
    const char *format;
    int64_t bytes, frame_count;
    struct step_figures steps;
    stage_rows inference;
    struct top top; // by name, without async lanes unless there is nothing else
    struct devices gpu;
    size_t limit;
    struct table rows;         // the first of `top` on each side
    const struct build *build; // NULL for a trace that is not of one
    finding_array findings;
    struct coverage coverage;
};

extern const struct table_type summary_type, summary_row_type;
extern const struct page_section summary_page_sections[];

struct summary summary_compute(const struct selection *selection, struct summary_options options);

// Runs every question's diagnoses, and keeps the most pressing findings.
finding_array summary_diagnose(struct finding_writer writer);

// The summary as text that fits one screen.
void summary_write_text(const struct answer *answer, const struct terminal *terminal);
