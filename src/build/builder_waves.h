// Thread traces among sources that have times.
#pragma once

#include "build/builder.h"

uint32_t builder_current_source(const struct builder *builder);

// A thread trace counts cycles, so it must not stretch the time that the other sources cover.
// Call it once they have all ended.
void builder_place_wave_sources(struct builder *builder);
