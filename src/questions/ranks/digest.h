// The little that comparing ranks needs from a trace: its collectives, steps and GPU time. A digest
// outlives its trace, so a job's files need never be in memory together.
//
// Times are absolute, on the rank's own clock.
#pragma once

#include "model/collectives.h"
#include "model/run_identity.h"
#include "questions/gpu/devices.h"

// One rank's part in a collective or a message: a communication kernel or, on a rank with none, a
// span.
struct collective_call {
    int64_t start_ns, end_ns;
    int64_t launch_ns;         // or UNKNOWN
    int64_t step;              // the latest to have begun by its launch, or UNKNOWN
    int64_t bytes, group_size; // or UNKNOWN
    int64_t peer;              // of a send or receive, or UNKNOWN
    enum operation operation;
    string_id name;
    string_id group;       // empty if the trace has no groups
    string_id stream;      // its id in the file
    uint32_t stream_order; // among the rank's streams with calls that have no group
    uint32_t span;
};

struct rank_step {
    int64_t number, start_ns, end_ns;
};

// A source, or one of its devices if several of them communicate.
struct rank_digest {
    int64_t rank, world_size; // or UNKNOWN
    int64_t first_ns, last_ns;
    struct breakdown gpu; // summed over its devices; UNKNOWN throughout without any
    string_id path;
    uint32_t source, device;         // in the trace; the device is NO_INDEX for a whole source
    uint32_t first_call, call_count; // in order of their starts
    uint32_t first_step, step_count;
    uint32_t stream_count;
    bool has_host_calls;
};

// A zeroed one is of a file that held nothing.
struct digest {
    ARRAY(struct rank_digest) ranks;
    ARRAY(struct collective_call) calls;
    ARRAY(struct rank_step) steps;
    struct strings strings;
    struct health health;
    identity_array identities; // of the file's sources
    string_id failure;         // why the file could not be read, or empty
};

// Whether its spans are collectives or messages that a thread makes and waits for itself, as in a
// job without GPUs.
bool label_is_host_call(const struct trace *trace, const struct label *label,
                        const struct gpu_filter *filter);

// The filter says which kernels communicate.
struct digest digest_of_trace(const struct trace *trace, struct gpu_filter filter);

// The start of the trace on the clock that the source had before it was aligned.
static inline int64_t digest_origin_ns(const struct trace *trace, uint32_t source) {
    return add_saturating(trace->origin_ns, trace->sources.items[source].clock_offset_ns);
}

static inline bool call_has_direction(const struct collective_call *call) {
    return call->operation == OPERATION_SEND || call->operation == OPERATION_RECEIVE;
}

// `issue` is how the health counts it.
struct digest digest_of_failure(const char *path, enum issue issue, const char *reason);

// For another process of the same program. Unpacking consumes one digest from the bytes.
void digest_pack(const struct digest *digest, struct buffer *out);
struct digest digest_unpack(struct text *bytes);

// Reads what a trace says of one rank's part in a collective or a message: its name, group, peer,
// size and step.
struct call_describer {
    const struct trace *trace;
    struct strings *strings; // which take the calls' texts
    string_id keys[COLLECTIVE_KEY_COUNT];
};

struct call_describer call_describer_create(const struct trace *trace, struct strings *strings);

// Sets every member but `stream_order`.
struct collective_call call_describe(const struct call_describer *describer, uint32_t source,
                                     const struct gpu_work *work);

// How much each link carries for a byte of the message, as NCCL's own benchmarks reckon it.
// NaN if that is not known.
double call_bus_factor(enum operation operation, int64_t group_size);
