// Starts and stops recordings: on a call, from the environment, at a fork and at the exit.
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include <weft/weft.h>

#include "record/clock.h"
#include "record/frames.h"
#include "record/platform.h"
#include "record/session.h"
#include "record/writer.h"

enum {
    MOST_RING_SLOTS = 1 << 20,
};

uint32_t weft_session_;

static struct {
    struct session *session;
    uint32_t latest_id;
    unsigned copies; // of the library that are loaded
    bool is_from_environment;
    bool is_forking; // the thread that forks holds the lock
    // A child makes its file only at its first event, so one that goes on to exec leaves none.
    bool is_child_waiting;
    char path[PATH_MAX]; // these two are what a child starts with
    struct session_options options;
} recorder;

// Ids are never 0, nor that of a thread which has not recorded.
static void announce_next_id(void) {
    recorder.latest_id = recorder.latest_id % (NO_SESSION - 1) + 1;
    __atomic_store_n(&weft_session_, recorder.latest_id, __ATOMIC_RELAXED);
}

static void announce_stop(void) {
    recorder.session = NULL;
    recorder.is_child_waiting = recorder.is_from_environment = false;
    __atomic_store_n(&weft_session_, 0, __ATOMIC_RELAXED);
}

struct session *weft_open_session(void) {
    return recorder.session;
}

struct session *weft_current_session(void) {
    if (recorder.is_child_waiting) {
        recorder.is_child_waiting = false;
        if (weft_recording_open(recorder.path, recorder.options, &recorder.session) == 0) {
            recorder.session->id = recorder.latest_id;
        } else {
            announce_stop();
        }
    }
    return recorder.session;
}

static int start(const char *path, struct session_options options) {
    if (!weft_enter()) {
        return EDEADLK;
    }
    int error = recorder.is_from_environment ? 0 : EALREADY;
    if (!recorder.session && !recorder.is_from_environment) {
        error = weft_recording_open(path ? path : "", options, &recorder.session);
    }
    if (!error && !recorder.is_from_environment) {
        weft_frames_reset();
        announce_next_id();
        recorder.session->id = recorder.latest_id;
        recorder.is_child_waiting = false;
        recorder.options = options;
        recorder.options.run = recorder.session->run;
        memcpy(recorder.path, recorder.session->file.wanted_path, sizeof recorder.path);
    }
    weft_leave();
    return error;
}

int weft_start(const char *path) {
    return start(path, (struct session_options){MODE_STREAM, SLOTS_PER_AREA});
}

int weft_start_flight(const char *path, size_t ring_bytes, enum weft_when_full when_full) {
    size_t slots = ring_bytes / SLOT_SIZE;
    if (slots > MOST_RING_SLOTS) {
        return EFBIG;
    }
    return start(path,
                 (struct session_options){when_full == WEFT_STOP_WHEN_FULL ? MODE_STOP_WHEN_FULL
                                                                           : MODE_OVERWRITE_OLDEST,
                                          slots > LEAST_RING_SLOTS ? slots : LEAST_RING_SLOTS});
}

int weft_stop(void) {
    if (!weft_enter()) {
        return EDEADLK;
    }
    struct session *session = recorder.session;
    announce_stop();
    int error = session ? weft_recording_close(session) : 0;
    weft_writer_detach();
    weft_leave();
    return error;
}

int weft_snapshot(const char *path) {
    if (!weft_enter()) {
        return EDEADLK;
    }
    struct session *session = weft_current_session();
    int error = ENOTSUP;
    if (session && session->mode != MODE_STREAM) {
        struct bytes image = {0};
        weft_recording_copy(session, &image);
        struct stat ring = session->file.identity;
        weft_unlock();
        error = weft_write_image(&image, path ? path : "", &ring, true);
        weft_bytes_free(&image);
        weft_lock();
    }
    weft_leave();
    return error;
}

int64_t weft_now(void) {
    return weft_clock_ns(CLOCK_MONOTONIC);
}

static void prepare_fork(void) {
    if (weft_enter()) {
        recorder.is_forking = true;
    }
}

static void resume_parent(void) {
    if (recorder.is_forking) {
        recorder.is_forking = false;
        weft_leave();
    }
}

static void resume_child(void) {
    if (!recorder.is_forking) {
        announce_stop(); // forked by a signal handler that interrupted the recorder
        return;
    }
    weft_writer_disown();
    weft_frames_reset();
    if (recorder.session) {
        recorder.options.is_latecomer = !recorder.session->file.is_waiting;
        weft_recording_disown(recorder.session);
        recorder.session = NULL;
        recorder.is_child_waiting = true;
        announce_next_id();
    }
    resume_parent();
}

// WEFT_RUN makes one run of a program and all that it starts, even one after another. Setting it is
// safe only while no other thread can be reading the environment.
static void start_from_environment(void) {
    const char *path = weft_platform_trusted_variable("WEFT_OUTPUT");
    const char *run = weft_platform_trusted_variable("WEFT_RUN");
    if (!path || !path[0]) {
        return;
    }
    struct session_options options = {
        .mode = MODE_STREAM, .slot_count = SLOTS_PER_AREA, .run = run ? strtoll(run, NULL, 10) : 0};
    bool may_set_run = !options.run && weft_platform_is_only_thread();
    recorder.is_from_environment = start(path, options) == 0;
    if (recorder.is_from_environment && may_set_run) {
        char number[32];
        snprintf(number, sizeof number, "%" PRId64, recorder.options.run);
        setenv("WEFT_RUN", number, true);
    }
}

// A program and its libraries may each carry a copy of the recorder. The dynamic linker sends all
// calls to one of them, and these two must go there too.
WEFT_API_ void weft_load_(void);
WEFT_API_ void weft_unload_(void);

void weft_load_(void) {
    int error_number = errno;
    if (recorder.copies++ == 0) {
        pthread_atfork(prepare_fork, resume_parent, resume_child);
        start_from_environment();
    }
    errno = error_number;
}

void weft_unload_(void) {
    if (--recorder.copies == 0) {
        weft_stop();
        weft_writer_unload();
    }
}

// The priority puts these outside the host's own constructors and destructors. The pointers keep
// the compiler from binding the calls to this copy.
__attribute__((constructor(101))) static void load_copy(void) {
    void (*volatile load)(void) = weft_load_;
    load();
}

__attribute__((destructor(101))) static void unload_copy(void) {
    void (*volatile unload)(void) = weft_unload_;
    unload();
}
