// The names that say whose work a span is, and of what kind. Private to this folder.
#pragma once

#include "model/trace.h"

// Marks modules, Python's frames, operators and phases. The label must have its other traits.
void mark_owner(struct trace *trace, struct label *label);

// Fills the trace's `function_of_stack`.
void mark_call_stacks(struct trace *trace);

// From the package on, if the path is one into installed packages.
struct text path_in_package(struct text path);

enum work_kind kind_of_operator(struct text name);
enum work_kind kind_of_kernel(struct text name);

// The list has a space before and after each of its words.
bool is_listed(const char *list, struct text word);
