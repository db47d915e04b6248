// Usage: starve FILE
// Reads the file, and fails each allocation in turn, weft's own and its libraries': the process
// forks at every one, and it is the child that is refused. A child must stop as out of memory, or
// arrive at the same trace. Prints how many allocations there were, and how many stopped a child.
#include <dlfcn.h>
#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "exercise.h"
#include "io/database_memory.h"
#include "read/whole_file.h"
#include "write/columns/columns_file.h"

enum {
    STATUS_SAME,
    STATUS_DIFFERENT,
    STATUS_EXHAUSTED,
};

enum {
    MOST_CHILDREN = 16
};

static bool is_forking, is_child;
static size_t allocation_count, ended_count, exhausted_count, wrong_count;

static void wait_for_children(size_t most_left) {
    for (; allocation_count - ended_count > most_left; ended_count++) {
        int status = 0;
        bool has_exited = wait(&status) > 0 && WIFEXITED(status);
        if (has_exited && WEXITSTATUS(status) == STATUS_EXHAUSTED) {
            exhausted_count++;
        } else if (!has_exited || WEXITSTATUS(status) != STATUS_SAME) {
            wrong_count++;
            fprintf(stderr, "one of the allocations up to %zu ended with status 0x%x\n",
                    allocation_count, status);
        }
    }
}

static bool is_refused(void) {
    if (!is_forking) {
        return false;
    }
    allocation_count++;
    if (fork() == 0) {
        is_forking = false;
        is_child = true;
        errno = ENOMEM;
        return true;
    }
    wait_for_children(MOST_CHILDREN);
    return false;
}

// libarchive 3.6 crashes without some of its own blocks, or xz's, which no caller can mend.
static bool is_spared(const void *caller) {
    Dl_info place;
    return is_forking && dladdr(caller, &place) &&
           (strstr(place.dli_fname, "libarchive") || strstr(place.dli_fname, "liblzma"));
}

#define IS_REFUSED() (!is_spared(__builtin_return_address(0)) && is_refused())

// NOLINTBEGIN: glibc and the linker choose these names.
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void *__real_platform_map(size_t size);
void *__wrap_platform_map(size_t size);
void *__real_platform_remap(void *mapping, size_t old_size, size_t new_size);
void *__wrap_platform_remap(void *mapping, size_t old_size, size_t new_size);
locale_t __real_newlocale(int categories, const char *name, locale_t base);
locale_t __wrap_newlocale(int categories, const char *name, locale_t base);

// It allocates under a lock that a forked child could not release.
locale_t __wrap_newlocale(int categories, const char *name, locale_t base) {
    if (is_refused()) {
        return (locale_t)0;
    }
    bool was_forking = is_forking;
    is_forking = false;
    locale_t locale = __real_newlocale(categories, name, base);
    is_forking = was_forking;
    return locale;
}

void *malloc(size_t size) {
    return IS_REFUSED() ? NULL : __libc_malloc(size);
}

void *calloc(size_t count, size_t size) {
    return IS_REFUSED() ? NULL : __libc_calloc(count, size);
}

void *realloc(void *block, size_t size) {
    return IS_REFUSED() ? NULL : __libc_realloc(block, size);
}

void *__wrap_platform_map(size_t size) {
    return is_refused() ? NULL : __real_platform_map(size);
}

void *__wrap_platform_remap(void *mapping, size_t old_size, size_t new_size) {
    return is_refused() ? NULL : __real_platform_remap(mapping, old_size, new_size);
}
// NOLINTEND

static void stop(enum exhaustion cause) {
    _exit(cause == EXHAUSTED_SYSTEM ? STATUS_EXHAUSTED : STATUS_DIFFERENT);
}

// The whole trace with its health, as a .weft file. Release the bytes with free.
static struct text read_and_describe(struct text input, bool forks) {
    struct trace trace;
    struct error error;
    is_forking = forks;
    bool is_loaded = load_bytes(input, &trace, &error);
    is_forking = false;
    if (!is_loaded) {
        fprintf(stderr, "%s\n", error.message);
        _exit(STATUS_DIFFERENT);
    }
    char *bytes = NULL;
    size_t length = 0;
    FILE *file = open_memstream(&bytes, &length);
    columns_file_write(file, &trace, 1);
    fclose(file);
    trace_free(&trace);
    return (struct text){bytes, length};
}

int main(int count, char **arguments) {
    memory_set_exhaustion_handler(stop);
    database_share_allocator();
    struct error error;
    struct stream *stream = stream_open(count > 1 ? arguments[1] : "-", NULL, &error);
    if (!stream) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    struct buffer input = read_whole_stream(stream);
    stream_close(stream);
    struct text expected = read_and_describe(buffer_text(&input), false);
    struct text found = read_and_describe(buffer_text(&input), true);
    if (is_child) {
        _exit(text_equal(found, expected) ? STATUS_SAME : STATUS_DIFFERENT);
    }
    wait_for_children(0);
    printf("%zu %zu\n", allocation_count, exhausted_count);
    free((char *)expected.bytes);
    free((char *)found.bytes);
    buffer_free(&input);
    return wrong_count > 0;
}
