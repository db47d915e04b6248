// What restoring does that is particular to a table. Private to this folder.
#pragma once

#include "build/draft.h"
#include "build/restore.h"

// A span's handle is its row counted from this.
#define FIRST_HANDLE (NO_HANDLE + 1)

// The builder's clock counts from the start of the stored trace. This makes it cover the time, and
// fails if that is out of range on the source's clock or the shared one.
static inline bool restore_time(const struct restoring *restoring, uint32_t source,
                                int64_t time_ns) {
    struct builder *builder = restoring->builder;
    if (add_saturating(time_ns, builder->trace.sources.items[source].origin_ns) <
            EARLIEST_TIME_NS ||
        add_saturating(time_ns, builder->base_ns) > LATEST_TIME_NS) {
        return false;
    }
    builder->first_ns = smaller(builder->first_ns, time_ns);
    builder->last_ns = larger(builder->last_ns, time_ns);
    return true;
}

// Takes a row whose references and times are the builder's. Fails if it breaks a rule.
bool restore_row(struct restoring *restoring, void *row);

// Takes a span, and checks its times too. Fails if it breaks a rule.
bool restore_span(struct restoring *restoring, const struct span_row *row);

// Whether the handle is that of a span on the host.
bool restore_is_on_host(const struct restoring *restoring, uint32_t handle);

// The span with that handle, and its track.
const struct span_draft *restore_find_span(const struct restoring *restoring, uint32_t handle,
                                           uint32_t *track);

// Whether all that a dispatch refers to exists and is in order.
bool wave_dispatch_is_sound(const struct wave_tables *tables, const struct wave_dispatch *dispatch);
