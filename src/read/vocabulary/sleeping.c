// The calls in which a thread only sleeps, joins or waits for another.
#include "read/texts.h"
#include "read/vocabulary/vocabulary.h"

// As Nsight Systems, Tokio, Bazel and the like name a span after the call.
static bool is_sleeping_call(struct text name) {
    return EQUALS_ANY(name, "poll", "ppoll", "select", "pselect", "epoll_wait", "epoll_pwait",
                      "futex", "sem_wait", "sem_timedwait", "sem_clockwait", "pthread_cond_wait",
                      "pthread_cond_timedwait", "pthread_cond_clockwait", "pthread_join",
                      "nanosleep", "clock_nanosleep", "usleep", "sleep", "Sleep", "pause",
                      "sigwait", "sigtimedwait", "waitpid", "wait4", "accept", "accept4", "park",
                      "idle", "Idle", "WaitForSingleObject", "WaitForMultipleObjects",
                      "Acquire semaphore", "Parallel Evaluator evaluation");
}

// A frame that was entered before the recording began has no frame for the call inside it.
static bool is_sleeping_frame(struct text name) {
    text_take(&name, "$");
    struct text function = after_last(name, ' ');
    return (STARTS_WITH_ANY(name, "threading.py", "queue.py", "selectors.py", "subprocess.py",
                            "multiprocessing/", "concurrent/futures/") &&
            EQUALS_ANY(function, "wait", "_wait", "join", "_wait_for_tstate_lock", "get", "select",
                       "poll", "_poll", "_recv", "_worker", "_try_wait", "acquire")) ||
           STARTS_WITH_ANY(name, "<built-in function sleep>", "<built-in function select>",
                           "<built-in function waitpid>", "<built-in method acquire of _thread.",
                           "<built-in method join of _thread.", "<built-in method poll of select.",
                           "<built-in method get of _queue.", "time sleep", "_thread acquire");
}

bool vocabulary_sleeps(struct text name, enum span_kind kind) {
    return (kind == SPAN_PLAIN || kind == SPAN_RUNTIME_CALL) &&
           (is_sleeping_call(name) || is_sleeping_frame(name));
}
