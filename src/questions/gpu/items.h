// Kernels and GPU zones, one at a time and with both their sides, including zones that never got
// their times. Rows and occurrences are made of these.
#pragma once

#include "base/cell.h"
#include "questions/gpu/scope.h"

enum gpu_clock_side {
    ON_GPU,
    ON_CPU,
    CLOCK_SIDE_COUNT,
};

enum sample_state {
    SAMPLE_ABSENT,
    SAMPLE_VALID,
    SAMPLE_REVERSED, // it ends before it starts
};

struct gpu_item {
    struct interval times[2]; // by enum gpu_clock_side, on its file's own clock
    uint8_t samples[2];       // enum sample_state
    bool is_completed, is_nested;
    string_id name;
    uint32_t source;
    uint32_t span;                // or NO_INDEX
    const struct gpu_zone *zone;  // or NULL for other work
    uint32_t process, host_track; // only of that other work
};

// It is unsigned, since a zone from the smallest tick to the largest overflows a signed number.
static inline uint64_t gpu_item_duration(const struct gpu_item *item, enum gpu_clock_side side) {
    return item->samples[side] == SAMPLE_VALID
               ? (uint64_t)item->times[side].end_ns - (uint64_t)item->times[side].start_ns
               : 0;
}

// The ids that the file gives, or null.
struct cell gpu_item_context(const struct trace *trace, const struct gpu_item *item);
struct cell gpu_item_thread(const struct trace *trace, const struct gpu_item *item);

// Whether the selection's text is in its name, or in a zone's function or file.
bool gpu_item_matches(const struct gpu_scope *scope, const struct gpu_item *item);

// Goes through the scope's zones in the order of their begins, and then through its other work.
// When one call launched several kernels, only the first counts its CPU time.
struct item_cursor {
    const struct gpu_scope *scope;
    size_t zone;
    struct work_cursor work;
    bool *is_launch_counted;
};

struct item_cursor gpu_items_begin(const struct gpu_scope *scope);

// Returns false at the end, and has then freed the cursor.
bool gpu_next_item(struct item_cursor *cursor, struct gpu_item *item);

struct gpu_item gpu_item_of_zone(const struct trace *trace, const struct gpu_zone *zone);
