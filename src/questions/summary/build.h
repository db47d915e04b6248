// Why a build is slow: its units, and across them the headers, templates and functions that cost
// most.
#pragma once

#include "questions/common/selection.h"

// A translation unit or a crate. Its time is elapsed time, of which the back end has the part in
// which any thread was generating code or linking.
struct build_unit {
    struct text name;
    int64_t total_ns, front_end_ns, back_end_ns;
};

enum build_part {
    BUILD_HEADERS,
    BUILD_TEMPLATES,
    BUILD_FUNCTIONS,
    BUILD_COMMANDS, // from a Ninja log
    BUILD_PART_COUNT,
};

// The total includes what it includes or instantiates in its turn, and counts recursion once.
struct build_cost {
    struct text name;
    int64_t total_ns, count, mean_ns;
};

typedef ARRAY(struct build_cost) build_costs;

// Everything is sorted by total time. It is all empty for a trace that is not of a build.
struct build {
    ARRAY(struct build_unit) units;
    int64_t total_ns, front_end_ns, back_end_ns; // over all units
    int64_t elapsed_ns;                          // summed over the Ninja logs, or UNKNOWN
    build_costs costs[BUILD_PART_COUNT];
    struct strings names;
};

struct build build_compute(const struct trace *trace);

static inline bool build_is_present(const struct build *build) {
    return build->units.count + build->costs[BUILD_COMMANDS].count > 0;
}

void build_free(struct build *build);
