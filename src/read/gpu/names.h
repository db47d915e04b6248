// What GPU profilers pack into the names of kernels, calls and ranges.
#pragma once

#include "base/text.h"

// "void ns::scale<float>(float*) [clone .kd]" gives "scale", as Nsight Systems' short names do.
struct text short_kernel_name(struct text name);

// The same, with its namespaces.
struct text qualified_kernel_name(struct text name);

// "cudaLaunchKernel_v7000" gives "cudaLaunchKernel". The "_v2" of "cuMemAlloc_v2" is kept.
struct text unversioned_call_name(struct text name);

// PyTorch writes ranges such as "aten::mm, seq = 7, op_id = 9, sizes = [[2, 3], [3, 4]]".
// Returns the name, and leaves the rest in `fields`.
struct text split_range_name(struct text text, struct text *fields);

// Takes the next of those fields. Returns false after the last.
bool next_range_field(struct text *fields, struct text *key, struct text *value);
