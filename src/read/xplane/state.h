// XLA's profiles: one protobuf message, whose planes are the host and the devices, whose lines are
// threads and streams, and whose events are spans. Each plane ends with the tables that name its
// events and their stats, so those are read first.
#pragma once

#include "base/map.h"
#include "io/protobuf_reader.h"
#include "read/reader.h"

// The one process that all planes of the host make.
#define HOST_PROCESS "host"

// The fields of tsl/profiler/protobuf/xplane.proto.
enum xplane_field {
    SPACE_PLANE = 1,
    SPACE_ERROR = 2,
    SPACE_WARNING = 3,
    SPACE_HOST = 4,

    PLANE_ID = 1,
    PLANE_NAME = 2,
    PLANE_LINE = 3,
    PLANE_EVENT_TYPE = 4,
    PLANE_STAT_TYPE = 5,
    PLANE_STAT = 6,

    ENTRY_KEY = 1,
    ENTRY_MESSAGE = 2,

    LINE_ID = 1,
    LINE_NAME = 2,
    LINE_START_NS = 3,
    LINE_EVENT = 4,
    LINE_DISPLAY_NAME = 11,

    EVENT_TYPE = 1,
    EVENT_OFFSET_PS = 2,
    EVENT_DURATION_PS = 3,
    EVENT_STAT = 4,
    EVENT_OCCURRENCES = 5,

    STAT_TYPE = 1,
    STAT_DOUBLE = 2,
    STAT_UNSIGNED = 3,
    STAT_SIGNED = 4,
    STAT_TEXT = 5,
    STAT_REFERENCE = 7, // to a stat's type, whose name is the value

    TYPE_NAME = 2, // of an event's type, or a stat's
    TYPE_DISPLAY_NAME = 4,
    TYPE_STAT = 5,
};

// The stats that mean something to weft.
enum known_stat {
    KNOWN_CORRELATION,
    KNOWN_PRODUCER_TYPE,
    KNOWN_PRODUCER,
    KNOWN_CONSUMER_TYPE,
    KNOWN_CONSUMER,
    KNOWN_ROOT,
    KNOWN_STEP,
    KNOWN_START_TIME,
    KNOWN_DEVICE_INDEX,
    KNOWN_ADDRESS,
    KNOWN_BLOCK_BYTES,
    KNOWN_TOTAL_BYTES,
    FIRST_KNOWN_TEXT,
    KNOWN_ALLOCATOR = FIRST_KNOWN_TEXT,
    KNOWN_OPERATION,
    KNOWN_PROGRAM,
    KNOWN_CATEGORY,
    KNOWN_SCOPE,
    KNOWN_FRAMEWORK_OPERATION,
    KNOWN_SOURCE,
    KNOWN_COPY,
    KNOWN_MEMSET,
    KNOWN_MEMORY_CALL,
    KNOWN_MODEL,
    KNOWN_STAT_COUNT,
};

struct stats {
    uint32_t present;                 // a bit for each
    int64_t values[KNOWN_STAT_COUNT]; // from FIRST_KNOWN_TEXT on, a string_id; 0 if absent
};

static inline bool stats_have(const struct stats *stats, enum known_stat stat) {
    return stats->present >> stat & 1;
}

static inline string_id stats_text(const struct stats *stats, enum known_stat stat) {
    return (string_id)stats->values[stat];
}

struct stat_type {
    struct text name;
    string_id interned;    // or NO_INDEX, until it is needed
    enum known_stat known; // or KNOWN_STAT_COUNT
    bool is_kept;          // as an argument
};

typedef ARRAY(struct argument) argument_array;

// What all events of one name share. It is decoded when the first of them is met.
struct xplane_type {
    struct text message;
    bool is_decoded;
    string_id name;
    struct stats stats;
    argument_array arguments;
};

enum line_sort {
    LINE_OF_THREAD,
    LINE_OF_STREAM,     // a GPU's kernels and copies
    LINE_OF_OPERATIONS, // a TPU's
    LINE_OF_PROGRAMS,   // the runs of compiled programs, which cover their operations
    LINE_OF_REPEATS,    // any other view of a device's time
    LINE_OF_ASIDES,     // a plane that is neither the host's threads nor a device
};

struct xplane_event {
    uint32_t track;
    enum line_sort role;
    int64_t start_ns, end_ns;
    string_id name;
    struct stats stats;
};

// A run of a compiled program on a device, with the flow that ties it to the host.
struct program_run {
    int64_t start_ns, end_ns;
    uint32_t flow_label;
    event_id flow_id;
};

struct plane {
    uint32_t process;
    ARRAY(struct stat_type) stat_types;
    ARRAY(struct xplane_type) event_types;
    struct map stat_type_of_id, event_type_of_id;
    ARRAY(struct program_run) programs;
};

// What a scope's path says, in the builder's strings.
struct parsed_scope {
    string_id framework_operator, primitive, module, instance;
    enum phase phase;
};

// The call of an operator that the latest work with an owner belongs to.
struct open_call {
    uint32_t track, operator_label, first_work_label;
};

struct xplane_reader {
    const struct reading *reading;
    struct builder *builder;
    struct text file;
    int64_t offset;   // of what is being read
    int64_t start_ns; // of the session, in Unix time; 0 if unknown
    struct plane plane;
    argument_array arguments; // of the event that is being read
    struct buffer scratch;
    struct map flow_labels, categories, scope_of_path, device_of_allocator;
    ARRAY(struct parsed_scope) scopes;
    struct open_call call;
    ARRAY(struct allocation) allocations;
};

static inline void xplane_report(const struct xplane_reader *reader, enum issue issue) {
    builder_report(reader->builder, issue, 1, reader->offset);
}

// As protobuf_next, but a message that the file's end cuts short is given as far as it goes.
bool xplane_next(struct byte_reader *message, struct protobuf_field *field);

// plane.c
struct text plane_name(struct text plane);
void plane_read(struct xplane_reader *reader, struct text plane);
// Reads a plane's types and its own stats, and nothing else.
struct stats plane_open(struct xplane_reader *reader, struct text plane);
void plane_close(struct xplane_reader *reader);

// stats.c
void stats_add_type(struct xplane_reader *reader, uint64_t id, struct text name);
// Reads one stat into `stats` if it is known, and onto the reader's arguments if it is kept.
void stats_read(struct xplane_reader *reader, struct text stat, struct stats *stats);

// events.c
void xplane_read_event(struct xplane_reader *reader, struct text message, uint32_t track,
                       enum line_sort role, int64_t line_start_ns);

// owners.c
string_id xplane_category(struct xplane_reader *reader, const struct xplane_event *event);
void xplane_state_owner(struct xplane_reader *reader, const struct xplane_event *event,
                        const struct span_draft *work, uint32_t handle);

// allocations.c
void xplane_see_allocation(struct xplane_reader *reader, const struct xplane_event *event);
void xplane_add_allocations(struct xplane_reader *reader);
