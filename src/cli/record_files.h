// The files of one `weft record`: run.weft, and a run.PID.weft for each further process.
#pragma once

#include "base/error.h"
#include "io/folder.h"

struct record_files {
    struct buffer path; // as it is shown
    int64_t run;
};

// Checks that the path can be recorded to, and sets the environment that says so to libweft.
bool record_files_prepare(struct record_files *files, const char *path, struct error *error);

// Lists the files that this run wrote. If the run did not write the path itself, it removes the
// empty files of processes that died before their first event.
struct file_list record_files_find_new(const struct record_files *files);
