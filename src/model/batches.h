// What one step of an inference engine worked on. The step's name says so, and the vocabulary reads
// it from there, so nothing of this is stored.
#pragma once

#include "base/numbers.h"

enum batch_stage {
    STAGE_PREFILL,
    STAGE_DECODE,
    STAGE_MIXED,
    STAGE_IDLE, // it has no requests, and runs only to keep up with other ranks
    BATCH_STAGE_COUNT,
    STAGE_UNKNOWN = -1,
};

// What the name does not say is UNKNOWN.
struct inference_batch {
    enum batch_stage stage;
    int64_t requests;
    int64_t
        tokens; // that went through the model: those of prompts, and one or more for each answer
};

#define NO_BATCH                                                                                   \
    ((struct inference_batch){.stage = STAGE_UNKNOWN, .requests = UNKNOWN, .tokens = UNKNOWN})
