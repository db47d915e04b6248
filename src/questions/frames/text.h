// `weft frames` for a person to read.
#pragma once

#include "questions/frames/tables.h"

void frames_write_text(const struct terminal *terminal, const struct frames *frames,
                       const struct frame_lines *worst);

// `pair` is the frame and then the typical one.
void frames_write_explanation(const struct terminal *terminal,
                              const struct frame_explanation *explanation,
                              const struct frame_lines *pair, size_t limit);
