#include "base/arena.h"

#include "base/memory.h"
#include "base/numbers.h"

enum {
    FIRST_BLOCK_SIZE = 4 << 10,
    LARGEST_BLOCK_SIZE = 512 << 10,
};

struct arena_block {
    struct arena_block *older;
    char bytes[];
};

static void add_block(struct arena *arena, size_t wanted) {
    size_t capacity = arena->capacity ? arena->capacity * 2 : FIRST_BLOCK_SIZE;
    capacity = (size_t)larger(smaller((int64_t)capacity, LARGEST_BLOCK_SIZE), (int64_t)wanted);
    struct arena_block *block = memory_allocate(1, sizeof *block + capacity);
    block->older = arena->newest;
    *arena = (struct arena){.newest = block, .capacity = capacity};
}

void *arena_allocate(struct arena *arena, size_t size) {
    size = (size + 7) & ~(size_t)7;
    if (!arena->newest || size > arena->capacity - arena->used) {
        add_block(arena, size);
    }
    void *room = arena->newest->bytes + arena->used;
    arena->used += size;
    return room;
}

struct text arena_copy(struct arena *arena, struct text text) {
    char *copy = arena_allocate(arena, text.length + 1);
    memcpy(copy, text.bytes, text.length);
    return (struct text){copy, text.length};
}

void arena_visit_blocks(const struct arena *arena, void (*visit)(void *block)) {
    for (struct arena_block *block = arena->newest, *older; block; block = older) {
        older = block->older;
        visit(block);
    }
}

void arena_free(struct arena *arena) {
    arena_visit_blocks(arena, memory_free);
    *arena = (struct arena){0};
}
