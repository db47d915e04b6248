// What names mean, in any format that has them.
#pragma once

#include "build/builder.h"

#define NO_NAME "(no name)"

// As builder_label, but it names a label that has no name, and marks a step as one.
uint32_t event_label(struct builder *builder, struct label label);
