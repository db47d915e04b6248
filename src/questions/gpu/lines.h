// The report of the Zig library "tracy", field for field: its text, and its tracy.gpu/v1 JSONL.
#pragma once

#include "questions/gpu/gpu.h"
#include "table/fields.h"

struct gpu_lines_options {
    bool is_json;
    const char *group, *sort; // as the command line spells them
};

void gpu_write_lines(struct buffer *out, const struct gpu_analysis *analysis,
                     struct gpu_lines_options options);

enum time_base {
    ON_FILE_CLOCK,
    FROM_TRACE_START,
};

// All the fields of an occurrence but its kind.
void gpu_write_occurrence(struct fields *fields, const struct trace *trace,
                          const struct gpu_occurrence *occurrence, enum time_base base);

void gpu_write_occurrence_lines(struct buffer *out, const struct gpu_analysis *analysis,
                                bool is_json, enum time_base base);
