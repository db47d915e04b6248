// How a kernel goes about its work, as far as its name says: on which units it multiplies, in which
// layout, and whether it does only one operator's pass over memory.
#pragma once

#include "model/trace.h"

// Adds to the traits of a kernel's or an operator's label, and may give it a purpose.
void methods_mark_label(struct label *label, struct text name);

// Whether a device of this model is known to be older than tensor and matrix cores.
bool gpu_lacks_tensor_cores(struct text model);
