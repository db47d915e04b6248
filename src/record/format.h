// The layout of a .weft file, shared by the recorder and its reader. docs/file-format.md describes
// it. Files outlive programs: a number here never changes its meaning, and fields are only added.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define FILE_MAGIC UINT64_C(0x0A0D544645579A89)   // 89 9A "WEFT" CR LF
#define CHUNK_MARKER UINT64_C(0x8FE3B1544657C7F9) // F9 C7 "WFT" B1 E3 8F, which no UTF-8 contains

enum {
    FORMAT_VERSION = 1,
};

struct file_header {
    uint64_t magic;
    uint32_t version;
    uint32_t checksum; // of the bytes above
};

enum chunk_kind {
    CHUNK_STATUS = 1,      // a struct status that changes in place
    CHUNK_DEFINITIONS = 2, // records that have no time
    CHUNK_SLOT = 3,        // an events_header and events, which change in place
    CHUNK_EVENTS = 4,      // a copy of what a slot held
    CHUNK_END = 5,         // the final struct status
    // Kinds from 16 up are kept for traces that were converted, not recorded.
};

struct chunk_header {
    uint64_t marker;
    uint32_t kind;
    uint32_t size;             // of the payload that follows
    uint32_t payload_checksum; // 0 for the kinds that change in place
    uint32_t checksum;         // of the bytes above
};

// One moment on both of the recorder's clocks.
struct moment {
    uint64_t ticks;
    int64_t time_ns;
};

struct status {
    uint64_t is_finished;
    uint64_t kept; // events in CHUNK_EVENTS; in CHUNK_STATUS, only 1 if there are any
    uint64_t overwritten, dropped, shortened_texts;
    struct moment latest; // when the process was last known to be alive
    uint64_t latest_check;
};

// The process may die between the stores that renew the moment.
static inline uint64_t moment_check(struct moment moment) {
    return ~(moment.ticks ^ (uint64_t)moment.time_ns);
}

struct file_opening {
    struct file_header header;
    struct chunk_header status_header;
    struct status status;
};

// A run of one thread's events. `thread` and `first_event` number it.
struct events_header {
    uint64_t commit;      // how many events, above how many bytes; 0 while the slot is empty
    uint32_t thread;      // counted from 1, and never used again as the system's ids are
    uint32_t is_sealed;   // the thread went on elsewhere, or ended
    uint64_t first_event; // how many events the thread had before, dropped ones included
    struct moment start;  // the first event's time counts from these ticks
};

#define COMMIT_ONE_EVENT ((uint64_t)1 << 32)

static inline uint32_t commit_size(uint64_t commit) {
    return (uint32_t)commit;
}

static inline uint32_t commit_events(uint64_t commit) {
    return (uint32_t)(commit >> 32);
}

_Static_assert(sizeof(struct file_header) == 16, "on-disk layout");
_Static_assert(sizeof(struct chunk_header) == 24, "on-disk layout");
_Static_assert(sizeof(struct status) == 64, "on-disk layout");
_Static_assert(sizeof(struct file_opening) == 104, "on-disk layout");
_Static_assert(sizeof(struct events_header) == 40, "on-disk layout");

// An event starts with a varint: the ticks since the event before, modulo 2^55, and one low bit.
// If that is 0, the innermost zone ends. If 1, a varint follows: the site at which a zone begins,
// or 0 and then a record.
enum {
    ELAPSED_BITS = 55,
};

// A record is its kind, the size of its body, and the body.
enum record_kind {
    // In definitions:
    RECORD_PROCESS = 1,
    RECORD_MOMENT = 2,
    RECORD_SITE = 3,
    RECORD_FACT = 4,
    RECORD_PROMISE = 5,
    RECORD_GRADIENT_FAMILY = 6,
    RECORD_FAMILY_MEMBER = 7,
    RECORD_GPU_CONTEXT = 8,

    // Among events:
    RECORD_THREAD = 16, // opens every run, and is not counted as an event
    RECORD_THREAD_NAME = 17,
    RECORD_ZONE_NAME = 18,
    RECORD_ARGUMENT = 19,
    RECORD_CACHE = 20,
    RECORD_CPU_TIME = 21,
    RECORD_SPAN = 22,
    RECORD_MARK = 23,
    RECORD_MESSAGE = 24,
    RECORD_COUNT = 25,
    RECORD_GAUGE = 26,
    RECORD_FLOW = 27,
    RECORD_FRAME_BEGIN = 28,
    RECORD_FRAME_END = 29,
    RECORD_FRAME_CAUSE = 30,
    RECORD_FRAME_CHANGE = 31,
    RECORD_PRESENT = 32,
    RECORD_LOOP = 33,
    RECORD_ALLOCATION = 34,
    RECORD_FREE = 35,
    RECORD_PHYSICAL_MEMORY = 36,
    RECORD_TENSOR = 37,
    RECORD_SCALAR = 38,
    RECORD_STATISTICS = 39,
    RECORD_GRADIENT = 40,
    RECORD_GPU_BEGIN = 41,
    RECORD_GPU_END = 42,
    RECORD_GPU_RESULT = 43,
    RECORD_GPU_CALIBRATION = 44,
    RECORD_GPU_ANNOTATION = 45,
    RECORD_ACTIVITY = 46,
    RECORD_RANGE = 47,
    RECORD_DEVICE = 48,
};

enum recording_mode {
    MODE_STREAM,
    MODE_OVERWRITE_OLDEST,
    MODE_STOP_WHEN_FULL,
};

enum value_type {
    VALUE_INTEGER,
    VALUE_REAL,
    VALUE_BOOLEAN,
    VALUE_TEXT,
};

// What a GPU's own tracing reports.
enum activity_kind {
    ACTIVITY_RUNTIME_CALL,
    ACTIVITY_DRIVER_CALL,
    ACTIVITY_KERNEL,
    ACTIVITY_COPY,
    ACTIVITY_MEMSET,
};

enum range_phase {
    RANGE_BEGIN,
    RANGE_END,
    RANGE_MARK,
};

// Related recordings are named by what is put here: run.weft, run.1234.weft, run.frame-7.weft.
static inline size_t path_stem_length(const char *path) {
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    const char *dot = strrchr(name, '.');
    return dot && dot > name ? (size_t)(dot - path) : strlen(path);
}
