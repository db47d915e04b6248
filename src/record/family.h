// The recordings that share a path: run.weft, each further process's run.PID.weft, and the run
// before them, whose names end in .old.
//
// A run that finds an earlier one at its path waits beside it, as run.PID.weft, and takes its place
// only at the first event. So a run that records nothing, however it ends, displaces nothing.
//
// Nothing here allocates, since the first event may come from inside malloc. A recording's file
// is named and moved under the folder's lock.
#pragma once

#include "record/file.h"
#include "record/origin.h"

// Keeps the recorders of other processes out of the path's folder, as far as the system allows.
int weft_family_lock(const char *path);
void weft_family_unlock(int folder);

// The run that a process belongs to although nobody told it: one that is recording to the path now,
// or its own before an exec. Otherwise 0.
int64_t weft_family_find_run(const char *path);

// Gives the file its name. If that is taken, run.weft becomes run.PID.weft, then run.PID.2.weft.
// Returns 0 or an errno value.
int weft_family_join(struct file *file, int64_t run);

// For a file that is waiting: moves the earlier run aside, if no other process has yet.
void weft_family_succeed(struct file *file, int64_t run);

// For a file that is waiting and will have no event: removes it, unless it now heads its run.
void weft_family_withdraw(struct file *file);

// Names a snapshot. It takes the place of a file that nobody is recording to, and if `is_named` by
// the program is false, only of a recording.
int weft_family_add_snapshot(struct file *file, bool is_named);
