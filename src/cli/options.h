// Every option, declared once. Parsing and help both come from this table.
#pragma once

#include <stdint.h>

enum option_id {
    OPTION_FORMAT,
    OPTION_TOP,
    OPTION_ALL,
    OPTION_SORT,
    OPTION_GROUP,
    OPTION_WORST,
    OPTION_INVERTED,
    OPTION_DEPTH,
    OPTION_SINCE,
    OPTION_UNTIL,
    OPTION_STEP,
    OPTION_THREAD,
    OPTION_MATCH,
    OPTION_IGNORE_CASE,
    OPTION_SHAPES,
    OPTION_LAUNCHED_ONLY,
    OPTION_COMM,
    OPTION_GAPS,
    OPTION_OCCURRENCES,
    OPTION_CONTEXT,
    OPTION_SINCE_NS,
    OPTION_UNTIL_NS,
    OPTION_AROUND_NS,
    OPTION_WINDOW_NS,
    OPTION_MIN_GPU_NS,
    OPTION_DEVICE,
    OPTION_DISPATCH,
    OPTION_SHADER_ENGINE,
    OPTION_SIMD,
    OPTION_SLOT,
    OPTION_WAVE,
    OPTION_SINCE_CYCLE,
    OPTION_UNTIL_CYCLE,
    OPTION_SOURCE_ROOT,
    OPTION_SHORT_NAMES,
    OPTION_BUDGET,
    OPTION_FRAME,
    OPTION_FRAME_SPAN,
    OPTION_MAX_SIZE,
    OPTION_OPEN,
    OPTION_PORT,
    OPTION_FOLLOW,
    OPTION_TO,
    OPTION_BEFORE,
    OPTION_AFTER,
    OPTION_FAIL_OVER,
    OPTION_CUDA,
    OPTION_OUTPUT,
    OPTION_STRICT,
    OPTION_JOBS,
    OPTION_MAX_MEMORY,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_COUNT,
};

enum option_value {
    VALUE_NONE,
    VALUE_REQUIRED,
    VALUE_OPTIONAL,
};

struct option_type {
    const char *name;
    char letter; // or 0
    enum option_value value;
    const char *placeholder, *help;
};

extern const struct option_type option_types[OPTION_COUNT];

typedef uint64_t option_set;

#define OPTION_BIT(id) ((option_set)1 << (id))

// The options from the first to the last, in the order above.
#define OPTION_RANGE(first, last) (2 * OPTION_BIT(last) - OPTION_BIT(first))

_Static_assert(OPTION_COUNT <= 64, "an option_set has a bit for each option");

#define COMMON_OPTIONS                                                                             \
    (OPTION_BIT(OPTION_OUTPUT) | OPTION_BIT(OPTION_STRICT) | OPTION_BIT(OPTION_JOBS) |             \
     OPTION_BIT(OPTION_MAX_MEMORY) | OPTION_BIT(OPTION_HELP) | OPTION_BIT(OPTION_VERSION))

#define ROW_OPTIONS (OPTION_BIT(OPTION_FORMAT) | OPTION_BIT(OPTION_TOP) | OPTION_BIT(OPTION_ALL))

#define GPU_OPTIONS (OPTION_BIT(OPTION_LAUNCHED_ONLY) | OPTION_BIT(OPTION_COMM))

#define FILTER_OPTIONS                                                                             \
    (OPTION_BIT(OPTION_SINCE) | OPTION_BIT(OPTION_UNTIL) | OPTION_BIT(OPTION_STEP) |               \
     OPTION_BIT(OPTION_THREAD) | OPTION_BIT(OPTION_MATCH) | OPTION_BIT(OPTION_IGNORE_CASE))
