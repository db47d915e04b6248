// What inference engines write into their annotations, and how a graph's capture and replay look.
#pragma once

#include "model/batches.h"
#include "model/trace.h"

// NO_BATCH unless the name is that of an engine's step.
struct inference_batch vocabulary_batch(struct text name);

static inline bool vocabulary_names_batch(struct text name) {
    return vocabulary_batch(name).requests != UNKNOWN;
}

// The tokens that the graphs captured inside an annotation of this name are for, or UNKNOWN.
int64_t vocabulary_captured_tokens(struct text name);

// Whether a call asks for a copy or a memset, or a device's work is one. A replayed graph may run
// either as one of the runtime's own kernels. The label must have its traits.
bool vocabulary_moves_memory(const struct label *label, struct text name);

// A Python frame's name, "train.py(82): step", in its parts.
struct frame_name {
    struct text file, function;
    int64_t line; // UNKNOWN if the name is not a frame's
};

struct frame_name vocabulary_split_frame(struct text name);
