// The blocks of one dispatch of a thread trace. viewer/src/payload/waves/ reads them.
#pragma once

#include "questions/waves/profile.h"
#include "report/payload.h"

struct dispatch_blocks {
    struct payload *payload;
    const struct dispatch_profile *profile;
    const struct wave *waves;
    size_t index;   // which names its blocks: "waves.INDEX", and so on
    uint32_t *pack; // for each wave, the block that holds its instructions; or NO_INDEX
};

// Embeds as many waves as the allowance of instructions holds, and at least one.
void wave_packs_write(struct dispatch_blocks *blocks, size_t allowance);

// Writes the curves of each shader engine, and lists the engines in `listing`.
void wave_plots_write(const struct dispatch_blocks *blocks, struct buffer *listing);
