// Collectives and messages that a thread makes and waits for itself, as in a job without GPUs:
// Gloo's, MPI's, and the spans that the filter names as communication.
#pragma once

#include "questions/gpu/scope.h"

// Whether each label is one's, or NULL if none is. Release with memory_free.
bool *host_collectives_find(const struct trace *trace, const struct gpu_filter *filter);
