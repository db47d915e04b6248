#include "cli/record_files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/platform.h"
#include "record/format.h"

static struct text folder_of(const char *path) {
    return text_between(path, path_base_name(path));
}

static void append_folder(struct buffer *folder, const char *path) {
    buffer_append(folder, folder_of(path).length > 0 ? folder_of(path) : TEXT("."));
}

// Whether the name is that of the path with a process's number before its extension.
static bool is_related(struct text name, const char *path) {
    const char *stem_end = path + path_stem_length(path);
    struct text stem = text_between(path_base_name(path), stem_end);
    struct text extension = text_of(stem_end);
    return name.length > stem.length + extension.length + 1 && text_starts_with(name, stem) &&
           text_ends_with(name, extension) && name.bytes[stem.length] == '.' &&
           strspn(name.bytes + stem.length, ".0123456789") >=
               name.length - stem.length - extension.length;
}

static int compare_naturally(const struct dirent **left, const struct dirent **right) {
    return platform_compare_naturally((*left)->d_name, (*right)->d_name);
}

static struct strings list_related(const char *path) {
    struct strings related = {0};
    struct buffer name = {0};
    append_folder(&name, path);
    struct dirent **entries = NULL;
    int count = scandir(name.bytes, &entries, NULL, compare_naturally);
    for (int index = 0; index < count; index++) {
        if (is_related(text_of(entries[index]->d_name), path)) {
            name.length = 0;
            buffer_append(&name, folder_of(path));
            buffer_append(&name, text_of(entries[index]->d_name));
            strings_intern(&related, buffer_text(&name));
        }
        free(entries[index]);
    }
    free(entries);
    buffer_free(&name);
    return related;
}

static bool check_existing(const char *path, struct error *error) {
    struct stat existing;
    bool exists = stat(path, &existing) == 0;
    if (strcmp(path, "-") == 0 || !path_base_name(path)[0] ||
        (exists && !S_ISREG(existing.st_mode))) {
        return error_set(error, "cannot record to \"%s\": a recording needs a regular file.", path);
    }
    return (exists ? access(path, W_OK) == 0 : errno == ENOENT) ||
           error_set(error, "cannot write %s: %s.", path, strerror(errno));
}

// The program may change its folder, so it is given the whole path.
static bool export_path(const char *path, struct error *error) {
    struct buffer whole = {0};
    append_folder(&whole, path);
    char folder[PATH_MAX];
    bool is_writable = realpath(whole.bytes, folder) && access(folder, W_OK | X_OK) == 0;
    if (is_writable) {
        whole.length = 0;
        buffer_printf(&whole, "%s/%s", folder, path_base_name(path));
        setenv("WEFT_OUTPUT", whole.bytes, true);
    } else {
        error_set(error, "cannot write %s: %s.", path, strerror(errno));
    }
    buffer_free(&whole);
    return is_writable;
}

static ino_t earlier_inode(const struct record_files *files) {
    struct stat earlier;
    return fstat(files->earlier_file, &earlier) == 0 ? earlier.st_ino : 0;
}

bool record_files_prepare(struct record_files *files, const char *path, struct error *error) {
    struct stat link;
    char target[PATH_MAX];
    if (lstat(path, &link) == 0 && S_ISLNK(link.st_mode) && realpath(path, target)) {
        path = target;
    }
    if (!check_existing(path, error) || !export_path(path, error)) {
        return false;
    }
    *files = (struct record_files){.earlier_file = open(path, O_RDONLY | O_CLOEXEC),
                                   .earlier = list_related(path)};
    buffer_append(&files->path, text_of(path));
    char inode[32];
    snprintf(inode, sizeof inode, "%ju", (uintmax_t)earlier_inode(files));
    setenv("WEFT_REPLACES", inode, true);
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    char run[32];
    snprintf(run, sizeof run, "%" PRId64, (int64_t)now.tv_sec * 1000000000 + now.tv_nsec);
    setenv("WEFT_RUN", run, true);
    return true;
}

struct file_list record_files_find_new(const struct record_files *files) {
    struct file_list list = {0};
    struct stat now;
    if (stat(files->path.bytes, &now) == 0 && now.st_ino != earlier_inode(files)) {
        file_list_add(&list, files->path.bytes);
    }
    struct strings related = list_related(files->path.bytes);
    for (string_id id = 1; id < strings_count(&related); id++) {
        struct text path = strings_text(&related, id);
        if (strings_find(&files->earlier, path) == NO_INDEX) {
            file_list_add(&list, path.bytes);
        }
    }
    strings_free(&related);
    return list;
}

void record_files_free(struct record_files *files) {
    if (files->earlier_file >= 0) {
        close(files->earlier_file);
    }
    buffer_free(&files->path);
    strings_free(&files->earlier);
}
