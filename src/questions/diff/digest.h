// What a comparison keeps of each run, so that only one trace is in memory at a time.
#pragma once

#include "base/map.h"
#include "questions/diff/functions.h"
#include "questions/diff/grouping.h"
#include "questions/frames/frames.h"
#include "questions/gpu/scope.h"

// Where in a run something happened.
enum step_slot {
    OUTSIDE_STEPS,
    INSIDE_STEPS,
    SLOT_COUNT,
};

// Of the program: before the change, or after it.
enum version {
    BEFORE,
    AFTER,
    VERSION_COUNT,
};

enum step_kind {
    NO_STEPS,
    LOOP_STEPS,
    FRAME_STEPS,
};

static inline const char *step_noun(enum step_kind kind) {
    return kind == FRAME_STEPS ? "frame" : "step";
}

enum total {
    TOTAL_STEP,
    TOTAL_SLOW_STEP,
    TOTAL_STEP_PERIOD,
    TOTAL_WALL,
    TOTAL_GPU_BUSY,
    TOTAL_KERNELS,
    TOTAL_EXPOSED_COMM,
    TOTAL_PEAK_MEMORY,
    TOTAL_COUNT,
};

struct run_total {
    int64_t of_run, of_steps; // or UNKNOWN
};

// A sum over spans.
struct span_tally {
    int64_t in[SLOT_COUNT];
};

typedef ARRAY(struct span_tally) span_tallies;

// The facts of a trace that must be the same in every run that states them.
#define CONDITION_COUNT 18
extern const char *const condition_keys[CONDITION_COUNT];

// What shows that two files hold one run.
struct run_likeness {
    uint64_t hash;    // of its times
    uint64_t variety; // each duration sets one bit, by its hash
};

// A text that is not known is empty.
struct compared_run {
    enum version version;
    struct text path, format, device_model, id;
    struct text conditions[CONDITION_COUNT];
    int64_t world_size; // or UNKNOWN
    int64_t lone_rank;  // if it is one rank's trace alone; or UNKNOWN
    struct run_likeness likeness;
    enum level level;
    bool counts_instructions;
    enum step_kind steps;
    int64_t step_count; // of the source with the most
    int64_t steps_of_all_sources;
    struct run_total totals[TOTAL_COUNT];
    // These end early if later runs brought further names or paths. A span inside another of its
    // name is counted, and adds no time to that name.
    span_tallies name_ns, name_counts, path_ns;
};

struct stable_name {
    struct text text;
    struct text shapes; // of an operator's inputs; no bytes unless its rows are split by them
    enum side side;
};

// A node of the call tree of all runs. Its parent comes earlier.
struct diff_path {
    uint32_t parent, name, depth;
    bool is_recursive; // its name is further up too
};

// A zeroed one is empty. The runs before come first.
struct digests {
    ARRAY(struct compared_run) runs;
    size_t run_counts[VERSION_COUNT];
    ARRAY(struct stable_name) names;
    ARRAY(struct diff_path) paths;
    struct health health;      // of all runs
    struct text repeated_path; // of a run that was left out because its side had it; or empty
    struct strings strings;
    struct map name_indices, path_indices;
    struct frame_matcher functions;
    // Set these before any run is added.
    enum diff_group group;
    bool splits_by_shapes;
};

// Add the runs before first. A copy of a run that the side already has is left out, with a note.
// Fails if rows are of owners, and the run has none.
bool digests_add(struct digests *digests, enum version version, const char *path,
                 const struct selection *selection, const struct request *request,
                 struct error *error);

// Appends the name without what differs between runs of one program: "step#12" becomes "step#N",
// "epoch 3" becomes "epoch N", and an address becomes "0xN". Other digits, as in "layer2" or
// "gemm_128x64", tell code apart, and stay.
void diff_append_stable_name(struct buffer *out, struct text name);
