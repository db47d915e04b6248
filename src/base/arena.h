// Memory for many small things that die together. A zeroed arena is empty.
#pragma once

#include "base/text.h"

struct arena {
    struct arena_block *newest;
    size_t used, capacity; // of the newest block
};

// Zeroed, aligned to 8 bytes, and never moved.
void *arena_allocate(struct arena *arena, size_t size);

// The copy is followed by a NUL.
struct text arena_copy(struct arena *arena, struct text text);

void arena_free(struct arena *arena);

// Calls `visit` on each block of memory, which it may free.
void arena_visit_blocks(const struct arena *arena, void (*visit)(void *block));
