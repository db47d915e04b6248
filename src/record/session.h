// One recording, from its start to its stop.
//
// Each thread writes events into a slot: a part of the file that is mapped into memory, so that the
// kernel has them even if the process is killed. A full slot is sealed. The packer, a thread of the
// recorder's own, then appends a checksummed copy to the file and frees the slot. A flight recorder
// packs nothing until it stops, and its slots are the ring.
//
// Everything here needs the lock of guard.h, unless it says otherwise.
#pragma once

#include "record/file.h"
#include "record/format.h"
#include "record/guard.h"

enum {
    SLOT_SIZE = 32 << 10, // with its headers
    SLOTS_PER_AREA = 64,
    LEAST_RING_SLOTS = 8,
};

struct slot {
    struct events_header *header; // in the mapping; the events follow it
    struct slot *next;            // among the free or the sealed
};

// Slots that lie together in the file.
struct area {
    struct area *next; // later in the file
    uint8_t *mapping;
    struct extent extent;
    size_t count;
    struct slot slots[];
};

// A snapshot that waits to be written.
struct snapshot {
    struct snapshot *next;
    struct bytes bytes;
    int64_t frame;
};

struct session {
    uint32_t id;
    int64_t run; // as in struct origin
    enum recording_mode mode;
    bool has_counter;
    size_t users; // the recorder until it stops, and each thread that has recorded
    uint32_t thread_count;
    struct file file;
    struct file_opening *opening; // mapped; its counts are atomic, and need no lock
    struct bytes identity;        // the records that describe the process and its clock
    size_t written_definitions;   // how many bytes of the catalog the file has
    int error;                    // the first that lost something

    struct area *areas;
    struct slot *free_slots, *oldest_sealed, *newest_sealed;
    size_t slot_count, held_count, sealed_count;
    uint64_t packed_events;
    bool is_refusing; // atomic: no slot is to be had, so threads count their events and go on
    pthread_cond_t slot_freed;

    pthread_t packer;
    pthread_cond_t packer_needed;
    bool is_stopping, is_disk_failing;
    struct snapshot *snapshots;
};

struct session_options {
    enum recording_mode mode;
    size_t slot_count;
    int64_t run;       // the one to join, or 0
    bool is_latecomer; // its run has had the path already, so what is there now is no earlier
};

// session.c

int weft_recording_open(const char *path, struct session_options options, struct session **result);

// Says that the recording has an event, and so is worth the place of an earlier one.
void weft_recording_note_event(struct session *session);

// Finishes the file. Gives up the lock for a while, and releases the session.
int weft_recording_close(struct session *session);

// A thread may still be writing to its slot after the stop, so the last user unmaps the file.
void weft_recording_release(struct session *session);

// In a forked child: forgets the session, and leaves its file alone.
void weft_recording_disown(struct session *session);

// Brings the file up to date with the catalog.
void weft_recording_write_definitions(struct session *session);

// Appends a finished file with all that the slots hold.
void weft_recording_copy(struct session *session, struct bytes *image);

// slots.c

int weft_slots_add(struct session *session, size_t count);
void weft_slots_unmap(struct session *session);

// An empty slot, or NULL. May give up the lock while it waits for the packer.
struct slot *weft_slots_take(struct session *session);

void weft_slots_seal(struct session *session, struct slot *slot);

// Empties the slot that was sealed first, once its events are safe or counted.
void weft_slots_free_oldest(struct session *session);

// packer.c

int weft_packer_start(struct session *session);

// Gives up the lock until the packer has ended.
void weft_packer_stop(struct session *session);

// Writes a whole file, to a path that the program named or that weft chose. A new file is
// no more public than the ring. Needs no lock.
int weft_write_image(const struct bytes *image, const char *path, const struct stat *ring,
                     bool is_named);

// control.c

// NULL if nothing is being recorded. In a forked child, this starts the child's own recording.
struct session *weft_current_session(void);

// The same, but starts nothing.
struct session *weft_open_session(void);
