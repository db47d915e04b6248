// Allocation. These calls never return NULL: when memory runs out they stop the current scope's
// work, and that scope frees whatever is left (see scope.h). Large blocks are backed by huge pages,
// because faulting in fresh memory costs more than filling it.
#pragma once

#include "base/scope.h"

// For when a library's own allocation fails.
_Noreturn void memory_exhausted(void);

// Returns `count` zeroed items.
void *memory_allocate(size_t count, size_t item_size);

// Returns a copy of the items, which may be NULL if there are none.
void *memory_copy(const void *items, size_t count, size_t item_size);

// Keeps the contents, as realloc does; the added part is unspecified. `block` may be NULL. It stays
// with the scope that first allocated it.
void *memory_resize(void *block, size_t count, size_t item_size);

// Frees a block before its scope does. NULL is ignored.
void memory_free(void *block);

// Moves a block to the current scope, so that it outlives the inner one that made it. NULL is
// ignored.
void memory_adopt(void *block);

// Counts memory that a library allocates itself against the current scope's limit. If that would be
// passed, it marks the work as stopped and returns false, and the library must be refused.
bool memory_charge(int64_t bytes);
