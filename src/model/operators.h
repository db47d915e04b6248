// The arguments that say what an operator was called with, what a copy moved, and what an allocator
// could not give.
#pragma once

enum operator_key {
    OPERATOR_SHAPES,
    OPERATOR_TYPES,
    OPERATOR_VALUES,         // of those inputs that are no tensors
    OPERATOR_SEQUENCE,       // shared by a forward operator and its backward one
    OPERATOR_FORWARD_THREAD, // on a backward operator: whose sequence that is
    OPERATOR_RANGE_SEQUENCE, // the sequence number, where operators were recorded as ranges
    OPERATOR_CALL_STACK,     // before Python's frames were spans; innermost first, joined by ";"
    LAUNCHED_KERNEL,         // on a launch under ROCm, even one that only describes a graph
    COPY_BYTES,
    FAILURE_BYTES, // these five are on the instant at which an allocation failed
    FAILURE_ALLOCATED_BYTES,
    FAILURE_RESERVED_BYTES,
    FAILURE_DEVICE_TYPE,
    FAILURE_DEVICE_ID,
    OPERATOR_KEY_COUNT,
};

static inline const char *operator_key_name(enum operator_key key) {
    static const char *const names[] = {"Input Dims",      "Input type",      "Concrete Inputs",
                                        "Sequence number", "Fwd thread id",   "seq",
                                        "Call stack",      "kernel",          "bytes",
                                        "Bytes",           "Total Allocated", "Total Reserved",
                                        "Device Type",     "Device Id"};
    return names[key];
}
