// The one place that knows what vendors' names for kernels and calls mean.
#pragma once

#include "model/trace.h"

// A set of enum trait.
uint32_t vocabulary_traits(struct text name, enum span_kind kind);

// Gives every label of a finished trace its traits.
void vocabulary_mark_labels(struct trace *trace);
