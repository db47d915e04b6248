#include "base/scope.h"

#include <locale.h>
#include <setjmp.h>
#include <stdlib.h>

#include "base/heap.h"
#include "base/memory.h"

// With more threads than this, some share a heap.
#define HEAP_COUNT 16

struct scope {
    struct budget *budget;
    struct heap heaps[HEAP_COUNT], handles;
    atomic_uint entry_count;
    locale_t locale; // "C", since the host's could put a comma in numbers that weft reads or writes
};

// A call of scope_run that has not returned yet.
struct scope_entry {
    struct scope *scope;
    struct heap *heap;
    jmp_buf way_out;
};

// It lets an allocation find its scope without every function passing that along. It is NULL
// whenever the thread is outside the library, so no state is left between calls.
static _Thread_local struct scope_entry *current_entry;

static void create_heap(struct heap *heap, struct budget *budget) {
    *heap = (struct heap){.lock = PTHREAD_MUTEX_INITIALIZER,
                          .ring = {.previous = &heap->ring, .next = &heap->ring},
                          .budget = budget};
}

struct scope *scope_create(struct budget *budget) {
    struct scope *scope = calloc(1, sizeof *scope);
    if (!scope || !(scope->locale = newlocale(LC_ALL_MASK, "C", NULL))) {
        free(scope);
        return NULL;
    }
    scope->budget = budget;
    create_heap(&scope->handles, budget);
    for (size_t index = 0; index < HEAP_COUNT; index++) {
        create_heap(&scope->heaps[index], budget);
    }
    return scope;
}

// NULL if the heap is empty.
static void *newest_block(struct heap *heap) {
    return heap->ring.next == &heap->ring ? NULL : heap->ring.next + 1;
}

void scope_destroy(struct scope *scope) {
    if (!scope) {
        return;
    }
    for (struct handle *handle; (handle = newest_block(&scope->handles));) {
        handle_close(handle);
    }
    for (size_t index = 0; index < HEAP_COUNT; index++) {
        for (void *block; (block = newest_block(&scope->heaps[index]));) {
            memory_free(block);
        }
    }
    freelocale(scope->locale);
    free(scope);
}

static bool run_in_entry(struct scope_entry *entry, scope_task *task, void *context) {
    if (setjmp(entry->way_out) != 0) {
        return false;
    }
    task(context);
    return true;
}

bool scope_run(struct scope *scope, scope_task *task, void *context) {
    struct scope_entry *outer = current_entry;
    if (!scope) {
        task(context);
        return true;
    }
    struct scope_entry entry; // not zeroed, since callbacks come here for every row
    entry.scope = scope;
    entry.heap = outer && outer->scope == scope
                     ? outer->heap
                     : &scope->heaps[atomic_fetch_add(&scope->entry_count, 1) % HEAP_COUNT];
    locale_t host_locale = outer ? NULL : uselocale(scope->locale);
    current_entry = &entry;
    bool has_finished = run_in_entry(&entry, task, context);
    current_entry = outer;
    if (host_locale) {
        uselocale(host_locale);
    }
    return has_finished;
}

struct scope *scope_current(void) {
    return current_entry ? current_entry->scope : NULL;
}

bool scope_try(scope_task *task, void *context) {
    return scope_run(scope_current(), task, context);
}

void scope_mark_stopped(enum stop_cause cause) {
    if (!current_entry) {
        abort();
    }
    budget_stop(current_entry->scope->budget, cause);
}

void scope_stop(enum stop_cause cause) {
    scope_mark_stopped(cause);
    longjmp(current_entry->way_out, 1);
}

bool scope_is_stopped(void) {
    return current_entry && current_entry->scope->budget->stop != STOP_NONE;
}

void scope_check(void) {
    if (scope_is_stopped()) {
        longjmp(current_entry->way_out, 1);
    }
}

void scope_expect_input(int64_t total_bytes) {
    if (current_entry) {
        current_entry->scope->budget->read_bytes = 0;
        current_entry->scope->budget->total_bytes = total_bytes;
    }
}

void scope_count_input(size_t bytes) {
    if (!current_entry || bytes == 0) {
        return;
    }
    struct budget *budget = current_entry->scope->budget;
    int64_t read_bytes = atomic_fetch_add(&budget->read_bytes, (int64_t)bytes) + (int64_t)bytes;
    if (budget->report_progress) {
        budget->report_progress(budget->progress_context, read_bytes, budget->total_bytes);
    }
    scope_check();
}

struct heap *scope_heap_for_blocks(void) {
    return current_entry ? current_entry->heap : NULL;
}

struct handle *handle_create(void (*close)(void *object)) {
    struct handle *handle =
        heap_allocate(current_entry ? &current_entry->scope->handles : NULL, sizeof *handle);
    handle->close = close;
    return handle;
}

void *handle_hold(struct handle *handle, void *object) {
    if (!object) {
        memory_exhausted();
    }
    return handle->object = object;
}

void handle_close(struct handle *handle) {
    if (handle && handle->object) {
        handle->close(handle->object);
    }
    memory_free(handle);
}

static void destroy_scope(void *scope) {
    scope_destroy(scope);
}

struct handle *scope_create_inner(void) {
    struct handle *handle = handle_create(destroy_scope);
    if (current_entry && !(handle->object = scope_create(current_entry->scope->budget))) {
        scope_stop(STOP_OUT_OF_MEMORY);
    }
    return handle;
}

struct handle *scope_run_inner(scope_task *task, void *context) {
    struct handle *handle = scope_create_inner();
    if (!scope_run(handle->object, task, context)) {
        longjmp(current_entry->way_out, 1);
    }
    return handle;
}
