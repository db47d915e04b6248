// Why a build is slow: its units, and across them the headers, templates and functions that cost
// most.
#pragma once

#include "questions/builds/schedule.h"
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
    BUILD_COMMANDS, // from a Ninja log or Bazel's profile
    BUILD_PART_COUNT,
};

// The total includes what it includes or instantiates in its turn, and counts recursion once.
struct build_cost {
    struct text name;
    int64_t total_ns, count, mean_ns;
    string_id name_id; // among the build's names
    // Where it was last added, so that a span inside another of its name adds nothing.
    uint32_t track;
    struct cover cover;
};

// One parse of a header, or one instantiation of a template.
struct build_use {
    uint32_t span, process;
    uint32_t outer;   // the use of the same part that it lies directly within, or NO_INDEX
    string_id name;   // among the build's names
    string_id detail; // as the trace spells it, with a template's arguments
    int64_t added_ns; // to its name's total
};

typedef ARRAY(struct build_use) build_uses;

// Each table is sorted by total time.
struct build {
    int64_t unit_count;
    int64_t total_ns, front_end_ns, back_end_ns; // over all units, or UNKNOWN
    int64_t elapsed_ns;                          // summed over the build tools' logs, or UNKNOWN
    struct table units, costs[BUILD_PART_COUNT];
    int64_t command_count;
    bool names_costs;     // it has headers, templates, functions or commands
    bool has_own_profile; // the build tool recorded more than its commands
    struct strings names;
    build_uses uses[BUILD_TEMPLATES + 1]; // by process and time
    // The first is of the commands, or else of several units. Each is NULL if the traces do not say
    // what ran when.
    const struct schedule *schedule, *compilers;
};

extern const struct table_type build_type, build_unit_type, build_cost_type;

// NULL for a trace that is not of a build.
const struct build *build_compute(const struct trace *trace);

// NULL past the end of the table.
static inline const struct build_cost *build_cost_at(const struct build *build,
                                                     enum build_part part, size_t row) {
    const struct table *costs = &build->costs[part];
    return row < costs->row_count ? (const struct build_cost *)costs->rows + row : NULL;
}

// A copy whose tables have only the names that the selection matches. NULL gives NULL.
const struct build *build_matching(const struct build *build, const struct selection *selection);

// A copy whose tables have at most `limit` rows, even if they had fewer before. NULL gives NULL.
const struct build *build_limited(const struct build *build, size_t limit);

// Whether its headers or commands say more than the names of the compiler's phases would.
bool build_explains_host(const struct build *build);

// The one sentence on what bounds it.
struct text build_judge(const struct build *build, const struct trace *trace);

// What its schedule is made of: "command" or "unit".
static inline const char *build_job_noun(const struct build *build) {
    return build->command_count > 0 ? "command" : "unit";
}

void build_write_text(const struct build *build, const struct terminal *terminal);
