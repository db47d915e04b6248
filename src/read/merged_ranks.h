// Finds the ranks in a file that was merged from several.
#pragma once

#include "build/builder_rows.h"

// Makes a source of each. Call it after builder_end_source has kept the source.
void merged_ranks_divide(struct builder *builder);
