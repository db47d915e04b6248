// One line of a tracy.event/v0 file, decoded by a worker. Its strings are local to its batch.
#pragma once

#include "read/local_strings.h"
#include "read/reader.h"

enum line_kind {
    LINE_LAST_GPU = 99, // up to here, a kind is an enum gpu_event_kind
    LINE_ZONE_BEGIN,
    LINE_ZONE_END,
    LINE_ZONE_TEXT,
    LINE_ZONE_NAME,
    LINE_ZONE_COLOR,
    LINE_ZONE_VALUE,
    LINE_START,
    LINE_STOP,
    LINE_FRAME,
    LINE_MESSAGE,
    LINE_APP_INFO,
    LINE_PLOT_CONFIG,
    LINE_PLOT,
    LINE_ALLOC,
    LINE_FREE,
    LINE_THREAD_NAME,
    LINE_FIBER_NAME,
    LINE_LOCK_NAME,
    LINE_LOCK_WAIT,
    LINE_LOCK_OBTAIN,
    LINE_UNUSED,
    LINE_INCOMPLETE, // lacks what its kind needs, but still has its place in the sequence
};

struct tracy_line {
    int64_t offset, time_ns;
    uint64_t sequence, thread;
    uint64_t id;    // of a zone, lock or fiber; an address; or an annotation's
    uint64_t count; // a size, a zone's value or its colour
    int64_t ticks, elapsed_ns;
    double value; // of a plot or annotation, or a context's period
    uint32_t context, query, source_line;
    string_id name, function, file;
    string_id text; // also a context's type, or a plot's unit
    uint8_t kind;   // enum line_kind
    uint8_t flags;  // enum gpu_event_flag
    bool is_calibrated;
};

struct tracy_batch {
    ARRAY(struct tracy_line) lines;
    struct local_strings strings;
    struct buffer scratch;
    struct health health;
    struct flight_report flight;
};

extern const struct json_schema tracy_schema;
extern const uint64_t tracy_required_fields;

void tracy_decode(void *decoded, const struct json_record *record, int64_t offset);
