// The rare turns in a thread's recording: its first event, a full slot, and its exit.
#include "record/writer.h"

#include "record/clock.h"
#include "record/platform.h"

// Nothing writes to these two, which all threads share.
static struct writer unborn = {NO_SESSION};
static struct writer departed = {NO_SESSION};

THREAD_LOCAL struct writer *weft_writer = &unborn;

static pthread_key_t exit_key;
static enum {
    KEY_ABSENT,
    KEY_CREATED,
    KEY_DELETED
} exit_key_state;

static struct writer *own_writer(void) {
    return weft_writer == &unborn || weft_writer == &departed ? NULL : weft_writer;
}

static void forget_slot(struct writer *writer) {
    writer->earlier_events += commit_events(writer->commit);
    writer->slot = NULL;
    writer->commit = writer->limit = 0;
}

static void seal_slot(struct writer *writer) {
    if (writer->slot) {
        weft_slots_seal(writer->session, writer->slot);
        forget_slot(writer);
    }
}

void weft_writer_disown(void) {
    struct writer *writer = own_writer();
    if (writer) {
        forget_slot(writer);
        writer->session = NULL;
        writer->session_id = NO_SESSION;
    }
}

// After the stop the file is not touched, since its owner may by now have truncated it.
void weft_writer_detach(void) {
    struct writer *writer = own_writer();
    if (writer && writer->session) {
        if (!writer->session->is_stopping) {
            seal_slot(writer);
        }
        weft_recording_release(writer->session);
        weft_writer_disown();
    }
}

// The host's own destructors may still record, so this asks to run once more, after them.
static void end_thread(void *value) {
    struct writer *writer = value;
    if (!writer->has_seen_exit) {
        writer->has_seen_exit = true;
        pthread_setspecific(exit_key, writer);
    } else if (weft_enter()) {
        weft_writer_detach();
        weft_writer = &departed;
        weft_pages_give_back(writer, sizeof *writer);
        weft_leave();
    }
}

void weft_writer_unload(void) {
    if (weft_enter()) {
        if (exit_key_state == KEY_CREATED) {
            pthread_key_delete(exit_key);
        }
        exit_key_state = KEY_DELETED;
        weft_leave();
    }
}

static struct writer *find_or_create_writer(void) {
    if (weft_writer == &unborn) {
        struct writer *writer = weft_pages_take(sizeof *writer);
        if (!writer) {
            return NULL;
        }
        if (exit_key_state == KEY_ABSENT && pthread_key_create(&exit_key, end_thread) == 0) {
            exit_key_state = KEY_CREATED;
        }
        if (exit_key_state == KEY_CREATED) {
            pthread_setspecific(exit_key, writer);
        }
        writer->session_id = NO_SESSION;
        weft_writer = writer;
    }
    return own_writer();
}

static void attach(struct writer *writer, struct session *session) {
    session->users++;
    weft_recording_note_event(session);
    writer->session = session;
    writer->session_id = session->id;
    writer->has_counter = session->has_counter;
    writer->thread = ++session->thread_count;
    writer->earlier_events = writer->depth = 0;
}

// Returns the size of the event that says who the thread is and where it stands.
static size_t restate_thread(const struct writer *writer, uint8_t *place) {
    char system_name[PLATFORM_THREAD_NAME_SIZE] = "";
    if (!writer->name[0]) {
        weft_platform_thread_name(system_name);
    }
    size_t restated = writer->depth < RESTATED_DEPTH ? writer->depth : RESTATED_DEPTH;
    struct field fields[4 + 2 * RESTATED_DEPTH];
    struct record record = {RECORD_THREAD, fields};
    fields[record.count++] = UNSIGNED_FIELD(weft_platform_thread_id());
    fields[record.count++] = TEXT_FIELD(writer->name[0] ? writer->name : system_name);
    fields[record.count++] = UNSIGNED_FIELD(writer->depth);
    fields[record.count++] = UNSIGNED_FIELD(restated);
    for (size_t index = 0; index < restated; index++) {
        fields[record.count++] = UNSIGNED_FIELD(site_number(writer->stack[index].site_code));
        fields[record.count++] =
            SIGNED_FIELD((int64_t)(writer->ticks - writer->stack[index].ticks));
    }
    size_t size = varint_put(place, 1);
    size += varint_put(place + size, 0);
    size_t record_size = weft_record_measure(&record);
    weft_record_encode(&record, place + size);
    return size + record_size;
}

// The slot counts as empty until its first commit, so a crash in the middle leaves no damage.
static void open_slot(struct writer *writer, struct slot *slot) {
    struct events_header *header = slot->header;
    header->thread = writer->thread;
    header->is_sealed = false;
    header->first_event = writer->earlier_events;
    header->start = weft_clock_moment(writer->has_counter);
    writer->slot = slot;
    writer->header = header;
    writer->ticks = header->start.ticks;
    writer->limit = SLOT_ROOM - EVENT_ROOM;
    writer->commit = restate_thread(writer, (uint8_t *)(header + 1));
    __atomic_store_n(&header->commit, writer->commit, __ATOMIC_RELEASE);
}

static void count_dropped(struct session *session, uint64_t events) {
    __atomic_fetch_add(&session->opening->status.dropped, events, __ATOMIC_RELAXED);
}

static void drop_event(struct writer *writer) {
    count_dropped(writer->session, 1);
    writer->earlier_events++;
}

static struct writer *prepare_with_lock(size_t record_size) {
    struct session *session = weft_current_session();
    struct writer *writer = session ? find_or_create_writer() : NULL;
    if (!writer) {
        weft_writer_detach();
        if (session) {
            count_dropped(session, 1);
        }
        return NULL;
    }
    if (writer->session != session) {
        weft_writer_detach();
        attach(writer, session);
    }
    if (!writer_has_room(writer, record_size)) {
        seal_slot(writer);
        struct slot *slot = weft_slots_take(session);
        if (slot) {
            open_slot(writer, slot);
        } else if (session->is_stopping) {
            weft_writer_detach();
            return NULL;
        } else {
            drop_event(writer);
        }
    }
    return writer;
}

struct writer *weft_writer_prepare(size_t record_size) {
    struct writer *writer = weft_writer;
    if (writer_is_current(writer) && !writer->slot &&
        __atomic_load_n(&writer->session->is_refusing, __ATOMIC_RELAXED)) {
        drop_event(writer);
        return writer;
    }
    if ((!WEFT_SESSION_() && !writer->session) || !weft_enter()) {
        return NULL;
    }
    writer = prepare_with_lock(record_size);
    weft_leave();
    return writer;
}

void weft_dropped(uint64_t events) {
    if (writer_is_current(weft_writer)) {
        count_dropped(weft_writer->session, events);
    } else if (WEFT_SESSION_() && weft_enter()) {
        struct session *session = weft_current_session();
        if (session) {
            count_dropped(session, events);
        }
        weft_leave();
    }
}

void weft_name_thread(const char *name) {
    if (!weft_enter()) {
        return;
    }
    struct writer *writer = find_or_create_writer();
    if (writer) {
        size_t length = weft_text_prefix(name, LONGEST_THREAD_NAME);
        memcpy(writer->name, name ? name : "", length);
        writer->name[length] = '\0';
    }
    weft_leave();
    if (writer && writer_is_current(writer)) {
        EMIT(RECORD_THREAD_NAME, TEXT_FIELD(writer->name));
    }
}
