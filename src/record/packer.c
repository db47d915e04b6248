// The recorder's own thread: it packs sealed slots, writes snapshots, and keeps the clocks paired.
#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "record/chunks.h"
#include "record/clock.h"
#include "record/family.h"
#include "record/platform.h"
#include "record/session.h"

enum {
    PULSE_NS = 100000000,
    MOST_PACKED_AT_ONCE = 16,
};

int weft_write_image(const struct bytes *image, const char *path, const struct stat *ring,
                     bool is_named) {
    char resolved[PATH_MAX];
    int error = weft_path_resolve(resolved, path);
    if (error) {
        return error;
    }
    struct file file;
    error = weft_file_create(&file, resolved, ring->st_mode & 0666);
    error = error ? error : weft_file_append(&file, image);
    error = error ? error : weft_family_add_snapshot(&file, is_named);
    weft_file_close(&file);
    return error;
}

static void write_snapshot(struct session *session) {
    struct snapshot *snapshot = session->snapshots;
    session->snapshots = snapshot->next;
    weft_unlock();
    char infix[32];
    char path[PATH_MAX];
    snprintf(infix, sizeof infix, "frame-%" PRId64, snapshot->frame);
    int error = weft_path_insert(path, session->file.path, infix);
    error =
        error ? error : weft_write_image(&snapshot->bytes, path, &session->file.identity, false);
    weft_bytes_free(&snapshot->bytes);
    weft_pages_give_back(snapshot, sizeof *snapshot);
    weft_lock();
    session->error = session->error ? session->error : error;
}

// A slot is freed only once its copy is in the file. If the disk is full it stays as it is, and so
// is still part of the recording.
static void pack_sealed(struct session *session, struct bytes *packed) {
    const struct events_header *headers[MOST_PACKED_AT_ONCE];
    size_t count = 0;
    for (const struct slot *slot = session->oldest_sealed; slot && count < MOST_PACKED_AT_ONCE;
         slot = slot->next) {
        headers[count++] = slot->header;
    }
    weft_unlock();
    uint64_t events = 0;
    packed->size = 0;
    packed->has_failed = false;
    for (size_t index = 0; index < count; index++) {
        events += weft_append_events(packed, headers[index]);
    }
    int error = weft_file_append(&session->file, packed);
    weft_lock();
    session->is_disk_failing = error != 0;
    session->error = session->error ? session->error : error;
    session->packed_events += error ? 0 : events;
    for (size_t index = 0; index < count && !error; index++) {
        weft_slots_free_oldest(session);
    }
    pthread_cond_broadcast(&session->slot_freed);
}

// After a crash this tells how long the open zones had run, and how fast the counter ticked.
static int64_t renew_latest_moment(struct session *session) {
    struct status *status = &session->opening->status;
    status->latest = weft_clock_moment(session->has_counter);
    status->latest_check = moment_check(status->latest);
    return status->latest.time_ns;
}

static void *run_packer(void *context) {
    struct session *session = context;
    struct bytes packed = {0};
    bool is_alone = false;
    weft_stay_inside(true);
    weft_platform_name_thread("weft packer");
    weft_lock();
    while (!(session->is_stopping || is_alone) || session->snapshots) {
        int64_t now_ns = renew_latest_moment(session);
        weft_recording_write_definitions(session);
        if (session->snapshots) {
            write_snapshot(session);
            continue;
        }
        bool packs = session->mode == MODE_STREAM;
        if (packs && session->oldest_sealed) {
            pack_sealed(session, &packed);
        }
        bool is_behind = packs && session->oldest_sealed && !session->is_disk_failing;
        if (!is_behind && !session->is_stopping && !session->snapshots) {
            // A process whose main thread called pthread_exit ends with its last thread, which
            // must not be kept waiting by this one.
            is_alone = !weft_wait(&session->packer_needed, now_ns + PULSE_NS) &&
                       weft_platform_is_last_thread();
        }
    }
    weft_unlock();
    weft_bytes_free(&packed);
    weft_stay_inside(!is_alone); // alone, it goes on to the exit, and there stops the recording
    return NULL;
}

// The host's signals are meant for its own threads.
int weft_packer_start(struct session *session) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int error = pthread_create(&session->packer, NULL, run_packer, session);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error;
}

void weft_packer_stop(struct session *session) {
    session->is_stopping = true;
    pthread_cond_signal(&session->packer_needed);
    pthread_cond_broadcast(&session->slot_freed);
    weft_unlock();
    if (!pthread_equal(session->packer, pthread_self())) {
        pthread_join(session->packer, NULL);
    }
    weft_lock();
}
