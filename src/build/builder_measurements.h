// Gives the builder the rows of model/measurements.h that need more than builder_add_row.
//
// In a place that a reader gives, `span` is a handle from builder_span_handle. With NO_HANDLE it
// becomes the innermost span running on the track at that time.
#pragma once

#include "build/builder.h"

#define NOWHERE ((struct place){.time_ns = UNKNOWN, .track = NO_INDEX})

void builder_add_fact(struct builder *builder, struct text key, struct text value);

// Finds or creates by its id, and fills in whatever was not known of it. Returns its index.
uint32_t builder_tensor(struct builder *builder, struct tensor tensor);

// Finds or creates by its name, and returns its index.
uint32_t builder_gradient_family(struct builder *builder, struct gradient_family family);

// Also draws it as counters of the process.
void builder_add_memory_sample(struct builder *builder, uint32_t process,
                               struct memory_sample sample);

string_id builder_shape(struct builder *builder, const int64_t *sizes, size_t count);
