// Why a build is slow: its units, and across them the headers, templates and functions that cost
// most.
#pragma once

#include "questions/common/sums.h"
#include "table/table.h"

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
    // Where it was last added, so that a span inside another of its name adds nothing.
    uint32_t track;
    struct cover cover;
};

// Each table is sorted by total time.
struct build {
    int64_t unit_count;
    int64_t total_ns, front_end_ns, back_end_ns; // over all units, or UNKNOWN
    int64_t elapsed_ns;                          // summed over the Ninja logs, or UNKNOWN
    struct table units, costs[BUILD_PART_COUNT];
};

extern const struct table_type build_type, build_unit_type, build_cost_type;

// NULL for a trace that is not of a build.
const struct build *build_compute(const struct trace *trace);

// A copy whose tables have at most `limit` rows, even if they had fewer before. NULL gives NULL.
const struct build *build_limited(const struct build *build, size_t limit);

// Whether its headers or commands say more than the names of the compiler's phases would.
bool build_explains_host(const struct build *build);

// What it took in all, as a sentence or two.
struct text build_describe(const struct build *build, const struct trace *trace);

void build_write_text(const struct build *build, const struct terminal *terminal);
