// From files to one trace. Each file is read and finished apart from the others, on any thread, and
// the result does not depend on how many threads there are.
#pragma once

#include "io/folder.h"
#include "read/reader.h"
#include "read/runs.h"

// Fails if a file that the user named has nothing usable, or if no file has. Others that have
// nothing are counted as issues. So are those that repeat a run or are of an earlier one, and it
// fails where the latest run is not clear.
bool load_files(const struct file_list *files, const struct read_options *options,
                struct trace *trace, struct error *error);

// What a caller needs to choose among files that it reads one by one.
struct file_account {
    identity_array identities; // for runs_choose
    enum issue failure;        // how the file counts if it gave nothing
};

// Reads one of several files. The account must be zeroed, or NULL if it is not wanted.
bool load_alone(struct file_entry file, const struct read_options *options, struct trace *trace,
                struct file_account *account, struct error *error);

// Reads all that one stream holds. The stream is taken over.
bool load_stream(struct stream *stream, const char *name, const struct read_options *options,
                 struct trace *trace, struct error *error);

// Works on the file with that index in the list, and may use `jobs` threads for it.
typedef void file_task(void *context, size_t file, unsigned jobs);

// Calls the task once for each file, with at most `jobs` threads at work in all. Small files get a
// thread each, and a file that is a large share of the bytes gets that share of the threads.
void load_each(const struct file_list *files, unsigned jobs, file_task *task, void *context);
