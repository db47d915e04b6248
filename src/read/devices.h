// Finds the devices of producers that do not mark their events, by the names of processes and rows.
#pragma once

#include "build/builder.h"

// Call it once all have their names, and before the source ends.
void devices_recognise(struct builder *builder);
