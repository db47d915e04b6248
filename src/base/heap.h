// How a scope keeps track of its blocks. Private to memory.c and scope.c.
#pragma once

#include <pthread.h>

#include "base/scope.h"

// Precedes every block. Its size keeps the block aligned for any type.
struct block_header {
    _Alignas(max_align_t) struct block_header *previous;
    struct block_header *next;
    struct heap *heap; // NULL for a block that was made outside any scope
    size_t size;       // of the header and the block together
};

// A list of blocks. Each thread of a scope allocates from one of its own, so the lock is contended
// only when one thread frees another's block.
struct heap {
    pthread_mutex_t lock;
    struct block_header ring; // its `next` is the newest block
    struct budget *budget;
};

// NULL outside any scope.
struct heap *scope_heap_for_blocks(void);

// Like memory_allocate, for one item. The heap may be NULL.
void *heap_allocate(struct heap *heap, size_t size);
