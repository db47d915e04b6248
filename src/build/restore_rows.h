// What restoring does that is particular to a table. Private to this folder.
#pragma once

#include "build/draft.h"
#include "build/restore.h"

// Moves a time from the trace's start to its source's clock, and makes the source cover it.
// Fails if it is out of range.
static inline bool restore_time(const struct restoring *restoring, uint32_t source,
                                int64_t *time_ns) {
    struct source_draft *clock = &restoring->builder->sources.items[source];
    int64_t shared_ns = add_saturating(*time_ns, restoring->whole.origin_ns);
    if (shared_ns < EARLIEST_TIME_NS + clock->shift_ns || shared_ns > LATEST_TIME_NS) {
        return false;
    }
    *time_ns = shared_ns - clock->shift_ns;
    clock->first_ns = smaller(clock->first_ns, *time_ns);
    clock->last_ns = larger(clock->last_ns, *time_ns);
    return true;
}

// Takes a row whose references and times are the builder's. Fails if it breaks a rule.
bool restore_row(struct restoring *restoring, void *row);

// Returns how many of the first rows were taken.
size_t restore_spans(struct restoring *restoring, const struct span_row *rows, size_t count);

// Drops the launches that prove to be no spans on the host.
void restore_check_launches(struct restoring *restoring);

// The span with that handle, and its track.
const struct span_draft *restore_find_span(const struct restoring *restoring, uint32_t handle,
                                           uint32_t *track);

// Whether all that a dispatch refers to exists and is in order.
bool wave_dispatch_is_sound(const struct wave_tables *tables, const struct wave_dispatch *dispatch);
