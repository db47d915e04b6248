// A scope owns every block and handle that is made while work runs in it, on any thread. When
// memory runs out or the user cancels, that work is left at once, and destroying the scope releases
// all that it held. So no caller checks an allocation, and nothing leaks.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum stop_cause {
    STOP_NONE,
    STOP_OUT_OF_MEMORY,
    STOP_MEMORY_LIMIT,
    STOP_ROW_LIMIT, // a table has outgrown its 32-bit indices
    STOP_TRACK_LIMIT,
    STOP_CANCELLED,
};

// What the scopes of one session share. A zeroed one has no limit.
struct budget {
    int64_t limit_bytes;
    _Atomic int64_t held_bytes; // counted only under a limit
    // Any thread may set it. All work then stops, until the session clears it.
    _Atomic enum stop_cause stop;
    _Atomic int64_t read_bytes, total_bytes; // of the files that are being read
    // Called from the thread that has just read. May be NULL.
    void (*report_progress)(void *context, int64_t read_bytes, int64_t total_bytes);
    void *progress_context;
};

// Stops the work, unless it is stopped already: the first cause is the one to report.
static inline void budget_stop(struct budget *budget, enum stop_cause cause) {
    enum stop_cause none = STOP_NONE;
    atomic_compare_exchange_strong(&budget->stop, &none, cause);
}

typedef void scope_task(void *context);

// Returns NULL if there is no memory.
struct scope *scope_create(struct budget *budget);

// Closes the handles that are still open, newest first, and frees the blocks. NULL is ignored.
void scope_destroy(struct scope *scope);

// Runs the task on this thread, and returns false if it was stopped. The budget then says why.
// Meanwhile the thread has the C locale. With a NULL scope, the task is simply called.
bool scope_run(struct scope *scope, scope_task *task, void *context);

// The same in the current scope. Use it where a stop must not pass through: in a callback from a
// library, or while a lock is held. The stop stays in force, so scope_check continues it later.
bool scope_try(scope_task *task, void *context);

// Stops the current scope's work on all its threads. Outside any scope, it aborts the process.
_Noreturn void scope_stop(enum stop_cause cause);

// The same without leaving the task, for a callback that must return to its library.
void scope_mark_stopped(enum stop_cause cause);

// Leaves the task if its work was stopped. Every allocation and every read does this.
void scope_check(void);

// Whether scope_check would leave the task.
bool scope_is_stopped(void);

// These two count the bytes of input, for progress. The first starts the count afresh.
void scope_expect_input(int64_t total_bytes);
void scope_count_input(size_t bytes);

// NULL outside any scope.
struct scope *scope_current(void);

// Something other than memory that must be released, such as a library's context. Create the handle
// first and then set its object, so that a stop between the two loses nothing.
struct handle {
    void *object; // may be NULL; never on a stack, since it may outlive its function
    // It must not allocate. The blocks of the scope are still there when it runs.
    void (*close)(void *object);
};

struct handle *handle_create(void (*close)(void *object));

// Sets the object that a library has just made, and returns it. NULL means that memory ran out.
void *handle_hold(struct handle *handle, void *object);

// Closes the object and frees the handle. NULL is ignored.
void handle_close(struct handle *handle);

// The object is a new scope with the current one's budget, or NULL outside any scope.
struct handle *scope_create_inner(void);

// Runs the task in a new scope with the current one's budget, and continues any stop. What the task
// made lasts until the returned handle is closed.
struct handle *scope_run_inner(scope_task *task, void *context);
