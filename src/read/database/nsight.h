// What `nsys export --type sqlite` writes. Tables exist only when they have rows, and their columns
// change from release to release.
#pragma once

#include "read/database/tables.h"

bool nsight_recognises(struct database *database);
void nsight_read(struct tables *tables);

// The rest is shared by the reader's own files.

// A thread, found from an id that packs its machine, process and own number.
struct nsight_thread {
    int64_t global_id;
    uint32_t process, track;
};

struct nsight {
    struct tables *tables;
    struct gpu_feed *feed;
    struct map threads; // by global id, the index in `thread_list`
    ARRAY(struct nsight_thread) thread_list;
    struct map devices;  // by pid and CUDA's number in that process, the machine's number
    struct map contexts; // by global pid and context, CUDA's number for the device of its work
};

static inline int64_t nsight_pid(int64_t global_id) {
    return global_id == UNKNOWN ? UNKNOWN : global_id >> 24 & 0xFFFFFF;
}

static inline uint32_t nsight_machine(struct nsight *reader, int64_t global_id) {
    return global_id == UNKNOWN ? 0
                                : gpu_machine(reader->feed, (int64_t)((uint64_t)global_id >> 48));
}

// A process's global id is that of its thread 0.
struct nsight_thread nsight_thread(struct nsight *reader, int64_t global_id);

#define NSIGHT_RANGES "NVTX_EVENTS"
#define NSIGHT_SYNCS "CUPTI_ACTIVITY_KIND_SYNCHRONIZATION"
#define NSIGHT_EVENT_RECORDS "CUPTI_ACTIVITY_KIND_CUDA_EVENT"

bool nsight_is_table(const struct nsight *reader, const char *table, const char *plain_name);

void nsight_read_ranges(struct nsight *nsight, const char *table);

// These return false for a table that is not theirs.
bool nsight_read_host_table(struct nsight *nsight, const char *table);
bool nsight_read_device_table(struct nsight *nsight, const char *table);
