// Finds the identity of a source from its events and the name of its file.
#pragma once

#include "model/run_identity.h"
#include "model/trace.h"

// A file, or a member of an archive, that gave sources.
struct origin_file {
    const char *name;
    bool is_converted;  // its sources were first read from other files
    uint64_t node;      // equal for all links to one file, or 0
    uint64_t recording; // see run_identity
    uint64_t process;   // of a recording
    int64_t started_ns; // of a recording, or 0
};

// An identity for each source of the file's trace.
identity_array identify_sources(const struct trace *trace, const struct origin_file *file);
