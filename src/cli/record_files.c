#include "cli/record_files.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/platform.h"
#include "io/output.h"
#include "record/names.h"
#include "record/origin.h"

static struct text folder_of(const char *path) {
    return text_between(path, path_base_name(path));
}

static void append_folder(struct buffer *folder, const char *path) {
    buffer_append(folder, folder_of(path).length > 0 ? folder_of(path) : TEXT("."));
}

static int compare_naturally(const struct dirent **left, const struct dirent **right) {
    return platform_compare_naturally((*left)->d_name, (*right)->d_name);
}

static bool check_existing(const char *path, bool is_descriptor, struct error *error) {
    struct stat existing;
    bool exists = stat(path, &existing) == 0;
    if (is_descriptor || strcmp(path, "-") == 0 || !path_base_name(path)[0] ||
        (exists && !S_ISREG(existing.st_mode))) {
        return error_set(error, "cannot record to \"%s\": a recording needs a regular file.", path);
    }
    return output_check_writable(path, error);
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

bool record_files_prepare(struct record_files *files, const char *path, struct error *error) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    *files = (struct record_files){.run = (int64_t)now.tv_sec * 1000000000 + now.tv_nsec};
    bool is_descriptor = output_follow_links(path, &files->path);
    if (!check_existing(path, is_descriptor, error) || !export_path(files->path.bytes, error)) {
        record_files_free(files);
        return false;
    }
    char run[32];
    snprintf(run, sizeof run, "%" PRId64, files->run);
    setenv("WEFT_RUN", run, true);
    return true;
}

static struct origin read_origin(const char *path) {
    uint8_t head[ORIGIN_HEAD_SIZE];
    return origin_parse(head, output_read_start(path, head, sizeof head));
}

// A file that names no run is judged by when it began.
static bool is_new(const struct record_files *files, struct origin origin) {
    return origin.run ? origin.run == files->run : origin.started_ns >= files->run;
}

// A process that is still recording holds its file's lock.
static bool remove_if_abandoned(const char *path) {
    FILE *file = fopen(path, "re");
    bool is_removed = file && flock(fileno(file), LOCK_SH | LOCK_NB) == 0 && unlink(path) == 0;
    if (file) {
        fclose(file);
    }
    return is_removed;
}

struct file_list record_files_find_new(const struct record_files *files) {
    const char *path = files->path.bytes;
    struct file_list list = {0};
    bool has_path = is_new(files, read_origin(path));
    if (has_path) {
        file_list_add(&list, path);
    }
    struct buffer name = {0};
    append_folder(&name, path);
    struct dirent **entries = NULL;
    int count = scandir(name.bytes, &entries, NULL, compare_naturally);
    for (int index = 0; index < count; index++) {
        if (path_infix(entries[index]->d_name, path, "")) {
            name.length = 0;
            buffer_append(&name, folder_of(path));
            buffer_append(&name, text_of(entries[index]->d_name));
            struct origin origin = read_origin(name.bytes);
            if (is_new(files, origin) &&
                (has_path || !origin.is_empty || !remove_if_abandoned(name.bytes))) {
                file_list_add(&list, name.bytes);
            }
        }
        free(entries[index]);
    }
    free(entries);
    buffer_free(&name);
    return list;
}

static bool is_listed(const struct file_list *list, const char *path) {
    for (size_t index = 0; index < list->files.count; index++) {
        if (path_is_same_file(list->files.items[index].path, path)) {
            return true;
        }
    }
    return false;
}

// The parts are known by what they hold, since they may have been renamed or set aside.
void record_files_add_sequels(struct file_list *list, const char *path) {
    struct origin first = read_origin(path);
    if (!first.is_continued) {
        return;
    }
    struct buffer real = {0}, name = {0};
    output_follow_links(path, &real);
    append_folder(&name, real.bytes);
    struct dirent **entries = NULL;
    int count = scandir(name.bytes, &entries, NULL, compare_naturally);
    for (int index = 0; index < count; index++) {
        name.length = 0;
        buffer_append(&name, folder_of(real.bytes));
        buffer_append(&name, text_of(entries[index]->d_name));
        struct origin next = read_origin(name.bytes);
        if (next.run == first.run && next.process == first.process && next.birth == first.birth &&
            next.started_ns > first.started_ns && !next.is_empty && !path_is_hidden(name.bytes) &&
            !is_listed(list, name.bytes)) {
            file_list_add(list, name.bytes);
        }
        free(entries[index]);
    }
    free(entries);
    buffer_free(&name);
    buffer_free(&real);
}

void record_files_free(struct record_files *files) {
    buffer_free(&files->path);
}
