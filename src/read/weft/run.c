#include "read/weft/run.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

struct origin recording_origin(const char *path) {
    uint8_t head[ORIGIN_HEAD_SIZE];
    return origin_parse(head, path_read_start(path, head, sizeof head));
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
void recording_add_sequels(struct file_list *list, const char *path) {
    struct origin first = recording_origin(path);
    if (!first.is_continued) {
        return;
    }
    struct stat status;
    char target[PATH_MAX];
    bool is_link = lstat(path, &status) == 0 && S_ISLNK(status.st_mode) && realpath(path, target);
    struct file_list siblings = {0};
    file_list_add_siblings(&siblings, is_link ? target : path);
    for (size_t index = 0; index < siblings.files.count; index++) {
        const char *sibling = siblings.files.items[index].path;
        struct origin next = recording_origin(sibling);
        if (next.run == first.run && next.process == first.process && next.birth == first.birth &&
            next.started_ns > first.started_ns && !next.is_empty && !path_is_hidden(sibling) &&
            !is_listed(list, sibling)) {
            file_list_add(list, sibling);
        }
    }
    file_list_free(&siblings);
}
