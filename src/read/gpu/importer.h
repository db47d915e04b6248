// What the readers of GPU profilers' tables share: from a row's ids, names and times to the
// builder's tracks, labels and spans. An integer that a row lacks is UNKNOWN.
#pragma once

#include "base/map.h"
#include "read/reader.h"

// A name for the model, and the one to keep as an argument.
struct kernel_name {
    uint32_t label;
    string_id full;
};

struct gpu_importer {
    const struct reading *reading;
    struct builder *builder;
    bool wants_arguments;
    int64_t offset; // of the current row in the file, or UNKNOWN
    struct map machines, streams, stream_owners;
    struct strings range_names;
    index_array range_labels; // by name
    struct strings signatures;
    ARRAY(struct kernel_name) kernel_names; // by signature
    struct buffer scratch;
};

// Where work runs. Streams are numbered by each process, and devices by each machine.
struct gpu_place {
    uint32_t machine;
    int64_t device, pid;
    int64_t stream; // UNKNOWN for what belongs to the whole device
    bool is_queue;  // the number is a hardware queue's
};

// These begin and end a source. The second returns whether it held an event.
struct gpu_importer gpu_begin(const struct reading *reading, const struct format *format);
bool gpu_end(struct gpu_importer *importer, int64_t bytes);

// Explains why nothing was read from what is surely a trace, so that in a folder it is a loss.
// Returns false.
bool gpu_refuse(const struct reading *reading, const char *predicate);

void gpu_report(struct gpu_importer *importer, enum issue issue);

// Interns text from the file, repaired if it is not UTF-8.
string_id gpu_string(struct gpu_importer *importer, struct text text);

uint32_t gpu_label(struct gpu_importer *importer, struct text name, const char *category,
                   enum span_kind kind);

// A kernel goes by its short name, unless only its namespace or its parameters say what it does.
uint32_t gpu_kernel_label(struct gpu_importer *importer, struct text name, struct text signature);

// From a C++ signature.
struct kernel_name gpu_kernel_name(struct gpu_importer *importer, struct text signature);

// The label of an NVTX or ROCTx range. What PyTorch appends to its name becomes arguments.
uint32_t gpu_range_label(struct gpu_importer *importer, struct text text);

// Numbers a machine's id, from 0.
uint32_t gpu_machine(struct gpu_importer *importer, int64_t id);

// These find or create, and return the builder's processes and tracks.
uint32_t gpu_process(struct gpu_importer *importer, uint32_t machine, int64_t pid);
uint32_t gpu_device(struct gpu_importer *importer, uint32_t machine, int64_t device);
uint32_t gpu_thread(struct gpu_importer *importer, uint32_t process, int64_t tid);
uint32_t gpu_lane(struct gpu_importer *importer, uint32_t process, const char *category,
                  int64_t id);
uint32_t gpu_stream(struct gpu_importer *importer, struct gpu_place place);

// ROCm gives stream 0 to all work that it knows no stream for, which only its queue tells apart.
uint32_t gpu_stream_or_queue(struct gpu_importer *importer, struct gpu_place place, int64_t queue);

// The name gets the pid, since the ranks of a job all run one program.
void gpu_name_process(struct gpu_importer *importer, uint32_t process, struct text name,
                      int64_t pid);

// Each process numbers its launches from its own counter.
static inline event_id gpu_correlation(uint32_t process, int64_t id) {
    const unsigned id_bits = 40;
    bool fits = (uint64_t)id >> id_bits == 0 && process >> (63 - id_bits) == 0;
    return fits ? (event_id)process << id_bits | (event_id)id : NO_ID;
}

bool gpu_wants(const struct gpu_importer *importer, const char *key);

// These add an argument to the next event, if it is known and the command wants it.
void gpu_add_integer(struct gpu_importer *importer, const char *key, int64_t value);
void gpu_add_text(struct gpu_importer *importer, const char *key, struct text value);
void gpu_add_string(struct gpu_importer *importer, const char *key, string_id value);
void gpu_add_real(struct gpu_importer *importer, const char *key, double value);
void gpu_add_triple(struct gpu_importer *importer, const char *key, int64_t x, int64_t y,
                    int64_t z);

// These count what is wrong with times that the model cannot take. Call them before the rest.
bool gpu_check_time(struct gpu_importer *importer, int64_t time_ns);
bool gpu_check_times(struct gpu_importer *importer, int64_t start_ns, int64_t end_ns);

// A span whose end is UNKNOWN is open.
void gpu_add_span(struct gpu_importer *importer, uint32_t track, uint32_t label, int64_t start_ns,
                  int64_t end_ns, event_id correlation);
void gpu_add_instant(struct gpu_importer *importer, uint32_t track, uint32_t label,
                     int64_t time_ns);
