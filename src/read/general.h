// For the general formats, which any program may write. Their files do not say which processes are
// devices, or which ranks were merged into them, unless weft itself exported them.
#pragma once

#include "build/builder_rows.h"

// Finds the devices of the current source, by the names of its processes and rows.
void devices_recognise(struct builder *builder);

// Ends the source, and divides it into its ranks. `exported` lists the sources of an export, and is
// NULL for any other file. Returns whether it held an event.
bool general_end_source(struct builder *builder, int64_t clock_base_ns,
                        source_part_array *exported);
