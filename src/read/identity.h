// Finds the identity of a source from its events and the name of its file.
#pragma once

#include "model/run_identity.h"
#include "model/trace.h"

// The formats whose files are known to belong together.
#define NSIGHT_EXPORT_FORMAT "Nsight Systems export"
#define ROCPD_FORMAT "rocpd database"
#define ROCPROF_CSV_FORMAT "rocprofv3 kernel trace"
#define RECORDING_FORMAT "weft recording"

// A file, or a member of an archive, that gave sources.
struct origin_file {
    const char *name;
    uint32_t first_source, source_count;
    bool is_converted;  // its sources were first read from other files
    uint64_t node;      // equal for all links to one file, or 0
    uint64_t recording; // see run_identity
    uint64_t process;   // of a recording
    int64_t started_ns; // of a recording, or 0
};

// An identity for each source of the files, whose `file` is the index in `files`.
identity_array identify_sources(const struct trace *trace, const struct origin_file *files,
                                size_t count);
