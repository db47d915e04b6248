// The paths of a tree while it is made. Private to this folder.
#pragma once

#include "base/map.h"
#include "questions/common/walk.h"
#include "questions/tree/tree.h"

struct path {
    uint32_t parent, group, depth;
    bool is_match; // the name of one of its spans is selected
    bool is_kept;
    bool is_work;
    int64_t count, total_ns, self_ns;
    int64_t work_ns, work_self_ns;
    uint32_t label;
    int64_t longest_ns, hits, misses;
};

typedef ARRAY(struct path) path_array;

// Paths in the order of their creation, so that a parent comes before its children.
struct forest {
    const struct selection *selection;
    struct grouping *grouping;
    path_array paths;
    struct map children;         // by parent and group
    int64_t self_ns[SIDE_COUNT]; // of work
    bool is_of_launches; // every time in it is a device's, and the host's paths only lead there
};

static inline uint32_t forest_find_path(struct forest *forest, uint32_t parent, uint32_t group) {
    uint32_t *index = map_at(&forest->children, parent, group);
    if (*index == NO_INDEX) {
        *index = (uint32_t)forest->paths.count;
        uint32_t depth = parent == NO_INDEX ? 0 : forest->paths.items[parent].depth + 1;
        array_push(forest->paths, (struct path){.parent = parent, .group = group, .depth = depth});
    }
    return *index;
}

static inline bool forest_is_launcher(const struct forest *forest, const struct path *path) {
    return forest->is_of_launches && forest->grouping->groups.items[path->group].side == SIDE_HOST;
}

static inline void path_add_times(struct path *path, int64_t count, int64_t total_ns,
                                  int64_t self_ns) {
    path->count += count;
    path->total_ns = add_saturating(path->total_ns, total_ns);
    path->self_ns = add_saturating(path->self_ns, self_ns);
}

static inline void path_add_work(struct path *path, int64_t work_ns, int64_t work_self_ns) {
    path->is_work = true;
    path->work_ns = add_saturating(path->work_ns, work_ns);
    path->work_self_ns = add_saturating(path->work_self_ns, work_self_ns);
}

// Fills an empty forest with the work of devices, under the host's stacks that launched it. It adds
// groups for the frames that are not named after a span.
void forest_merge_launches(struct forest *forest, bool keeps_every_frame);
