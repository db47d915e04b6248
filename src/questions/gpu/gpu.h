// The device's side of a trace: all that `weft gpu` says.
#pragma once

#include "questions/gpu/devices.h"
#include "questions/gpu/occurrences.h"
#include "questions/question.h"
#include "table/fields.h"

enum {
    FORMAT_LOGFMT = FIRST_OWN_FORMAT,
    FORMAT_JSONL,
};

struct gpu_options {
    struct gpu_row_options rows;
    struct occurrence_options occurrences;
    size_t gap_limit;
};

struct gpu_analysis {
    struct gpu_scope scope;
    struct gpu_options options;
    struct devices devices;
    struct gpu_rows rows;
    gpu_occurrences occurrences;
};

extern const struct page_section gpu_page_sections[];

void gpu_write_text(const struct answer *answer, const struct terminal *terminal);

// The report of the Zig library "tracy", field for field: its text, or its tracy.gpu/v1 JSONL.
bool gpu_write_lines(const struct answer *answer, const struct destination *destination, struct error *error);

// The last lines of that report.
void gpu_write_occurrence_lines(struct buffer *out, const gpu_occurrences *occurrences,
                                bool is_json);

// The first lines of that report: figures of the whole trace, and its capture's integrity.
void gpu_write_totals(struct fields *fields, const struct answer *answer);

// Ends the line, which in text is followed by up to three more.
void capture_finish_line(struct fields *fields, const struct capture *capture);
