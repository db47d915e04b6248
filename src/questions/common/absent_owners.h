// What to tell someone who asks for modules or functions that a trace does not have.
#pragma once

#include "model/trace.h"

// Sentences that say how to record them, or NULL if the trace has what is wanted.
const char *owners_explain_absence(const struct trace *trace, bool wants_modules,
                                   bool wants_functions);

// A sentence if the work of some replayed graph has no owners of its own, or else NULL.
const char *owners_explain_graphs(const struct trace *trace);
