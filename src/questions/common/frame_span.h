// Which spans --frame-span chooses. In its pattern, * stands for any run of characters and ? for
// one. Everything else stands for itself, brackets too, since the names of steps are full of them.
#pragma once

#include "model/trace.h"

bool frame_span_fits(struct text pattern, struct text name);

// A flag for each label. If spans have the pattern itself as their name, only they are chosen.
// Release with memory_free.
bool *frame_span_choose_labels(const struct trace *trace, const char *pattern);

// The chosen spans of one side that lie in no other chosen one, by track and time. With
// `keeps_recursion`, so are those inside one of their own name.
index_array frame_span_list(const struct trace *trace, const bool *has_label, enum side side,
                            bool keeps_recursion);

// Whether the chosen spans are some of the trace's own steps, and nothing else. They then keep
// their numbers, and their time on the devices.
bool frame_span_chooses_steps(const struct trace *trace, const bool *has_label);
