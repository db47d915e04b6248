// The matcher's state. Private to this folder.
#pragma once

#include "build/draft.h"
#include "build/gpu_matcher.h"

// What a query is waiting to fill in, or has filled in.
struct binding {
    uint32_t zone;  // NO_INDEX if the query was never used
    uint32_t event; // that made it, if events are kept
    uint8_t end;    // 0 for the zone's start
    bool is_reuse;
};

// The zones that one thread records in one context.
struct zone_lane {
    uint32_t context, thread; // indices
    index_array open_zones;
    uint32_t track; // NO_INDEX until it has a span
};

struct context_state {
    struct gpu_clock clock;
    bool was_unaligned; // when some result was converted
};

struct gpu_matcher {
    struct builder *builder;
    struct gpu_tables *tables;
    struct gpu_matcher_options options;
    ARRAY(struct gpu_record) deferred;
    ARRAY(struct context_state) states; // by context
    ARRAY(struct binding) bindings;
    ARRAY(struct zone_lane) lanes;
    index_array lane_of_zone;
    struct map context_ids, thread_ids, lane_ids, site_ids, queries, series_ids, annotation_names;
};

// Gives each completed zone its span, and counts those that can have none.
void gpu_matcher_add_spans(struct gpu_matcher *matcher);

// The device that shows a context, which is given by its index.
uint32_t gpu_matcher_device(struct gpu_matcher *matcher, uint32_t context);
