// What a trace says about a model's step beside its times: tensors, measurements and gradients.
// Unless a table says otherwise, it is in the order of the files.
#pragma once

#include "base/strings.h"

enum evidence {
    EVIDENCE_HOST_TIME,
    EVIDENCE_DEVICE_TIME,
    EVIDENCE_OPERATIONS,
    EVIDENCE_TENSORS,
    EVIDENCE_LOGICAL_MEMORY,
    EVIDENCE_PHYSICAL_MEMORY,
    EVIDENCE_GRADIENTS,
    EVIDENCE_FRAMES,
    EVIDENCE_COUNT,
};

// What the recording program says about one kind of evidence.
enum promise {
    PROMISE_UNSTATED, // its format has no promises, so what is there is judged on its own
    PROMISE_PARTIAL,  // it recorded some, or none
    PROMISE_COMPLETE,
};

// Where something was recorded.
struct place {
    int64_t time_ns; // or UNKNOWN
    uint32_t track;  // or NO_INDEX
    uint32_t span;   // or NO_INDEX; see builder_measurements.h for what a reader gives
    uint32_t source;
};

// A line of a run's identity, such as its entry point or its device.
struct fact {
    uint32_t source;
    string_id key, value;
};

// The keys of facts that name a span which should have GPU work, or should have none.
#define FACT_GPU_EXPECTED "expected on the GPU"
#define FACT_CPU_ONLY "expected on the CPU only"

// What is not known is empty, or UNKNOWN.
struct tensor {
    struct place place;
    string_id id; // unique in its source
    string_id label;
    string_id shape; // such as "[4, 128]"; a scalar's is "[]"
    string_id type, device, category;
    int64_t dense_bytes; // what its elements take side by side: never an allocation
    bool requires_gradient;
};

// An operation, which is a span, reads or writes a tensor.
struct tensor_use {
    uint32_t span, tensor;
    bool is_output;
};

// One tensor was computed from another, by an operation that is not named.
struct tensor_edge {
    uint32_t from, to;
};

// A scalar such as a loss, or a tensor's statistics. A repeated label is another observation.
struct observation {
    struct place place;
    string_id label, shape, type;
    bool is_scalar; // its value is `mean`
    int64_t elements, non_finite;
    double mean, rms, abs_max; // NaN if unknown
};

enum gradient_state {
    GRADIENT_PRESENT,
    GRADIENT_MISSING,
    GRADIENT_ZERO,
    GRADIENT_NON_FINITE,
    GRADIENT_STATE_COUNT,
};

struct gradient {
    struct place place;
    string_id root, key; // the parameter; the root may be empty
    enum gradient_state state;
    double norm; // NaN if unknown
};

enum gradient_expectation {
    EXPECT_ACTIVE,           // at least `min_present` members have a gradient
    EXPECT_INACTIVE,         // none has
    EXPECT_DATA_CONDITIONAL, // none has, or at least `min_present`
};

struct gradient_family {
    uint32_t source;
    string_id name;
    enum gradient_expectation expectation;
    int64_t min_present;
};

enum family_verdict {
    FAMILY_AS_EXPECTED,
    FAMILY_BELOW_MINIMUM,
    FAMILY_LEAKS,
    FAMILY_NON_FINITE,
};

// `counts` says how many members were in each state. Too few is a fault only if `is_whole`.
enum family_verdict family_judge(const struct gradient_family *family,
                                 const int64_t counts[GRADIENT_STATE_COUNT], bool is_whole);

extern const char *const gradient_state_names[GRADIENT_STATE_COUNT];
extern const char *const gradient_expectation_names[EXPECT_DATA_CONDITIONAL + 1];

// A parameter whose gradient is expected to be recorded.
struct family_member {
    uint32_t family; // an index
    string_id root, key;
};

// What the system or a driver said was in use. Any figure may be UNKNOWN. Sorted by time.
struct memory_sample {
    int64_t time_ns;
    uint32_t source;
    string_id device;
    int64_t used_bytes, free_bytes, reserved_bytes, capacity_bytes;
};

// A call that nesting does not show, because the span that was called is on another track.
struct call {
    uint32_t caller, callee;
};

enum total_kind {
    TOTAL_OF_KERNELS,
    TOTAL_OF_CALLS,
    TOTAL_OF_TRANSFERS,
    TOTAL_OF_RANGE, // one NVTX range, from the start of its GPU work to the end
};

// What another profiler added up. Any figure may be UNKNOWN.
struct reported_total {
    enum total_kind kind;
    string_id name;
    int64_t count; // of a range: its GPU operations
    int64_t total_ns, median_ns, min_ns, max_ns;
    int64_t host_ns; // of a range
};

struct measurement_tables {
    ARRAY(struct fact) facts;
    ARRAY(struct tensor) tensors;
    ARRAY(struct tensor_use) tensor_uses;
    ARRAY(struct tensor_edge) tensor_edges;
    ARRAY(struct observation) observations;
    ARRAY(struct gradient) gradients;
    ARRAY(struct gradient_family) families;
    ARRAY(struct family_member) family_members;
    ARRAY(struct memory_sample) memory_samples;
    ARRAY(struct call) calls;
    ARRAY(struct reported_total) totals;
};
