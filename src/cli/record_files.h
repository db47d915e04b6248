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

// Those of this run. It removes what a process that died before any event left beside an earlier
// run.
struct file_list record_files_find_new(const struct record_files *files);

// If the path is a recording whose process went on after an exec, adds the later parts beside it
// that the list lacks.
void record_files_add_sequels(struct file_list *list, const char *path);

void record_files_free(struct record_files *files);
