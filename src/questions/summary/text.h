// The summary on one screen.
#pragma once

#include "questions/summary/summary.h"
#include "table/terminal.h"

void summary_write_text(const struct terminal *terminal, const struct summary *summary,
                        size_t rows_per_side);
