// Which span lies in which.
#pragma once

#include "model/trace.h"

struct overlaps {
    int64_t partial, enclosing_kernels;
};

// Sets the parents of a track's sorted spans.
struct overlaps nest_track(struct trace *trace, const struct track *track);

// The category of the spans in which a compiler reads a header. They ran on the compiler's thread,
// but a parser looks a token ahead, so a declaration may begin in one header and end in the next.
// Such spans overlap without nesting, and that is no fault of the trace.
#define INCLUDE_CATEGORY "Source"

static inline bool track_has_includes(const struct trace *trace, const struct track *track) {
    string_id category = track->kind == TRACK_THREAD
                             ? strings_find(&trace->strings, TEXT(INCLUDE_CATEGORY))
                             : NO_INDEX;
    for (uint32_t index = 0; index < track->span_count && category != NO_INDEX; index++) {
        if (trace_span_label(trace, track->first_span + index)->category == category) {
            return true;
        }
    }
    return false;
}
