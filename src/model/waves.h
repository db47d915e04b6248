// Thread traces of a GPU: every instruction that some of a kernel's waves ran.
//
// Times are cycles of a shader engine's own clock, as the files give them. They are never mixed
// with nanoseconds, and the clocks of two engines are offset from one another.
#pragma once

#include "base/numbers.h"
#include "base/strings.h"

// Later cycles are refused, so that a double holds any time exactly.
#define LATEST_CYCLE (INT64_C(1) << 50)

enum wave_layout {
    WAVE_LAYOUT_ROCPROFV3,
    WAVE_LAYOUT_ROCPROFV2,
    WAVE_LAYOUT_LEGACY,
    WAVE_LAYOUT_STATS, // the table of totals alone
};

// Up to BVH, these are AMD's numbers.
enum instruction_type {
    INSTRUCTION_NONE,
    INSTRUCTION_SMEM,
    INSTRUCTION_SALU,
    INSTRUCTION_VMEM,
    INSTRUCTION_FLAT,
    INSTRUCTION_LDS,
    INSTRUCTION_VALU,
    INSTRUCTION_JUMP, // a branch that was taken
    INSTRUCTION_NEXT, // one that was not
    INSTRUCTION_IMMED,
    INSTRUCTION_CONTEXT,
    INSTRUCTION_MESSAGE,
    INSTRUCTION_BVH,
    INSTRUCTION_BRANCH, // only of a line, which may run either way
    INSTRUCTION_TYPE_COUNT,
};

// AMD's numbers.
enum wave_state {
    WAVE_EMPTY,
    WAVE_IDLE,
    WAVE_EXEC,
    WAVE_WAIT,
    WAVE_STALL,
    WAVE_STATE_COUNT,
};

enum line_role {
    LINE_PLAIN,
    LINE_FUNCTION, // functions and labels are not instructions
    LINE_LABEL,
    LINE_WAIT, // for memory
    LINE_BARRIER,
    LINE_MATRIX,
    LINE_LOAD,
    LINE_STORE,
};

// A stretch of one of the tables.
struct wave_run {
    uint32_t first, count;
};

// Latency includes stall. Idle is the gap before an instruction.
struct wave_cost {
    int64_t hits, latency_cycles, stall_cycles, idle_cycles;
};

// One capture. Its lines and source files are referred to by their place in its own runs.
struct wave_dispatch {
    uint32_t source;
    enum wave_layout layout;
    string_id kernel;    // may be empty
    uint32_t generation; // 9 for gfx9; 0 if unknown
    int64_t id;          // from the capture's name, or UNKNOWN
    int64_t clock_hz;    // or UNKNOWN
    struct wave_run lines, waves, files, residencies, counters, samples;
};

// A row of the listing.
struct wave_line {
    int64_t id; // what the files and the user call it
    string_id text;
    string_id location;         // in the source, with any callers that it was inlined into
    uint32_t file, file_line;   // the innermost of those; the file may be NO_INDEX
    int64_t address;            // or UNKNOWN
    enum instruction_type type; // judged from the text
    enum line_role role;
    struct wave_cost listed; // the listing's own totals; each may be UNKNOWN
};

struct wave_source_file {
    string_id path;
    string_id text; // NO_INDEX if it was not found
};

// Sorted by dispatch, engine, SIMD, slot and time.
struct wave {
    uint32_t engine, simd, slot;
    uint32_t number; // among the waves that used the slot
    uint32_t unit;   // the compute unit, or NO_INDEX
    string_id notes; // the profiler's own figures, a line each; may be empty
    int64_t begin_cycle, end_cycle;
    int64_t origin_cycle; // what its instructions' starts count from
    struct wave_run instructions, segments, dependencies;
    uint32_t wait_records; // how many the file had; with none, the dependencies were derived
};

// In order of execution.
struct wave_instruction {
    int32_t start;
    uint32_t duration;
    uint32_t stall; // the first part of the duration
    uint32_t line;  // NO_INDEX if the decoder could not tell
};

// Laid end to end from the wave's beginning.
struct wave_segment {
    enum wave_state state;
    uint32_t cycles;
};

// A wait that held its wave until a memory instruction was done. Each pair is there once a wave.
struct wave_dependency {
    uint32_t wait_line, memory_line;
};

// The stay of a wave on any compute unit, traced or not. Sorted by engine, then beginning.
struct wave_residency {
    uint32_t engine, unit, simd, slot;
    int64_t begin_cycle, end_cycle;
};

// What one compute unit counted in the interval before a time. Sorted by engine, counter and time.
struct wave_sample {
    uint32_t engine, unit, counter;
    int64_t cycle, value;
};

struct wave_tables {
    size_t wave_count, line_count; // over all dispatches
    ARRAY(struct wave_dispatch) dispatches;
    ARRAY(struct wave_line) lines;
    ARRAY(struct wave_source_file) files;
    ARRAY(struct wave) waves;
    ARRAY(struct wave_instruction) instructions;
    ARRAY(uint8_t) types; // the enum instruction_type of each instruction
    ARRAY(struct wave_segment) segments;
    ARRAY(struct wave_dependency) dependencies;
    ARRAY(struct wave_residency) residencies;
    ARRAY(string_id) counters;
    ARRAY(struct wave_sample) samples;
};

// The first item of a run. A table that is empty has no items to point into.
#define WAVE_ITEMS(table, run) ((run).count > 0 ? &(table).items[(run).first] : NULL)

static inline bool wave_records_stalls(const struct wave_dispatch *dispatch) {
    return dispatch->layout == WAVE_LAYOUT_ROCPROFV3 || dispatch->layout == WAVE_LAYOUT_STATS;
}

// Call it for each of a wave's instructions in turn, with `busy_until` starting at its beginning.
static inline struct wave_cost wave_cost_of(const struct wave *wave,
                                            const struct wave_instruction *instruction,
                                            int64_t *busy_until) {
    int64_t start = wave->origin_cycle + instruction->start;
    int64_t idle = larger(start - *busy_until, 0);
    *busy_until = larger(*busy_until, start + instruction->duration);
    return (struct wave_cost){.hits = 1,
                              .latency_cycles = instruction->duration,
                              .stall_cycles = instruction->stall,
                              .idle_cycles = idle};
}

// For costs that are known.
static inline void wave_cost_add(struct wave_cost *sum, struct wave_cost cost) {
    sum->hits = add_saturating(sum->hits, cost.hits);
    sum->latency_cycles = add_saturating(sum->latency_cycles, cost.latency_cycles);
    sum->stall_cycles = add_saturating(sum->stall_cycles, cost.stall_cycles);
    sum->idle_cycles = add_saturating(sum->idle_cycles, cost.idle_cycles);
}

// "VALU", and so on.
extern const char *const instruction_type_names[INSTRUCTION_TYPE_COUNT];

// "rocprofv3", "rocprofv2", "legacy" or "stats".
extern const char *const wave_layout_names[WAVE_LAYOUT_STATS + 1];
