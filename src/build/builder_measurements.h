// Gives the builder the rows of model/measurements.h. Each `source` must be left as 0.
//
// In a place that a reader gives, `span` is a handle from builder_span_handle. With NO_HANDLE it
// becomes the innermost span running on the track at that time.
#pragma once

#include "build/builder.h"

#define NOWHERE ((struct place){.time_ns = UNKNOWN, .track = NO_INDEX})

void builder_add_fact(struct builder *builder, struct text key, struct text value);

// Finds or creates by its id, and fills in whatever was not known of it. Returns its index.
uint32_t builder_tensor(struct builder *builder, struct tensor tensor);

// Its `span` is a handle.
void builder_add_tensor_use(struct builder *builder, struct tensor_use use);
void builder_add_tensor_edge(struct builder *builder, struct tensor_edge edge);

void builder_add_observation(struct builder *builder, struct observation observation);
void builder_add_gradient(struct builder *builder, struct gradient gradient);

// Finds or creates by its name, and returns its index.
uint32_t builder_gradient_family(struct builder *builder, struct gradient_family family);
void builder_add_family_member(struct builder *builder, struct family_member member);

// Also draws it as counters of the process.
void builder_add_memory_sample(struct builder *builder, uint32_t process,
                               struct memory_sample sample);

// Takes handles. Work on a device gets its caller as its launch.
void builder_add_call(struct builder *builder, struct call call);

void builder_add_total(struct builder *builder, struct reported_total total);

string_id builder_shape(struct builder *builder, const int64_t *sizes, size_t count);

// The product of the sizes and that of a type such as "f32", "bf16" or "float"; or UNKNOWN.
int64_t tensor_dense_bytes(const int64_t *sizes, size_t count, struct text type);
