#include "record/platform.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "record/checksum.h"

const char *weft_platform_program_name(void) {
    return program_invocation_short_name;
}

const char *weft_platform_trusted_variable(const char *name) {
    return secure_getenv(name);
}

static void read_small_file(const char *path, char *text, size_t size) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor >= 0) {
        ssize_t length = read(descriptor, text, size - 1);
        text[length > 0 ? length : 0] = '\0';
        close(descriptor);
    }
}

// The start time is the twentieth field after the program's name, and counts from the boot.
uint64_t weft_platform_process_birth(void) {
    char status[1024] = "";
    char boot[64] = "";
    read_small_file("/proc/self/stat", status, sizeof status);
    read_small_file("/proc/sys/kernel/random/boot_id", boot, sizeof boot);
    const char *field = strrchr(status, ')');
    for (int index = 0; index < 20 && field; index++) {
        field = strchr(field + 1, ' ');
    }
    return field ? strtoull(field, NULL, 10) << 32 | weft_checksum(0, boot, strlen(boot)) : 0;
}

bool weft_platform_is_only_thread(void) {
    struct stat threads;
    return stat("/proc/self/task", &threads) == 0 && threads.st_nlink == 2 + 1;
}

bool weft_platform_is_descriptor_link(const struct stat *link) {
    struct stat descriptors;
    return stat("/proc/self/fd", &descriptors) == 0 && descriptors.st_dev == link->st_dev;
}

void weft_platform_list_folder(int folder, void (*take_name)(void *context, const char *name),
                               void *context) {
    _Alignas(struct dirent64) char entries[2048];
    for (long size; (size = syscall(SYS_getdents64, folder, entries, sizeof entries)) > 0;) {
        for (long at = 0; at < size;) {
            unsigned short length;
            memcpy(&length, entries + at + offsetof(struct dirent64, d_reclen), sizeof length);
            take_name(context, entries + at + offsetof(struct dirent64, d_name));
            at += length;
        }
    }
}

uint64_t weft_platform_thread_id(void) {
    return (uint64_t)syscall(SYS_gettid);
}

void weft_platform_thread_name(char name[PLATFORM_THREAD_NAME_SIZE]) {
    prctl(PR_GET_NAME, name);
}

void weft_platform_name_thread(const char *name) {
    pthread_setname_np(pthread_self(), name);
}

// The kernel still counts a main thread that has exited, but has no program for it.
bool weft_platform_is_last_thread(void) {
    struct stat threads;
    char unused;
    return stat("/proc/self/task", &threads) == 0 && threads.st_nlink == 2 + 2 &&
           readlink("/proc/self/exe", &unused, 1) < 0 && errno == ENOENT;
}

void weft_platform_condition_create(pthread_cond_t *condition) {
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(condition, &attributes);
    pthread_condattr_destroy(&attributes);
}

void weft_platform_list_clocks(char *names, size_t size) {
    read_small_file("/sys/devices/system/clocksource/clocksource0/available_clocksource", names,
                    size);
}

int weft_platform_rename_unless_taken(const char *from, const char *to) {
    if (renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0) {
        return 0;
    }
    // NFS has only the older way.
    return errno != EEXIST && link(from, to) == 0 && unlink(from) == 0 ? 0 : errno;
}

int weft_platform_reserve(int descriptor, off_t start, off_t size) {
    return posix_fallocate(descriptor, start, size);
}
