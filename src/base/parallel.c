#include "base/parallel.h"

#include <pthread.h>

#include "base/scope.h"

struct work {
    struct scope *scope;
    void (*task)(void *context, size_t index, unsigned worker);
    void *context;
    size_t count;
    atomic_size_t next_index;
    atomic_uint next_worker;
};

static void take_tasks(void *shared) {
    struct work *work = shared;
    unsigned worker = atomic_fetch_add(&work->next_worker, 1);
    for (size_t index; (index = atomic_fetch_add(&work->next_index, 1)) < work->count;) {
        work->task(work->context, index, worker);
        scope_check();
    }
}

static void *work_in_scope(void *shared) {
    scope_run(((struct work *)shared)->scope, take_tasks, shared);
    return NULL;
}

void parallel_for(unsigned jobs, size_t count,
                  void (*task)(void *context, size_t index, unsigned worker), void *context) {
    struct work work = {.scope = scope_current(), .task = task, .context = context, .count = count};
    pthread_t threads[PARALLEL_MAX_JOBS];
    unsigned started = 0;
    // A thread that the system refuses only leaves more for the others.
    while (started + 1 < jobs && started + 1 < count && started < PARALLEL_MAX_JOBS &&
           pthread_create(&threads[started], NULL, work_in_scope, &work) == 0) {
        started++;
    }
    work_in_scope(&work);
    while (started > 0) {
        pthread_join(threads[--started], NULL);
    }
    scope_check();
}
