// A .weft file being written. It is made under a hidden name and renamed into place, and only ever
// grows, because a process that maps a file dies when the file is truncated.
//
// Functions return 0 or an errno value. Appending and mapping are safe from any thread.
#pragma once

#include <limits.h>
#include <pthread.h>
#include <sys/stat.h>

#include "record/bytes.h"
#include "record/names.h"

enum {
    MOST_NAMES_TRIED = 1000,
    ANY_WRITE_PERMISSION = S_IWUSR | S_IWGRP | S_IWOTH,
};

struct file {
    pthread_mutex_t lock;
    int descriptor; // -1 once closed
    struct stat identity;
    off_t size;
    bool is_waiting;            // for the name that an earlier run has; see family.h
    char wanted_path[PATH_MAX]; // absolute
    char path[PATH_MAX];        // the one it got
    char hidden_path[PATH_MAX]; // empty once it is in place
};

// Makes the path absolute, and follows its links. Fails if what it leads to may not be replaced.
int weft_path_resolve(char *result, const char *path);

// The path has been resolved. The file gets the permissions of any that is there, or else `mode`
// less the umask. It must be closed either way.
int weft_file_create(struct file *file, const char *path, mode_t mode);

bool weft_file_is_at(const struct file *file, const char *path);

// Whether the file has the name that it wanted, which another process may have given it.
bool weft_file_find_at_head(struct file *file);

// Puts the file in the place of `old`, unless that has been moved or replaced.
int weft_file_supersede(struct file *file, const struct file *old);

// Appends all of the bytes or none.
int weft_file_append(struct file *file, const struct bytes *bytes);

// Appends a part of another file.
int weft_file_append_from(struct file *file, const struct file *source, off_t start, off_t end);

struct extent {
    off_t padding; // where the zeros start that put the rest on a page boundary
    off_t start, end;
};

// Appends `count` empty slots of `size` bytes each, and reserves their room on the disk.
int weft_file_add_slots(struct file *file, size_t count, size_t size, struct extent *extent);

// Shared and writable, or NULL.
void *weft_file_map(const struct file *file, off_t offset, size_t size);

// Removes the file if it never got its name.
void weft_file_close(struct file *file);

// In a forked child: closes the descriptor, and leaves the rest to the parent.
void weft_file_disown(struct file *file);

// Writes `path` with ".infix" before its extension to `result`, which has PATH_MAX bytes.
int weft_path_insert(char *result, const char *path, const char *infix);
