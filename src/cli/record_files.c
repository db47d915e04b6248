#include "cli/record_files.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "cli/output.h"
#include "read/weft/run.h"
#include "record/names.h"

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
    const char *name = path_base_name(path);
    char folder[PATH_MAX];
    if (!realpath(name > path ? text_printf("%.*s", (int)(name - path), path).bytes : ".",
                  folder) ||
        access(folder, W_OK | X_OK) != 0) {
        return error_set(error, "cannot write %s: %s.", path, strerror(errno));
    }
    setenv("WEFT_OUTPUT", text_printf("%s/%s", folder, name).bytes, true);
    return true;
}

bool record_files_prepare(struct record_files *files, const char *path, struct error *error) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    *files = (struct record_files){.run = (int64_t)now.tv_sec * 1000000000 + now.tv_nsec};
    bool is_descriptor = output_follow_links(path, &files->path);
    if (!check_existing(path, is_descriptor, error) || !export_path(files->path.bytes, error)) {
        return false;
    }
    setenv("WEFT_RUN", text_printf("%" PRId64, files->run).bytes, true);
    return true;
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
    bool has_path = is_new(files, recording_origin(path));
    if (has_path) {
        file_list_add(&list, path);
    }
    struct file_list siblings = {0};
    file_list_add_siblings(&siblings, path);
    for (size_t index = 0; index < siblings.files.count; index++) {
        const char *sibling = siblings.files.items[index].path;
        if (path_infix(path_base_name(sibling), path, "")) {
            struct origin origin = recording_origin(sibling);
            if (is_new(files, origin) &&
                (has_path || !origin.is_empty || !remove_if_abandoned(sibling))) {
                file_list_add(&list, sibling);
            }
        }
    }
    return list;
}
