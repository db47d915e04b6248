// The name of an allocator's device, for files that give only its type and its number.
#pragma once

#include <inttypes.h>

#include "base/text.h"

static inline void allocator_append_name(struct buffer *name, int64_t type, int64_t number) {
    buffer_printf(name, type <= 0 ? "CPU" : "GPU");
    if (type > 0 && number >= 0) {
        buffer_printf(name, " %" PRId64, number);
    }
}
