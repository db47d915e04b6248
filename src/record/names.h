// How related recordings are named: run.weft, run.1234.weft, run.frame-7.weft, run.weft.old.
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <string.h>

#define OLD_ENDING ".old"

enum {
    ROOM_FOR_INFIX = 48,
    LONGEST_EXTENSION = 32,
};

static inline size_t path_folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

static inline size_t path_stem_length(const char *path) {
    const char *name = path + path_folder_length(path);
    const char *dot = strrchr(name, '.');
    return dot && dot > name && strlen(dot) <= LONGEST_EXTENSION ? (size_t)(dot - path)
                                                                 : strlen(path);
}

// How much of the path its relatives start with: the stem, unless their names would be too long.
static inline size_t path_shared_length(const char *path) {
    size_t stem = path_stem_length(path);
    size_t most = path_folder_length(path) + NAME_MAX - ROOM_FOR_INFIX - strlen(path + stem);
    for (int step = 0; step < 3 && most < stem && (path[most] & 0xC0) == 0x80; step++) {
        most--; // not within a character
    }
    return most < stem ? most : stem;
}

// If the name is that of a relative of the path, followed by `ending`, where its process's id or
// its frame starts. Otherwise NULL.
static inline const char *path_infix(const char *name, const char *path, const char *ending) {
    size_t folder = path_folder_length(path);
    size_t shared = path_shared_length(path) - folder;
    if (strncmp(name, path + folder, shared) != 0 || name[shared] != '.') {
        return NULL;
    }
    const char *extension = path + path_stem_length(path);
    const char *infix = name + shared + 1;
    const char *end = infix + strspn(infix, "0123456789.");
    if (strncmp(end, "frame-", strlen("frame-")) == 0) {
        end += strlen("frame-");
        end += strspn(end, "-0123456789");
    }
    end -= end[-1] == '.';
    bool has_extension = strncmp(end, extension, strlen(extension)) == 0;
    return end > infix && has_extension && strcmp(end + strlen(extension), ending) == 0 ? infix
                                                                                        : NULL;
}
