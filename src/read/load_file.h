// What reading one file gives: a finished trace, or the reason why there is none. Private to the
// files that load. Any number of threads may each load files of their own.
#pragma once

#include "model/trace.h"
#include "read/capture_files.h"
#include "read/reader.h"
#include "read/runs.h"

// A file, a member of an archive or a thread trace's folder.
struct file_outcome {
    const char *name;
    bool is_named;             // by the user, so the run fails without it
    struct trace *trace;       // or NULL
    enum issue issue;          // what to report if it has no trace; ISSUE_COUNT for nothing
    const char *reason;        // a sentence, if it failed; or NULL
    const char *cause;         // of an archive that failed: the reason of its first member, or NULL
    struct origin_file origin; // without a name, it is never compared with other files
};

// One outcome for a plain file, and any number for an archive.
typedef ARRAY(struct file_outcome) outcome_array;

struct input_file {
    const char *name;
    const char *path; // NULL unless it is a file of its own
    bool is_named;    // by the user
    int archive_depth;
    const struct read_options *options;
    outcome_array *outcomes;
};

// Adds the outcomes of all that the stream holds, and takes the stream over.
void load_input(const struct input_file *input, struct stream *stream);

// The same for a stream that archive_is_recognised, which it does not take over.
void load_archive(const struct input_file *input, struct stream *stream);

// Adds the outcomes of the captures among the files, and marks their parts as used.
void load_captures(const struct read_options *options, struct capture_files *files,
                   outcome_array *outcomes);

// Adds an outcome without a trace. `reason` may be NULL.
void outcomes_add(outcome_array *outcomes, const char *name, enum issue issue,
                  const struct error *reason);

// The first cause of a failure from `first` on, or "".
const char *outcomes_find_cause(const outcome_array *outcomes, size_t first);

// Whether something from `first` on was meant as a trace, and gave none.
bool outcomes_have_unreadable(const outcome_array *outcomes, size_t first);

// Removes the outcomes from `first` on, and frees their traces.
void outcomes_cut(outcome_array *outcomes, size_t first);

void outcome_drop_trace(struct file_outcome *outcome, enum issue issue);

// Says that all of the file was lost to that issue.
void explain_loss(const char *name, const struct issue_type *loss, struct error *error);

// Before a merge, moves each trace that is not on the shared clock to the start of the first that
// is, so that it does not lengthen the whole.
void clocks_reconcile(struct trace *const *traces, size_t count);

// Where a trace has several sources, puts the rank or file of each process before its name.
void source_names_add(struct trace *trace);

// Undoes that in a trace that was stored, since it may now be read beside other sources.
void source_names_remove(struct trace *trace);
