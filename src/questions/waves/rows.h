// A profile's costs, ranked by instruction, source line, type, loop, wait or wave.
#pragma once

#include "questions/waves/profile.h"

enum wave_group {
    WAVES_BY_INSTRUCTION,
    WAVES_BY_SOURCE,
    WAVES_BY_TYPE,
    WAVES_BY_LOOP,
    WAVES_BY_WAIT,
    WAVES_BY_WAVE,
};

enum wave_order {
    WAVES_ORDER_LATENCY,
    WAVES_ORDER_STALL,
    WAVES_ORDER_IDLE,
    WAVES_ORDER_HITS,
    WAVES_ORDER_PLACE, // in the listing, the source or the GPU
};

struct memory_instruction {
    int64_t line;
    struct text text;
};

// What a group does not have is UNKNOWN, or a text with no bytes.
struct wave_row {
    int64_t dispatch, line, address;
    struct text text;
    enum instruction_type type;
    struct text file, short_source; // "/src/kernel.hip" and "kernel.hip:40"
    int64_t file_line;
    struct wave_cost cost;
    double share; // of all latency
    int64_t rank;

    union {
        struct {
            struct text waited_for; // of a wait: "the loads at lines 5 and 9"
            ARRAY(struct memory_instruction) memory_instructions; // the same, one by one
            int64_t last_line, iterations, taken;                 // of a loop
        };
        struct { // of a wave
            int64_t engine, unit, simd, slot, number;
            int64_t begin_cycle, end_cycle, state_cycles[WAVE_STATE_COUNT];
        };
    };
};

typedef ARRAY(struct wave_row) wave_rows;

// Only what ran gets a row.
wave_rows wave_rows_compute(const struct wave_profile *profile, enum wave_group group,
                            enum wave_order order);
