#include "base/platform.h"

#include <malloc.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

void *platform_map(size_t size) {
    void *mapping = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED) {
        return NULL;
    }
    madvise(mapping, size, MADV_HUGEPAGE); // only advice: small pages work too
    return mapping;
}

void *platform_remap(void *mapping, size_t old_size, size_t new_size) {
    void *moved = mremap(mapping, old_size, new_size, MREMAP_MAYMOVE);
    return moved == MAP_FAILED ? NULL : moved;
}

void platform_unmap(void *mapping, size_t size) {
    munmap(mapping, size);
}

void platform_return_free_memory(void) {
    malloc_trim(0);
}

unsigned platform_processor_count(void) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) {
        return 1;
    }
    return (unsigned)CPU_COUNT(&allowed);
}

bool platform_program_path(char path[PATH_MAX]) {
    return realpath("/proc/self/exe", path) != NULL;
}

int platform_compare_naturally(const char *left, const char *right) {
    return strverscmp(left, right);
}

const char *platform_find_last(const char *bytes, size_t length, char byte) {
    return memrchr(bytes, byte, length);
}

FILE *platform_open_writer(void *context, ssize_t (*write)(void *, const char *, size_t)) {
    return fopencookie(context, "w", (cookie_io_functions_t){.write = write});
}
