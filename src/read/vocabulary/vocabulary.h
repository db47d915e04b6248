// The one place that knows what vendors' names for kernels and calls mean.
#pragma once

#include "model/collectives.h"
#include "model/trace.h"

// A host span with this name or category, and then a number, is a step.
#define STEP_PREFIX "ProfilerStep#"

// What PyTorch, from 2021 on, means by a category. An export states the kind where it is another.
enum span_kind vocabulary_kind_of_category(struct text name, struct text category);

// A set of enum trait.
uint32_t vocabulary_traits(struct text name, enum span_kind kind);

// Gives every label of a finished trace its traits, and marks what ids and frames' causes mean.
void vocabulary_mark_labels(struct trace *trace);

// Whether a span of that name only sleeps, joins or waits for another thread.
bool vocabulary_sleeps(struct text name, enum span_kind kind);

// "GPU", unless the device's name says that it is of another kind, such as "TPU".
const char *vocabulary_device_noun(struct text device);

// What a collective's recorded name, a kernel's, or that of a span around a launch says it does.
enum operation vocabulary_operation(struct text name);

// "ncclKernel_AllReduce_RING_LL_Sum_float(...)" gives "AllReduce". The name must end in a zero.
struct text vocabulary_collective_of_kernel(struct text name);

// The rank that an operator sends to or receives from, given its list of inputs; or UNKNOWN.
int64_t vocabulary_peer(struct text name, struct text inputs);

// In bytes, or 0 if the type is not known.
int64_t vocabulary_element_size(struct text type);

// No build reaches such a header by a relative path, though its own may have the same endings.
bool vocabulary_is_system_header(struct text path);

// Whether the start of a name ends like "train_step ", "Epoch: ", "iter" or "seq = ".
bool vocabulary_announces_counter(struct text start);

// The product of the sizes and that of a type such as "f32", "bf16" or "float"; or UNKNOWN.
int64_t tensor_dense_bytes(const int64_t *sizes, size_t count, struct text type);
