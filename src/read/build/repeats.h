// Finds the spans of a build that only show again what others did.
#pragma once

#include "model/trace.h"

// Gives ROLE_REPEAT to Bazel's critical path, and to each of Ninja's commands whose compiler's own
// trace was read too.
void build_mark_repeats(struct trace *trace);
