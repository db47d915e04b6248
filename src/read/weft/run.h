// Which run a .weft recording belongs to.
#pragma once

#include "io/folder.h"
#include "record/origin.h"

// run.weft and its run.PID.weft are one run if their `run` is equal, and a larger `run` is a later
// one. Files that were recorded to different paths, as by ranks that each call weft_start, may be
// one job although their runs differ. The run before is kept as run.weft.old and run.PID.weft.old.
struct origin recording_origin(const char *path);

// If the path is a recording whose process went on after an exec, adds the later parts beside it
// that the list lacks.
void recording_add_sequels(struct file_list *list, const char *path);
