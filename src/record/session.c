// Opens and finishes a recording's file.
#include "record/session.h"

#include <errno.h>
#include <unistd.h>

#include "record/catalog.h"
#include "record/chunks.h"
#include "record/clock.h"
#include "record/family.h"
#include "record/platform.h"

enum {
    // A finished file is written again without its slots, unless the rest is this much larger.
    SIZE_PER_SLOT_WORTH_KEEPING = 8 * SLOT_SIZE,
    FINAL_WRITE_SIZE = 1 << 20,
};

static void append_moment(struct session *session) {
    struct moment now = weft_clock_moment(session->has_counter);
    weft_record_append(RECORD(RECORD_MOMENT, UNSIGNED_FIELD(now.ticks), SIGNED_FIELD(now.time_ns)),
                       &session->identity);
}

static void append_all_definitions(const struct session *session, struct bytes *bytes) {
    const struct bytes *records = weft_catalog();
    bytes->has_failed |= session->identity.has_failed;
    weft_append_chunk(bytes, CHUNK_DEFINITIONS, session->identity.start, session->identity.size);
    if (records->size > 0) {
        weft_append_chunk(bytes, CHUNK_DEFINITIONS, records->start, records->size);
    }
}

// Two moments are taken as far apart as the start allows, since a crash may leave no others.
static int write_beginning(struct session *session, const char *path, size_t slot_count) {
    append_moment(session);
    size_t ring_bytes = session->mode == MODE_STREAM ? 0 : slot_count * SLOT_SIZE;
    weft_record_append(RECORD(RECORD_PROCESS, UNSIGNED_FIELD((uint64_t)getpid()),
                              TEXT_FIELD(weft_platform_program_name()),
                              SIGNED_FIELD(weft_clock_epoch_ns()),
                              UNSIGNED_FIELD(session->has_counter), UNSIGNED_FIELD(session->mode),
                              UNSIGNED_FIELD(ring_bytes), SIGNED_FIELD(session->run),
                              UNSIGNED_FIELD(weft_platform_process_birth())),
                       &session->identity);
    int error = weft_file_create(&session->file, path, 0666);
    append_moment(session);
    struct bytes beginning = {0};
    weft_append_opening(&beginning, (struct status){0});
    append_all_definitions(session, &beginning);
    session->written_definitions = weft_catalog()->size;
    error = error ? error : weft_file_append(&session->file, &beginning);
    weft_bytes_free(&beginning);
    return error;
}

static int create_file(struct session *session, const char *path, struct session_options options) {
    int folder = weft_family_lock(path);
    session->run = options.run ? options.run : weft_family_find_run(path);
    session->run = session->run ? session->run : weft_clock_ns(CLOCK_REALTIME);
    int error = write_beginning(session, path, options.slot_count);
    error = error ? error : weft_slots_add(session, options.slot_count);
    if (!error) {
        session->opening = weft_file_map(&session->file, 0, sizeof *session->opening);
        error = session->opening ? 0 : errno;
    }
    error = error ? error : weft_family_join(&session->file, session->run);
    session->file.is_waiting &= !options.is_latecomer;
    weft_family_unlock(folder);
    return error;
}

int weft_recording_open(const char *path, struct session_options options, struct session **result) {
    char resolved[PATH_MAX];
    int error = weft_path_resolve(resolved, path);
    struct session *session = error ? NULL : weft_pages_take(sizeof *session);
    if (!session) {
        return error ? error : ENOMEM;
    }
    session->mode = options.mode;
    session->has_counter = weft_clock_has_counter();
    session->users = 1;
    weft_platform_condition_create(&session->slot_freed);
    weft_platform_condition_create(&session->packer_needed);
    error = create_file(session, resolved, options);
    error = error ? error : weft_packer_start(session);
    if (error) {
        weft_file_close(&session->file);
        weft_recording_release(session);
    }
    *result = error ? NULL : session;
    return error;
}

static void stop_waiting(struct session *session, bool has_events) {
    if (!session->file.is_waiting) {
        return;
    }
    int folder = weft_family_lock(session->file.wanted_path);
    if (has_events) {
        weft_family_succeed(&session->file, session->run);
    } else {
        weft_family_withdraw(&session->file);
    }
    weft_family_unlock(folder);
}

void weft_recording_note_event(struct session *session) {
    session->opening->status.kept = 1;
    stop_waiting(session, true);
}

void weft_recording_write_definitions(struct session *session) {
    const struct bytes *records = weft_catalog();
    size_t written = session->written_definitions;
    if (written == records->size) {
        return;
    }
    struct bytes chunk = {0};
    weft_append_chunk(&chunk, CHUNK_DEFINITIONS, records->start + written, records->size - written);
    if (weft_file_append(&session->file, &chunk) == 0) {
        session->written_definitions = records->size;
    }
    weft_bytes_free(&chunk);
}

static struct status final_status(const struct session *session, uint64_t kept) {
    const struct status *live = &session->opening->status;
    struct moment now = weft_clock_moment(session->has_counter);
    return (struct status){true,
                           kept,
                           __atomic_load_n(&live->overwritten, __ATOMIC_RELAXED),
                           __atomic_load_n(&live->dropped, __ATOMIC_RELAXED),
                           __atomic_load_n(&live->shortened_texts, __ATOMIC_RELAXED),
                           now,
                           moment_check(now)};
}

// The definitions come a second time, so that no one damaged chunk costs the events their names.
static void append_ending(const struct session *session, uint64_t kept, struct bytes *bytes) {
    struct status status = final_status(session, kept);
    append_all_definitions(session, bytes);
    weft_append_chunk(bytes, CHUNK_END, &status, sizeof status);
}

void weft_recording_copy(struct session *session, struct bytes *image) {
    weft_append_opening(image, final_status(session, 1));
    append_all_definitions(session, image);
    uint64_t kept = 0;
    for (const struct area *area = session->areas; area; area = area->next) {
        for (size_t index = 0; index < area->count; index++) {
            kept += weft_append_events(image, area->slots[index].header);
        }
    }
    append_ending(session, kept, image);
}

static int write_ending(struct session *session) {
    struct bytes bytes = {0};
    uint64_t kept = session->packed_events;
    int error = 0;
    for (const struct area *area = session->areas; area; area = area->next) {
        for (size_t index = 0; index < area->count && !error; index++) {
            kept += weft_append_events(&bytes, area->slots[index].header);
            if (bytes.size >= FINAL_WRITE_SIZE) {
                error = weft_file_append(&session->file, &bytes);
                bytes.size = 0;
            }
        }
    }
    append_ending(session, kept, &bytes);
    error = error ? error : weft_file_append(&session->file, &bytes);
    weft_bytes_free(&bytes);
    return error;
}

// If this fails, the file with its slots is just as good.
static void rewrite_without_slots(const struct session *session) {
    struct file compact;
    int error = weft_file_create(&compact, session->file.path, 0600);
    off_t start = 0;
    for (const struct area *area = session->areas; area && !error; area = area->next) {
        error = weft_file_append_from(&compact, &session->file, start, area->extent.padding);
        start = area->extent.end;
    }
    if (!error && weft_file_append_from(&compact, &session->file, start, session->file.size) == 0) {
        weft_file_supersede(&compact, &session->file);
    }
    weft_file_close(&compact);
}

int weft_recording_close(struct session *session) {
    weft_packer_stop(session);
    stop_waiting(session, __atomic_load_n(&session->opening->status.dropped, __ATOMIC_RELAXED) > 0);
    int error = write_ending(session);
    session->opening->status.is_finished = true;
    if (!error && (size_t)session->file.size < session->slot_count * SIZE_PER_SLOT_WORTH_KEEPING) {
        rewrite_without_slots(session);
    }
    error = session->error ? session->error : error;
    weft_file_close(&session->file);
    weft_recording_release(session);
    return error;
}

static void free_session(struct session *session) {
    weft_slots_unmap(session);
    weft_pages_give_back(session->opening, sizeof *session->opening);
    weft_bytes_free(&session->identity);
    weft_pages_give_back(session, sizeof *session);
}

void weft_recording_release(struct session *session) {
    if (--session->users == 0) {
        pthread_cond_destroy(&session->slot_freed);
        pthread_cond_destroy(&session->packer_needed);
        free_session(session);
    }
}

void weft_recording_disown(struct session *session) {
    weft_file_disown(&session->file);
    free_session(session);
}
