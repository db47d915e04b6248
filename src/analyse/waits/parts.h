// What the files of this folder share.
#pragma once

#include "analyse/waits/waits.h"

// By the two clocks, work may end this long after what waited for it has gone on.
#define CLOCK_SLACK_NS (2 * MICROSECOND)
#define MOST_CLOCK_SLACK_NS (50 * MICROSECOND)

void waits_index_records(struct waits *waits);
void waits_index_polls(struct waits *waits);

// How many of the stream's waits were issued by the time.
size_t waits_count_issued(const struct waits *waits, struct stream_point point);

// Whether the work must end before a point is reached, on its stream or through recorded waits.
bool waits_point_needs(const struct waits *waits, struct stream_point point,
                       const struct ended_work *work);

// Of the work launched by the call's process before the call, the last to end within the time.
const struct ended_work *waits_find_earlier_work(const struct waits *waits, uint32_t track,
                                                 uint32_t call, struct interval time);

// When the span was launched, or UNKNOWN, which is earlier than any time.
static inline int64_t launch_time_of(const struct trace *trace, uint32_t span) {
    uint32_t launch = trace->spans.launch[span];
    return launch == NO_INDEX ? UNKNOWN : trace->spans.start_ns[launch];
}
