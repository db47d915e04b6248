// The database of rocprofv3 and rocprof-sys. Each recorded process has a set of tables whose names
// end in its UUID, and a merged file has several. The views that join them are never used.
#pragma once

#include "read/database/tables.h"

bool rocpd_recognises(struct database *database);
void rocpd_read(struct tables *tables);

// The rpd tracer gave its tables the same prefix, and other columns.
bool rocpd_is_legacy(struct database *database);

// The rest is shared by the reader's own files.

// What the rows of every kind keep in the table rocpd_event.
struct rocpd_event {
    int64_t id;
    int64_t correlation;
    uint32_t category; // in `categories`
    string_id message; // of a ROCTx range or mark, in `texts`
};

struct rocpd_category {
    string_id name; // in `texts`
    enum span_kind kind;
};

struct rocpd_argument {
    int64_t event;
    string_id key, value; // in `texts`
};

// A process, or a thread, which has a track.
struct rocpd_owner {
    int64_t pid;
    uint32_t machine, process, track;
};

struct rocpd_kernel {
    struct kernel_name name; // its label is NO_INDEX until a dispatch needs it
    string_id signature;     // in `texts`
    int64_t scalar_registers, vector_registers;
};

// One set of tables. Maps lead from a row's id to its place in the array of the same name.
struct rocpd {
    struct tables *tables;
    struct gpu_importer *importer;
    const char *suffix;
    struct buffer scratch;
    struct strings texts;
    struct map process_ids, thread_ids, kernel_ids, category_ids;
    struct map gpus;        // from an agent's id to its number among the GPUs
    struct map stream_gpus; // from a process and stream to the GPU of its latest kernel
    ARRAY(struct rocpd_owner) owners;
    ARRAY(struct rocpd_kernel) kernels;
    ARRAY(struct rocpd_category) categories;
    ARRAY(struct rocpd_event) events;       // sorted by id
    ARRAY(struct rocpd_argument) arguments; // sorted by event
};

// The full name of one of the set's tables.
const char *rocpd_table(struct rocpd *reader, const char *stem);

#define ROCPD_SCAN(reader, stem, columns, visit, context)                                          \
    TABLES_SCAN((reader)->tables, rocpd_table(reader, stem), columns, visit, context)

// Loads the tables that events refer to.
void rocpd_load_definitions(struct rocpd *reader);

// These count an id that leads nowhere, and then give a stand-in.
struct rocpd_owner rocpd_process(struct rocpd *reader, struct cell id);
struct rocpd_owner rocpd_thread(struct rocpd *reader, struct cell process_id, struct cell id);
struct rocpd_event rocpd_event(struct rocpd *reader, struct cell id);
struct rocpd_kernel rocpd_kernel(struct rocpd *reader, struct cell id);

// The number of the agent among the GPUs, or UNKNOWN if it is none.
int64_t rocpd_gpu(struct rocpd *reader, struct cell agent_id);

// Adds those of an event to the next span.
void rocpd_add_arguments(struct rocpd *reader, struct rocpd_event event);

// Marks, and the readings of sensors.
void rocpd_read_samples(struct rocpd *reader);
