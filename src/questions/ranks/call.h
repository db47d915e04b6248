// What a trace says of one rank's part in a collective or a message: its name, group, peer, size
// and step.
#pragma once

#include "questions/ranks/digest.h"

struct call_describer {
    const struct trace *trace;
    struct strings *strings; // which take the calls' texts
    string_id keys[COLLECTIVE_KEY_COUNT];
};

struct call_describer call_describer_create(const struct trace *trace, struct strings *strings);

// Sets all but the order of its stream.
struct collective_call call_describe(const struct call_describer *describer, uint32_t source,
                                     const struct gpu_work *work);
