// `weft gpu` for a person to read.
#pragma once

#include "questions/gpu/gpu.h"
#include "table/terminal.h"

void gpu_write_text(const struct terminal *terminal, const struct gpu_analysis *analysis);
