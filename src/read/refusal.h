// Says what a file is when it is not a trace that weft reads, and what to do instead.
#pragma once

#include "model/health.h"

#define INSTEAD_OF_FIRST_ROCPROF                                                                   \
    ", which weft does not read; give weft the results.json of `rocprof --hip-trace`, or record "  \
    "with `rocprofv3 --runtime-trace --output-format rocpd`."

// Returns the rest of a sentence that starts with the file's name, or NULL if neither its head
// nor its name shows what it is.
const char *refusal_identify(const char *name, struct text head);

// Whether the head has what only Trace Event JSON has, however little of it is left.
bool refusal_shows_events(struct text head);

// Whether a file that gave no event was meant as a trace, so that something is lost with it. `loss`
// is the first that reading it met, or NULL.
bool refusal_is_meant_as_trace(const char *name, struct text head, const struct issue_type *loss);
