// Decides which files make one run. It goes by identities alone, so the files may have been read
// together, one by one, or on other machines.
#pragma once

#include "base/error.h"
#include "model/health.h"
#include "model/run_identity.h"
#include "model/trace.h"

enum run_verdict {
    RUN_KEPT,
    RUN_REPEATED, // another file that is kept holds the same
    RUN_EARLIER,
};

static inline enum issue issue_of_verdict(enum run_verdict verdict) {
    return verdict == RUN_REPEATED ? ISSUE_REPEATED_RUN : ISSUE_EARLIER_RUN;
}

// What follows the name of a file that is not kept, in a sentence.
static inline const char *describe_verdict(enum run_verdict verdict) {
    return verdict == RUN_REPEATED ? "repeats another file" : "is of an earlier run";
}

struct run_file {
    const char *name;
    identity_array identities; // of its sources; none if it is not to be compared
    enum run_verdict verdict;  // must start as RUN_KEPT
};

// Gives each file its verdict. Fails, naming two of them, if they are of different runs and the
// latest is not clear. The sources of one file are never held against each other.
bool runs_choose(struct run_file *files, size_t count, struct error *error);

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
