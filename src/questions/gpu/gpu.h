// The device's side of a trace: all that `weft gpu` says.
#pragma once

#include "questions/common/findings.h"
#include "questions/gpu/collectives.h"
#include "questions/gpu/devices.h"
#include "questions/gpu/rows.h"
#include "questions/question.h"
#include "table/fields.h"

enum {
    FORMAT_LOGFMT = FIRST_OWN_FORMAT,
    FORMAT_JSONL,
};

// A single event or piece of work. A cell that does not apply is null.
struct gpu_occurrence {
    const char *kind;
    struct cell time_ns, context, query, thread, name;
    // Of an event.
    struct cell gpu_time, gpu_ns, annotation_id, value, unmatched, duplicate_query, duplicate_time;
    // Of work.
    struct cell end_query, cpu_start_ns, cpu_end_ns, gpu_start_ns, gpu_end_ns;
    struct cell gpu_duration_ns, cpu_duration_ns, gpu_duration_valid, cpu_duration_valid;
};

extern const struct table_type gpu_occurrence_type;

typedef ARRAY(struct gpu_occurrence) gpu_occurrences;

// A tail order lists completed items, longest first. Any other lists a source's events, or its
// kernels, by time.
gpu_occurrences gpu_occurrences_compute(const struct gpu_scope *scope, struct gpu_options options);

struct gpu_analysis {
    struct gpu_scope scope;
    struct gpu_options options;
    struct devices devices;
    stage_rows inference;
    device_peaks_array peaks;
    device_collective_array collectives;
    struct gpu_rows rows;
    struct table row_table;
    const char *owners_note; // or NULL
    gpu_occurrences occurrences;
};

extern const struct page_section gpu_page_sections[];

void gpu_write_text(const struct answer *answer, const struct terminal *terminal);

// The report of the Zig library "tracy", field for field: its text, or its tracy.gpu/v1 JSONL.
bool gpu_write_lines(const struct answer *answer, const struct destination *destination,
                     struct error *error);

// The last lines of that report.
void gpu_write_occurrence_lines(struct buffer *out, const gpu_occurrences *occurrences,
                                bool is_json);

// The first lines of that report: figures of the whole trace, and its capture's integrity.
void gpu_write_totals(struct fields *fields, const struct answer *answer);

// Ends the line, which in text is followed by up to three more.
void capture_finish_line(struct fields *fields, const struct capture *capture);

// Findings about the time that a device loses.
diagnosis find_idle_device;

// Adds the options that say which of a device's work counts, and which of it communicates.
void finding_repeat_gpu_options(struct finding_writer *writer);
