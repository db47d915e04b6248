// The tables that are drawn from a replay of logical memory.
#pragma once

#include "questions/common/findings.h"
#include "questions/memory/replay.h"
#include "table/table.h"

enum block_choice {
    BLOCKS_ALL, // that were live at some selected time
    BLOCKS_AT_PEAK,
    BLOCKS_NEVER_FREED,
};

enum block_order {
    BLOCKS_BY_BYTES,
    BLOCKS_BY_LIFETIME,
    BLOCKS_BY_START,
};

// A text that is not known has no bytes.
struct block_row {
    struct text device, category, name, span;
    int64_t bytes, start_ns;
    int64_t end_ns;      // UNKNOWN if it was never freed
    int64_t lifetime_ns; // then up to the end of the trace
    bool is_live_at_peak;
    const struct allocated_block *block;
};

struct block_list {
    struct table rows;
    int64_t count, bytes; // of all that were chosen, whatever the limit
};

// The selection's text is looked for in names, categories and spans.
struct block_list memory_list_blocks(const struct memory_replay *memory, enum block_choice choice,
                                     enum block_order order, size_t limit);

// All the blocks of one device with one category, or from spans of one name.
struct memory_group {
    struct text device, name;
    int64_t allocation_count, allocated_bytes;
    int64_t at_peak_count, at_peak_bytes, never_freed_bytes;
};

// Counts the block in the group with that name, and returns true, if the block is selected. The
// selection's text is looked for in that name too.
bool memory_add_to_group(const struct memory_replay *memory, const struct allocated_block *block,
                         const struct peak *peak, struct text name, struct memory_group *group);

// Those with most at the peak come first.
struct table memory_group_blocks(const struct memory_replay *memory, bool is_by_span);

#define CURVE_BANDS 7

struct curve_point {
    int64_t time_ns, live_bytes;
    int64_t band_bytes[CURVE_BANDS]; // they need not add up, since some bytes are not itemised
    ARRAY(int64_t) category_bytes;   // the bands that are in use
};

// One device's bytes over the selected time. Each point holds until the next.
struct curve {
    ARRAY(struct text) bands; // the largest categories; the last may stand for all the rest
    ARRAY(struct curve_point) points;
    bool is_thinned; // only the highest and the last point of each stretch of time were kept
};

struct curve memory_curve(const struct memory_replay *memory, const struct memory_device *device,
                          size_t most_points);

struct span_memory {
    uint32_t span;
    int64_t allocated_bytes; // by the span itself
    // Of the blocks that it and its descendants allocated; UNKNOWN if those lie too deep to follow.
    int64_t peak_bytes, residual_bytes;
};

typedef ARRAY(struct span_memory) span_memories;

// The spans with any allocation in or below them, in order. Release with array_free.
span_memories memory_by_span(const struct memory_replay *memory);

extern const struct table_type memory_block_type, memory_span_type, memory_category_type;

diagnosis find_memory_peak;
