// The recorder's calls that only Linux or glibc has. A port to another system starts here. None is
// made for an ordinary event.
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>
#include <sys/types.h>

#define PLATFORM_THREAD_NAME_SIZE 16

const char *weft_platform_program_name(void);

// As getenv, but NULL in a program that has more rights than whoever started it.
const char *weft_platform_trusted_variable(const char *name);

// Differs between two processes that get one id, and is kept by an exec. 0 if unknown.
uint64_t weft_platform_process_birth(void);

bool weft_platform_is_only_thread(void);

// Whether lstat found a link like /proc/self/fd/1.
bool weft_platform_is_descriptor_link(const struct stat *link);

// Calls `take_name` with each name in the open folder. Unlike readdir, it does not allocate.
void weft_platform_list_folder(int folder, void (*take_name)(void *context, const char *name),
                               void *context);

// These four are about the calling thread.
uint64_t weft_platform_thread_id(void);
void weft_platform_thread_name(char name[PLATFORM_THREAD_NAME_SIZE]);
void weft_platform_name_thread(const char *name);
bool weft_platform_is_last_thread(void); // the main one, and every other, has exited

// One whose deadlines are on the monotonic clock.
void weft_platform_condition_create(pthread_cond_t *condition);

// The kernel's clock sources, each followed by a space. Leaves the text as it is if they are
// hidden.
void weft_platform_list_clocks(char *names, size_t size);

// These two return 0 or an error's number.
int weft_platform_rename_unless_taken(const char *from, const char *to);
int weft_platform_reserve(int descriptor, off_t start, off_t size);
