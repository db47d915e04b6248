// GPU time by kind and by module, each split by phase, for the pictures of the page's GPU view.
#pragma once

#include "model/owners.h"
#include "questions/gpu/items.h"
#include "table/column.h"

struct owner_times {
    struct text label;
    int64_t count; // of pieces of work
    int64_t gpu_ns;
    ARRAY(int64_t) phase_ns;
    uint32_t longest_span;
    int64_t longest_ns;
};

typedef ARRAY(struct owner_times) owner_times_array;

struct owner_pictures {
    owner_times_array kinds, instances; // those with work, the most first
    size_t omitted_instances;
    ARRAY(struct text) phases;
    // Whether any work has such an owner, and so whether that grouping would say anything.
    bool has_module, has_function, has_phase, has_kind;
};

extern const struct table_type owner_pictures_type;

struct owner_pictures owner_pictures_compute(const struct gpu_scope *scope,
                                             struct owner_index *index);
