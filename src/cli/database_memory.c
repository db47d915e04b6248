// Makes --max-memory cover SQLite's memory too. It changes SQLite for the whole process, so the
// program may do it and the library may not.
#include <malloc.h>
#include <sqlite3.h>
#include <stdlib.h>

#include "cli/command.h"

// SQLite asks for nearly 2 GiB at most, which a whole number of pages may exceed.
static int capacity(void *block) {
    size_t size = malloc_usable_size(block);
    return size < INT32_MAX ? (int)size : INT32_MAX;
}

static void *resize(void *block, int size) {
    int old_size = capacity(block);
    if (!memory_charge(size - old_size)) {
        return NULL;
    }
    void *moved = realloc(block, (size_t)size);
    // A block may be a little larger than was asked for, and is later released at that size.
    memory_charge((moved ? capacity(moved) : old_size) - size);
    return moved;
}

static void *allocate(int size) {
    return resize(NULL, size);
}

static void release(void *block) {
    memory_charge(-capacity(block));
    free(block);
}

static int round_up(int size) {
    return (size + 7) & ~7;
}

static int start(void *context) {
    (void)context;
    return SQLITE_OK;
}

void database_count_memory(void) {
    sqlite3_mem_methods methods = {.xMalloc = allocate,
                                   .xFree = release,
                                   .xRealloc = resize,
                                   .xSize = capacity,
                                   .xRoundup = round_up,
                                   .xInit = start};
    sqlite3_config(SQLITE_CONFIG_MALLOC, &methods);
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0); // its own count takes a lock for each block
}
