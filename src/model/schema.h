// The model as named tables of named columns: what a .weft file stores and what SQL reads.
// Files and scripts outlive the structs, so a name here never changes. A new member of the model
// needs a new column, or it is lost on the way through a file.
#pragma once

#include "model/trace.h"
#include "table/column.h"

// A table refers only to earlier ones, and to itself.
enum table_id {
    TABLE_TRACE,
    TABLE_SOURCES,
    TABLE_HEALTH,
    TABLE_PROCESSES,
    TABLE_TRACKS,
    TABLE_LABELS,
    TABLE_SPANS,
    TABLE_STEPS,
    TABLE_INSTANTS,
    TABLE_CACHE_HITS,
    TABLE_FLOWS,
    TABLE_COUNTERS,
    TABLE_SAMPLES,
    TABLE_ALLOCATIONS,
    TABLE_FRAMES,
    TABLE_FRAME_NOTES,
    TABLE_LOOP_EVENTS,
    TABLE_FACTS,
    TABLE_TENSORS,
    TABLE_TENSOR_USES,
    TABLE_TENSOR_EDGES,
    TABLE_OBSERVATIONS,
    TABLE_GRADIENTS,
    TABLE_FAMILIES,
    TABLE_FAMILY_MEMBERS,
    TABLE_MEMORY_SAMPLES,
    TABLE_CALLS,
    TABLE_REPORTED_TOTALS,
    TABLE_GPU_CONTEXTS,
    TABLE_GPU_SITES,
    TABLE_GPU_THREADS,
    TABLE_GPU_ZONES,
    TABLE_GPU_SERIES,
    TABLE_GPU_EVENTS,
    TABLE_WAVE_INSTRUCTIONS,
    TABLE_WAVE_SEGMENTS,
    TABLE_WAVE_DEPENDENCIES,
    TABLE_WAVES,
    TABLE_WAVE_FILES,
    TABLE_WAVE_LINES,
    TABLE_WAVE_RESIDENCIES,
    TABLE_WAVE_COUNTERS,
    TABLE_WAVE_SAMPLES,
    TABLE_WAVE_DISPATCHES,
    TABLE_COUNT,
};

struct model_table {
    struct table_type type;
    size_t array_offset; // of its rows in a struct trace; 0 if they are made on demand
};

// The rows that are made on demand.
struct trace_row {
    int64_t origin_ns, duration_ns;
    bool counts_instructions;
    struct gpu_faults gpu_faults;
};

struct health_row {
    const char *code;
    enum severity severity;
    struct issue_tally tally;
};

struct span_row {
    int64_t start_ns, duration_ns;
    uint32_t track, label, launch, arguments;
    uint8_t flags;
};

struct sample_row {
    struct sample sample;
    uint32_t counter;
};

struct gpu_event_row {
    struct gpu_event event;
    int64_t ticks, converted_ns, annotation; // what the event has in a union
    double value;
};

struct instruction_row {
    struct wave_instruction instruction;
    uint8_t type;
};

// The words for some enums, by their values.
extern const char *const schema_span_kinds[], *const schema_span_roles[],
                                                  *const schema_wave_states[];

const struct table_type *schema_table(enum table_id table);

// Whether the trace holds the table as an array of the described rows. Other rows are made on
// demand.
bool schema_has_array(enum table_id table);

size_t schema_count_rows(const struct trace *trace, enum table_id table);

// Returns the model's own rows if it has them, and otherwise fills `scratch`.
const void *schema_rows(const struct trace *trace, enum table_id table, size_t first, size_t count,
                        struct buffer *scratch);

// Appends to a table that has an array.
void schema_append(struct trace *trace, enum table_id table, const void *rows, size_t count);

// What a value of a text, word or choice says.
struct text schema_text(const struct trace *trace, const struct column *column, int64_t value);
