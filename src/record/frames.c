// Frames, and the snapshots of those that run over their budget.
#include "record/frames.h"

#include "record/writer.h"

// The times are atomic, since any thread may end a frame. The count needs the lock.
static struct {
    int64_t budget_ns, number, start_ns;
    unsigned snapshots_left;
} frames = {.budget_ns = WEFT_UNKNOWN, .start_ns = WEFT_UNKNOWN};

void weft_frames_reset(void) {
    __atomic_store_n(&frames.start_ns, WEFT_UNKNOWN, __ATOMIC_RELAXED);
}

void weft_set_frame_budget(int64_t budget_ns) {
    __atomic_store_n(&frames.budget_ns, budget_ns > 0 ? budget_ns : WEFT_UNKNOWN, __ATOMIC_RELAXED);
}

void weft_snapshot_slow_frames(unsigned count) {
    if (weft_enter()) {
        frames.snapshots_left = count;
        weft_leave();
    }
}

// The ring is copied here, before it moves on. The packer does the writing.
static void snapshot_frame(int64_t number) {
    if (!weft_enter()) {
        return;
    }
    struct session *session = weft_open_session();
    bool is_wanted = session && session->mode != MODE_STREAM && frames.snapshots_left > 0;
    struct snapshot *snapshot = is_wanted ? weft_pages_take(sizeof *snapshot) : NULL;
    if (snapshot) {
        frames.snapshots_left--;
        *snapshot = (struct snapshot){session->snapshots, .frame = number};
        weft_recording_copy(session, &snapshot->bytes);
        session->snapshots = snapshot;
        pthread_cond_signal(&session->packer_needed);
    }
    weft_leave();
}

void weft_frame_end(void) {
    int64_t start_ns = __atomic_exchange_n(&frames.start_ns, WEFT_UNKNOWN, __ATOMIC_RELAXED);
    if (start_ns == WEFT_UNKNOWN) {
        return;
    }
    int64_t number = __atomic_load_n(&frames.number, __ATOMIC_RELAXED);
    int64_t budget_ns = __atomic_load_n(&frames.budget_ns, __ATOMIC_RELAXED);
    EMIT(RECORD_FRAME_END, SIGNED_FIELD(number));
    if (budget_ns != WEFT_UNKNOWN && weft_now() - start_ns > budget_ns) {
        snapshot_frame(number);
    }
}

void weft_frame_begin(int64_t number) {
    weft_frame_end();
    int64_t budget_ns = __atomic_load_n(&frames.budget_ns, __ATOMIC_RELAXED);
    EMIT(RECORD_FRAME_BEGIN, SIGNED_FIELD(number), SIGNED_FIELD(budget_ns));
    __atomic_store_n(&frames.number, number, __ATOMIC_RELAXED);
    __atomic_store_n(&frames.start_ns, weft_now(), __ATOMIC_RELAXED);
}

void weft_frame_cause(const char *cause) {
    EMIT(RECORD_FRAME_CAUSE, TEXT_FIELD(cause));
}

void weft_frame_changed(bool has_changed) {
    EMIT(RECORD_FRAME_CHANGE, UNSIGNED_FIELD(has_changed));
}

void weft_present(int64_t number, int64_t render_ns, int64_t wait_ns) {
    EMIT(RECORD_PRESENT, SIGNED_FIELD(number), SIGNED_FIELD(render_ns), SIGNED_FIELD(wait_ns));
}

void weft_loop(enum weft_loop_event event, const char *name) {
    EMIT(RECORD_LOOP, UNSIGNED_FIELD(event), TEXT_FIELD(name));
}
