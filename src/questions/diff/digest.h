// What a comparison keeps of each run, so that only one trace is in memory at a time.
#pragma once

#include "base/map.h"
#include "questions/frames/frames.h"
#include "questions/gpu/scope.h"

// Where in a run something happened.
enum slot {
    OUTSIDE_STEPS,
    INSIDE_STEPS,
    SLOT_COUNT,
};

enum phase {
    BEFORE,
    AFTER,
    PHASE_COUNT,
};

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

// A span inside another of its name is counted, and adds no time.
struct name_tally {
    int64_t total_ns[SLOT_COUNT], count[SLOT_COUNT];
};

struct path_tally {
    int64_t total_ns[SLOT_COUNT];
};

// The facts of a trace that must be the same in every run that states them.
#define CONDITION_COUNT 18
extern const char *const condition_keys[CONDITION_COUNT];

// What shows that two files hold one run.
struct likeness {
    uint64_t hash;    // of its times
    uint64_t variety; // each duration sets one bit, by its hash
};

// A text that is not known is empty.
struct compared_run {
    struct text path, format, device_model, id;
    struct text conditions[CONDITION_COUNT];
    int64_t world_size; // or UNKNOWN
    int64_t lone_rank;  // if it is one rank's trace alone; or UNKNOWN
    struct likeness likeness;
    enum level level;
    bool counts_instructions;
    const char *step_noun; // "step" or "frame"; NULL if it has neither
    int64_t step_count;    // of the source with the most
    int64_t steps_of_all_sources;
    struct run_total totals[TOTAL_COUNT];
    // Both end early if later runs brought further names or paths.
    ARRAY(struct name_tally) names;
    ARRAY(struct path_tally) paths;
};

struct stable_name {
    struct text text;
    enum side side;
};

// A node of the call tree of all runs. Its parent comes earlier.
struct call_path {
    uint32_t parent, name, depth;
    bool is_recursive; // its name is further up too
};

// A zeroed one is empty.
struct digests {
    ARRAY(struct compared_run) runs[PHASE_COUNT];
    ARRAY(struct stable_name) names;
    ARRAY(struct call_path) paths;
    struct health health;      // of all runs
    struct text repeated_path; // of a run that was left out because its side had it; or empty
    struct strings strings;
    struct map name_indices, path_indices;
};

struct digest_options {
    struct frame_options framing;
    struct gpu_filter gpu;
};

// A copy of a run that the side already has is left out, with a note.
void digests_add(struct digests *digests, enum phase phase, const char *path,
                 const struct selection *selection, struct digest_options options);

void digests_free(struct digests *digests);
