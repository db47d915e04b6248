// Whether two operands hold one run. Counted twice, a run would make its side look free of noise.
#pragma once

#include "questions/diff/digest.h"

// The order in which times are added does not matter, since a conversion may change it.
static inline void likeness_add(struct likeness *likeness, struct interval time) {
    uint64_t duration = (uint64_t)(time.end_ns - time.start_ns) * 0x9E3779B97F4A7C15U;
    uint64_t mixed = (duration ^ (uint64_t)time.start_ns) * 0xD6E8FEB86659FD93U;
    likeness->hash += mixed ^ mixed >> 32;
    likeness->variety |= UINT64_C(1) << (duration >> 58);
}

bool runs_are_copies(const struct compared_run *one, const struct compared_run *other);
