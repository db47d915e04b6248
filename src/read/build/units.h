// The units of a build: their names, and the spans that only show again what they did.
#pragma once

#include "model/trace.h"

// Gives ROLE_REPEAT to Bazel's critical path, and to each of Ninja's commands whose compiler's own
// trace was read too.
void build_mark_repeats(struct trace *trace);

// Whether a command of that name compiles one source file. Ninja's are named by their outputs.
bool build_command_compiles(struct text name);

// What a process of a source that is_build_unit compiled.
struct text build_name_unit(const struct trace *trace, const struct process *process);
