// The model as described tables. Saving, restoring, placing, merging, shifting, cutting, freeing
// and SQL all loop over this description. Files and scripts outlive the structs, so a name here
// never changes. A new member of the model needs a new column, or it is lost on the way to a file.
#pragma once

#include "model/trace.h"
#include "table/table.h"

// Every table's id and description. A table refers only to earlier ones, and to itself.
// clang-format off
#define MODEL_TABLES(X) \
    X(TABLE_TRACE, trace_schema) \
    X(TABLE_SOURCES, sources_schema) \
    X(TABLE_HEALTH, health_schema) \
    X(TABLE_PROCESSES, processes_schema) \
    X(TABLE_TRACKS, tracks_schema) \
    X(TABLE_LABELS, labels_schema) \
    X(TABLE_SPANS, spans_schema) \
    X(TABLE_STEPS, steps_schema) \
    X(TABLE_STATED_OWNERS, stated_owners_schema) \
    X(TABLE_INSTANTS, instants_schema) \
    X(TABLE_CACHE_HITS, cache_hits_schema) \
    X(TABLE_FLOWS, flows_schema) \
    X(TABLE_COUNTERS, counters_schema) \
    X(TABLE_SAMPLES, samples_schema) \
    X(TABLE_ALLOCATIONS, allocations_schema) \
    X(TABLE_FRAMES, frames_schema) \
    X(TABLE_FRAME_NOTES, frame_notes_schema) \
    X(TABLE_LOOP_EVENTS, loop_events_schema) \
    X(TABLE_FACTS, facts_schema) \
    X(TABLE_TENSORS, tensors_schema) \
    X(TABLE_TENSOR_USES, tensor_uses_schema) \
    X(TABLE_TENSOR_EDGES, tensor_edges_schema) \
    X(TABLE_OBSERVATIONS, observations_schema) \
    X(TABLE_GRADIENTS, gradients_schema) \
    X(TABLE_FAMILIES, gradient_families_schema) \
    X(TABLE_FAMILY_MEMBERS, family_members_schema) \
    X(TABLE_MEMORY_SAMPLES, memory_samples_schema) \
    X(TABLE_CALLS, calls_schema) \
    X(TABLE_REPORTED_TOTALS, reported_totals_schema) \
    X(TABLE_GPU_CONTEXTS, gpu_contexts_schema) \
    X(TABLE_GPU_SITES, gpu_sites_schema) \
    X(TABLE_GPU_THREADS, gpu_threads_schema) \
    X(TABLE_GPU_ZONES, gpu_zones_schema) \
    X(TABLE_GPU_SERIES, gpu_series_schema) \
    X(TABLE_GPU_EVENTS, gpu_events_schema) \
    X(TABLE_WAVE_INSTRUCTIONS, wave_instructions_schema) \
    X(TABLE_WAVE_SEGMENTS, wave_segments_schema) \
    X(TABLE_WAVE_DEPENDENCIES, wave_dependencies_schema) \
    X(TABLE_WAVES, waves_schema) \
    X(TABLE_WAVE_FILES, wave_files_schema) \
    X(TABLE_WAVE_LINES, wave_lines_schema) \
    X(TABLE_WAVE_RESIDENCIES, wave_residencies_schema) \
    X(TABLE_WAVE_COUNTERS, wave_counters_schema) \
    X(TABLE_WAVE_SAMPLES, wave_samples_schema) \
    X(TABLE_WAVE_DISPATCHES, wave_dispatches_schema)
// clang-format on

#define TABLE_ID(id, description) id,
enum table_id {
    MODEL_TABLES(TABLE_ID) TABLE_COUNT
};

struct cut_choice;

// Which of a table's rows a cut keeps.
enum cut_rule {
    CUT_BY_ROW,  // those whose time, name, track and other references are all chosen
    CUT_IF_USED, // those that a kept row refers to
    CUT_NOTHING,
};

// Where a table's ARRAY is in a struct trace, and the size of its items. Both are 0 if it has none.
struct table_storage {
    size_t offset, row_size;
};

struct model_table {
    // A column in UNIT_TIME is on the clock of the source or track that the row names last before
    // it, so references come first.
    struct table_type type;
    struct table_storage storage;

    // The rest is optional. These are for a table whose rows are stored in another form.
    size_t (*count_rows)(const struct trace *trace); // if it has no array
    void (*make_rows)(const struct trace *trace, size_t first, size_t count, void *rows);
    void (*append_row)(struct trace *trace, const void *row);

    // The order that the rows are kept in. Nothing may refer to the rows of such a table.
    bool (*precedes)(const void *left, const void *right);
    // A rule that a row from a file must meet, beyond those of its columns.
    bool (*is_sound)(const void *row);
    // The builder derives the table or lays it out. Readers append the rows of any other.
    bool is_derived;

    enum cut_rule cut_rule;
    const char *matched_column; // the text or label that a filter on names tests
    bool has_totals;            // a row without a time is true only of the whole trace
    bool has_weak_references;   // a cut may drop the processes and tracks that it refers to
    bool (*is_in_cut)(const struct trace *trace, const struct cut_choice *choice, const void *row);

    // How SQL shows it, after a first column `id`. By default it has the table's name, the name and
    // category of any label, the plain columns, and then each reference as NAME_id.
    struct table_type view;
    bool is_internal; // SQL does not show it
};

#define TABLE_DECLARATION(id, description) extern const struct model_table description;
MODEL_TABLES(TABLE_DECLARATION)

// Defines NAME_schema from the array NAME_columns, whose rows are each a `struct tag`. After the
// table's meaning come STORED_IN and any other fields.
#define MODEL_TABLE(table, tag, ...)                                                               \
    const struct model_table table##_schema = {.type.name = #table,                                \
                                               .type.columns = table##_columns,                    \
                                               .type.column_count = COUNT_OF(table##_columns),     \
                                               .type.row_size = sizeof(struct tag),                \
                                               .type.meaning = __VA_ARGS__}

#define STORED_IN(array)                                                                           \
    .storage = {offsetof(struct trace, array), sizeof *((struct trace *)0)->array.items}
#define VIEW(...)                                                                                  \
    .view.columns = (const struct column[]){__VA_ARGS__},                                          \
    .view.column_count = COUNT_OF(((const struct column[]){__VA_ARGS__}))

#define AS_ROW(table) .type = COLUMN_ROW, .target = (table)
#define AS_ARGUMENTS .type = COLUMN_ARGUMENTS
#define BETWEEN(low, high) .least = (low), .most = (high)
#define NOT_NEGATIVE BETWEEN(0, INT64_MAX)
#define SOURCE_COLUMN(tag) COLUMN_OF(tag, source, "the file that it is from", AS_ROW(TABLE_SOURCES))

// A view's column that shows a stored one. It takes that column's type and meaning, and unless it
// is given a name, that name too, with _id after a reference's. If it also has `compute`, the path
// must be a reference, and the function is given the row that it leads to.
#define SHOWN(stored_path)                                                                         \
    { .path = (stored_path) }
#define SHOWN_AS(key, stored_path)                                                                 \
    { .name = (key), .path = (stored_path) }
#define SHOWN_IN_ORDER(stored_path)                                                                \
    { .path = (stored_path), .is_ordered = true }

// A view with an owner numbers its rows owner by owner. `run` is the member of the owner's `struct
// tag` that has their first row, and their count must follow it.
#define OWNER_COLUMN(key, table, tag, run)                                                         \
    NAMED_COLUMN(key, tag, run, "the row that it belongs to", AS_ROW(table), .is_owner = true)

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

const struct model_table *model_table(enum table_id table);

static inline const struct table_type *schema_table(enum table_id table) {
    return &model_table(table)->type;
}

static inline struct table_storage schema_storage(enum table_id table) {
    return model_table(table)->storage;
}

// Whether the trace holds an array of the described rows. Other rows are made on demand.
static inline bool schema_has_array(enum table_id table) {
    return !model_table(table)->make_rows;
}

// The array that a table is stored in, if it has one.
struct any_array schema_array(const struct trace *trace, enum table_id table);
void schema_set_array(struct trace *trace, enum table_id table, struct any_array array);

// The column must exist.
const struct column *schema_column(enum table_id table, struct text name);

// The table's first column of that type, or NULL.
const struct column *schema_column_of_type(enum table_id table, enum column_type type);

size_t schema_count_rows(const struct trace *trace, enum table_id table);

// Returns the model's own rows if it has them, and otherwise fills `scratch`.
const void *schema_rows(const struct trace *trace, enum table_id table, size_t first, size_t count,
                        struct buffer *scratch);

// Adds a row to any table but the trace, its health and its spans.
void schema_append(struct trace *trace, enum table_id table, const void *row);

// Replaces each string, reference, list of arguments and time in the table's array, unless it is
// null.
typedef int64_t value_rewriter(const void *context, const struct column *column, int64_t value);
void schema_rewrite(struct trace *trace, enum table_id table, value_rewriter *rewrite,
                    const void *context);

// Puts the rows in the table's order, if it has one.
void schema_sort(struct trace *trace, enum table_id table);

// A row's list of arguments. `column` is the table's column of them, or NULL if it has none.
uint32_t schema_arguments(const struct trace *trace, enum table_id table,
                          const struct column *column, size_t row);

// What a value of a text, word or choice says.
struct text schema_text(const struct trace *trace, const struct column *column, int64_t value);
