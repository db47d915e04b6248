// Single GPU events or pieces of work, in the order that a sort of the rows suggests.
#pragma once

#include "questions/gpu/rows.h"

struct gpu_occurrence {
    const char *kind;
    int64_t time_ns;               // on its file's own clock
    const struct gpu_event *event; // or NULL for an item
    struct gpu_item item;
    uint64_t keys[3]; // smaller first
};

typedef ARRAY(struct gpu_occurrence) gpu_occurrences;

// Whether the order lists completed items, longest first. Otherwise it lists a source's events, or
// its kernels, by time.
static inline bool gpu_order_is_tail(enum gpu_order order) {
    return order == GPU_ORDER_GPU_TAIL || order == GPU_ORDER_CPU_TAIL;
}

// Release with array_free.
gpu_occurrences gpu_occurrences_compute(const struct gpu_scope *scope,
                                        struct gpu_row_options options, size_t limit);
