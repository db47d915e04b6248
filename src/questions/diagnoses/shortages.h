// Moments at which an allocator could not give what it was asked for.
#pragma once

#include "questions/common/findings.h"
#include "questions/memory/replay.h"

struct shortage {
    int64_t time_ns;
    uint32_t track, span;                                     // the span may be NO_INDEX
    int64_t requested_bytes, allocated_bytes, reserved_bytes; // each may be UNKNOWN
    struct text device;                                       // empty if it is not stated
    bool is_survived; // a convolution went on with a smaller workspace
};

typedef ARRAY(struct shortage) shortage_array;

// The allocations that failed in the selected time: the earliest first, and the survived last.
shortage_array shortages_find(const struct selection *selection);

// Writes the function that asked, and its module, as the finding's place.
void shortage_say_where(struct finding_writer *writer, const struct shortage *shortage);

// Adds its figures, and then the finding. The command must have been written.
struct finding *shortage_add_finding(struct finding_writer *writer, const char *code,
                                     const struct shortage *shortage);

// Starts a command that shows whose bytes are live on the device, which may be empty.
void shortage_begin_command(struct finding_writer *writer, struct text device);

// The same, narrowed to that moment.
void shortage_write_command(struct finding_writer *writer, const struct shortage *shortage,
                            struct text device);
