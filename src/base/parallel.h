// Worker threads. Callers must make results independent of which worker ran what.
#pragma once

#include <stddef.h>

#define PARALLEL_MAX_JOBS 256

// Calls `task` once for each index below `count`, on up to `jobs` threads including this one, and
// returns when all are done. Indices start in order. `worker` is below `jobs` and names the thread.
// Tasks run in the caller's scope. If one is stopped, the caller is too, once all threads have
// ended; so a task that another waits for must catch its stop with scope_try and release the other.
void parallel_for(unsigned jobs, size_t count,
                  void (*task)(void *context, size_t index, unsigned worker), void *context);
