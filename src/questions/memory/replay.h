// Logical memory: what allocators handed out, block by block. It is replayed from the trace's
// allocations, and no shape or physical sample enters it.
#pragma once

#include "questions/common/selection.h"

// One allocation, up to its free. Events are indices into the trace's allocations.
struct allocated_block {
    uint32_t first_event, last_event; // the last is NO_INDEX if it was never freed
    uint32_t device;
    uint32_t span; // that allocated it, or NO_INDEX
};

struct peak {
    int64_t bytes, at_ns;
    int64_t unitemised_bytes; // of those, what no block accounts for; or UNKNOWN
    uint32_t event_count;     // that had happened by then
};

// One device as one process sees it.
struct memory_device {
    struct text device;
    struct peak peak;
    int64_t before_bytes; // allocated before the recording began, or UNKNOWN
    int64_t end_bytes, peak_reserved_bytes;
    int64_t allocation_count, free_count, allocated_bytes;
    int64_t never_freed_count, never_freed_bytes;
    int64_t unmatched_free_count; // of blocks from before the recording
    uint32_t first_event;
    bool is_paired_by_size; // for want of addresses, so that lifetimes are guesses
};

// What one event did.
struct memory_step {
    int64_t live_bytes;     // on its device afterwards
    uint32_t device, block; // NO_INDEX if the device is not selected, or the block is unknown
    uint32_t next;          // event on its device, or NO_INDEX
    // Events at one time count as one, unless the allocator gave its own total with each.
    bool is_settled;
};

struct memory_replay {
    const struct trace *trace;
    const struct selection *selection;
    struct interval window;
    ARRAY(struct memory_device) devices;
    ARRAY(struct allocated_block) blocks; // in order of allocation
    struct memory_step *steps;            // by event
    struct peak peak;                     // the first maximum of the sum over the devices
};

// Takes the devices whose name contains `device`, which may be NULL. Peaks are those of the
// selected time.
struct memory_replay memory_replay_compute(const struct selection *selection, const char *device);

// What the device held once that many events had happened, as a peak would give it.
struct peak memory_moment(const struct memory_replay *memory, uint32_t device,
                          uint32_t event_count);

// Frees what is as large as the trace, so that it can be replayed for each of many runs.
void memory_replay_free(struct memory_replay *memory);

static inline const struct allocation *block_allocation(const struct memory_replay *memory,
                                                        const struct allocated_block *block) {
    return &memory->trace->allocations.items[block->first_event];
}

static inline bool block_is_live_at(const struct allocated_block *block, const struct peak *peak) {
    return block->first_event < peak->event_count && block->last_event >= peak->event_count;
}

// Whether the name contains the text, in either case. Any name contains NULL.
bool device_is_chosen(struct text name, const char *text);
