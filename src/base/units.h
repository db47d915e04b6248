// Figures as people read them. Results are returned by value, so that they can be used directly as
// arguments: printf("%s", units_duration(ns).text). UNKNOWN and NaN read "unknown".
#pragma once

#include <stdint.h>

#include "base/text.h"

#define MICROSECOND INT64_C(1000)
#define MILLISECOND (1000 * MICROSECOND)
#define SECOND (1000 * MILLISECOND)

struct figure {
    char text[40];
};

enum unit {
    UNIT_NUMBER,
    UNIT_BYTES,
    UNIT_ITEMS,    // a count, whose digits are grouped
    UNIT_SHARE,    // 0.125 is 12.5%
    UNIT_DURATION, // in nanoseconds
    UNIT_TIME,     // in nanoseconds from the trace's start
    UNIT_CYCLES,
    // Some profiles count instructions where others have time. Their durations and times are then
    // in these two units, so that none is ever called a time.
    UNIT_INSTRUCTIONS,
    UNIT_INSTRUCTIONS_FROM_START,
};

// The unit that a column declared in `unit` has, in a trace whose durations are in `duration_unit`.
enum unit units_resolve(enum unit unit, enum unit duration_unit);

// Appends a key of JSON or CSV. If durations are instructions, an ending _ns says so instead.
void units_append_key(struct buffer *out, const char *key, enum unit duration_unit);

// A whole number in any unit but a share.
struct figure units_spell(int64_t amount, enum unit unit);

// Three significant digits: "812 ns", "1.25 ms".
struct figure units_duration(int64_t ns);

// Exact, and as the command line takes it: "1.500002s".
struct figure units_exact_time(int64_t ns);

// In powers of 1000: "1.01 GB".
struct figure units_bytes(int64_t bytes);

// "4,462,676".
struct figure units_count(int64_t count);

// 0.125 is "12.5%".
struct figure units_share(double share);

static inline const char *units_plural(int64_t count) {
    return count == 1 ? "" : "s";
}
