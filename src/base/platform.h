// The calls that only Linux or glibc has. A port to another system starts here.
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

#define PLATFORM_HUGE_PAGE ((size_t)2 << 20)

// The program that opens an address in the user's browser.
#define PLATFORM_OPENER "xdg-open"

// Zeroed private memory, on huge pages where the system grants them. NULL on failure.
void *platform_map(size_t size);
void *platform_remap(void *mapping, size_t old_size, size_t new_size);
void platform_unmap(void *mapping, size_t size);

// Gives the system the pages of small blocks that were freed, which malloc would keep.
void platform_return_free_memory(void);

// The processors that this process may run on, which under a scheduler is not all of them.
unsigned platform_processor_count(void);

// Where the running program's file is, with links resolved.
bool platform_program_path(char path[PATH_MAX]);

// As strcmp, but runs of digits compare as numbers: "rank2" comes before "rank10".
int platform_compare_naturally(const char *left, const char *right);

// The last place of the byte, or NULL.
const char *platform_find_last(const char *bytes, size_t length, char byte);

// A stream that hands its bytes to `write`, which returns 0 to fail. NULL without memory.
FILE *platform_open_writer(void *context, ssize_t (*write)(void *, const char *, size_t));
