// Single GPU events or pieces of work, in the order that a sort of the rows suggests.
#pragma once

#include "questions/gpu/rows.h"

// A cell that does not apply is null.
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

struct occurrence_options {
    size_t limit;
    bool is_on_file_clock; // otherwise times count from the trace's start
};

typedef ARRAY(struct gpu_occurrence) gpu_occurrences;

// A tail order lists completed items, longest first. Any other lists a source's events, or its
// kernels, by time.
gpu_occurrences gpu_occurrences_compute(const struct gpu_scope *scope, struct gpu_row_options rows,
                                        struct occurrence_options options);
