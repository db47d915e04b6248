#include "io/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/platform.h"
#include "base/sort.h"

static bool examine(const char *path, struct stat *status) {
    return (strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, status) : stat(path, status)) == 0;
}

bool path_is_folder(const char *path) {
    struct stat status;
    return strcmp(path, "-") != 0 && examine(path, &status) && S_ISDIR(status.st_mode);
}

bool path_is_same_file(const char *left, const char *right) {
    struct stat left_status, right_status;
    return examine(left, &left_status) && examine(right, &right_status) &&
           left_status.st_dev == right_status.st_dev && left_status.st_ino == right_status.st_ino;
}

bool path_is_file_within(const char *path, const char *folder) {
    char real_path[PATH_MAX], real_folder[PATH_MAX];
    struct stat status;
    if (!realpath(path, real_path) || !realpath(folder, real_folder) ||
        stat(real_path, &status) != 0 || !S_ISREG(status.st_mode)) {
        return false;
    }
    size_t length = strcmp(real_folder, "/") == 0 ? 0 : strlen(real_folder);
    return strncmp(real_path, real_folder, length) == 0 && real_path[length] == '/';
}

const char *path_base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

uint64_t path_node(const char *path) {
    struct stat status;
    return examine(path, &status) ? (uint64_t)status.st_dev * 0x9E3779B97F4A7C15U + status.st_ino
                                  : 0;
}

bool path_is_set_aside(const char *path) {
    return text_ends_with(text_of(path), TEXT(".old"));
}

bool path_is_hidden(const char *path) {
    return path_base_name(path)[0] == '.';
}

static void add_file(struct file_list *list, const char *path, bool is_named) {
    struct stat status;
    int64_t size = examine(path, &status) && S_ISREG(status.st_mode) ? status.st_size : 0;
    array_push(list->files,
               (struct file_entry){.path = arena_copy(&list->paths, text_of(path)).bytes,
                                   .size = size,
                                   .is_named = is_named});
}

static int compare_naturally(const FTSENT **left, const FTSENT **right) {
    return platform_compare_naturally((*left)->fts_name, (*right)->fts_name);
}

static void end_walk(void *walk) {
    fts_close(walk);
}

// NULL at the end. A walk that ended for want of memory would pass for a smaller folder.
static FTSENT *next_entry(FTS *walk) {
    errno = 0;
    FTSENT *entry = fts_read(walk);
    if ((entry ? entry->fts_errno : errno) == ENOMEM) {
        memory_exhausted();
    }
    return entry;
}

void file_list_add(struct file_list *list, const char *path) {
    if (!path_is_folder(path)) {
        add_file(list, path, true);
        return;
    }
    char *roots[] = {(char *)path, NULL};
    struct handle *handle = handle_create(end_walk);
    FTS *walk = handle_hold(handle, fts_open(roots, FTS_LOGICAL, compare_naturally));
    for (FTSENT *entry; (entry = next_entry(walk));) {
        int kind = entry->fts_info;
        bool is_set_aside = kind == FTS_F && path_is_set_aside(entry->fts_name);
        if (entry->fts_level > 0 && (path_is_hidden(entry->fts_name) || is_set_aside)) {
            fts_set(walk, entry, FTS_SKIP);
        } else if (kind == FTS_F || kind == FTS_DNR || kind == FTS_NS || kind == FTS_SLNONE) {
            add_file(list, entry->fts_path, entry->fts_level == 0);
        }
    }
    handle_close(handle);
}

void file_list_free(struct file_list *list) {
    array_free(list->files);
    arena_free(&list->paths);
}

size_t path_read_start(const char *path, void *bytes, size_t size) {
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
    size_t count = file ? fread(bytes, 1, size, file) : 0;
    if (file) {
        fclose(file);
    }
    return count;
}

static void close_folder(void *folder) {
    closedir(folder);
}

ORDER_IF(is_named_earlier, struct file_entry,
         platform_compare_naturally(left->path, right->path) < 0)

void file_list_add_siblings(struct file_list *list, const char *path) {
    struct buffer name = {0};
    buffer_append(&name, text_between(path, path_base_name(path)));
    size_t folder_length = name.length;
    struct handle *folder = handle_create(close_folder);
    folder->object = opendir(folder_length > 0 ? name.bytes : ".");
    for (struct dirent *entry; folder->object && (entry = readdir(folder->object));) {
        name.length = folder_length;
        buffer_append(&name, text_of(entry->d_name));
        add_file(list, name.bytes, false);
    }
    handle_close(folder);
    array_sort(list->files, is_named_earlier);
}
