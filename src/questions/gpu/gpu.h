// The device's side of a trace: all that `weft gpu` says.
#pragma once

#include "questions/gpu/devices.h"
#include "questions/gpu/occurrences.h"
#include "questions/question.h"
#include "table/fields.h"

struct gpu_options {
    struct gpu_row_options rows;
    struct occurrence_options occurrences;
    size_t gap_limit;
    unsigned jobs;
};

struct gpu_analysis {
    struct gpu_scope scope;
    struct gpu_options options;
    struct devices devices;
    struct gpu_rows rows;
    gpu_occurrences occurrences;
};

extern const struct page_section gpu_page_sections[];

// Fills in the rest of an analysis that has its scope and options.
void gpu_analyse(struct gpu_analysis *analysis);

void gpu_write_text(const struct answer *answer, const struct terminal *terminal);

struct gpu_lines_options {
    bool is_json;
    const char *group, *sort; // as the command line spells them
};

// The report of the Zig library "tracy", field for field: its text, or its tracy.gpu/v1 JSONL.
void gpu_write_lines(struct buffer *out, const struct gpu_analysis *analysis,
                     struct gpu_lines_options options);

// The last lines of that report.
void gpu_write_occurrence_lines(struct buffer *out, const gpu_occurrences *occurrences,
                                bool is_json);

// A capture's integrity in that report: up to three lines, or a member of an object that is open.
void capture_write_text(struct buffer *out, const struct capture *capture);
void capture_write_json(struct fields *fields, const struct capture *capture);
