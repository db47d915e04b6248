#include "questions/tree/tree.h"

#include "base/sort.h"
#include "questions/tree/forest.h"

// A walk through every track, which fills a forest.
struct tree_walk {
    struct forest *forest;
    bool is_track_apart;    // the current track is an async lane, whose spans are not work
    uint32_t *path_of_span; // one more than its index; NULL unless there are hits to count
};

static void free_forest(struct forest *forest) {
    array_free(forest->paths);
    map_free(&forest->children);
}

// Whose time the path has.
static enum side side_of(const struct forest *forest, const struct path *path) {
    return forest->is_of_launches ? SIDE_DEVICE : forest->grouping->groups.items[path->group].side;
}

static inline void enter_span(void *context, uint32_t track, struct visit *visit) {
    struct forest *forest = ((struct tree_walk *)context)->forest;
    visit->note = forest_find_path(forest, visit->note,
                                   grouping_of_span(forest->grouping, track, visit->span));
}

static inline void leave_span(void *context, uint32_t track, struct visit *visit) {
    (void)track;
    struct tree_walk *walk = context;
    struct forest *forest = walk->forest;
    const struct selection *selection = forest->selection;
    struct path *path = &forest->paths.items[visit->note];
    path_add_times(path, 1, visit->duration_ns, visit->self_ns);
    if (visit->work_depth == visit->depth && !walk->is_track_apart) {
        path_add_work(path, visit->duration_ns, visit->self_ns);
    }
    uint32_t label = selection->trace->spans.label[visit->span];
    path->is_match |= selection->has_label[label];
    path->hits += selection->trace->labels.items[label].cache == CACHE_HIT;
    path->misses += selection->trace->labels.items[label].cache == CACHE_MISS;
    if (visit->duration_ns >= path->longest_ns) {
        path->longest_ns = visit->duration_ns;
        path->label = label;
    }
    if (walk->path_of_span) {
        walk->path_of_span[visit->span] = visit->note + 1;
    }
}

static void give_hits_to_callers(struct tree_walk *walk) {
    struct forest *forest = walk->forest;
    const struct trace *trace = forest->selection->trace;
    for (size_t index = 0; index < trace->hits.count && walk->path_of_span; index++) {
        const struct cache_hits *hits = &trace->hits.items[index];
        uint32_t caller =
            hits->track == NO_INDEX ? NO_INDEX : trace_span_at(trace, hits->track, hits->time_ns);
        if (caller != NO_INDEX && walk->path_of_span[caller] > 0) {
            forest->paths.items[walk->path_of_span[caller] - 1].hits += hits->count;
        }
    }
    memory_free(walk->path_of_span);
}

static void merge_spans(struct forest *forest, bool counts_hits) {
    const struct selection *selection = forest->selection;
    struct tree_walk walk = {.forest = forest};
    if (counts_hits && selection->trace->hits.count > 0) {
        walk.path_of_span = memory_allocate(selection->trace->spans.count, sizeof(uint32_t));
    }
    walk_stack stack = {0};
    bool has_async = walk_sets_async_apart(selection);
    for (uint32_t track = 0; track < selection->trace->tracks.count; track++) {
        walk.is_track_apart = has_async && track_is_host_async(selection->trace, track);
        walk_track(selection, track, &stack, enter_span, leave_span, &walk);
    }
    give_hits_to_callers(&walk);
    for (size_t index = forest->paths.count; index-- > 0;) {
        const struct path *path = &forest->paths.items[index];
        int64_t *self_ns = &forest->self_ns[side_of(forest, path)];
        *self_ns = add_saturating(*self_ns, path->work_self_ns);
        if (path->parent != NO_INDEX && !forest->paths.items[path->parent].is_work) {
            int64_t *held_ns = &forest->paths.items[path->parent].work_ns;
            *held_ns = add_saturating(*held_ns, path->work_ns);
        }
    }
}

static struct forest grow_forest(const struct selection *selection, struct grouping *grouping,
                                 struct tree_options options) {
    struct forest forest = {.selection = selection, .grouping = grouping};
    if (options.is_of_launches) {
        forest_merge_launches(&forest, options.keeps_every_frame);
    } else {
        merge_spans(&forest, options.counts_hits);
    }
    return forest;
}

// Keeps the matches, with all that they call and all that calls them.
static void keep_matching_paths(struct forest *forest) {
    struct path *paths = forest->paths.items;
    for (size_t index = 0; index < forest->paths.count; index++) {
        uint32_t parent = paths[index].parent;
        paths[index].is_kept =
            paths[index].is_match || (parent != NO_INDEX && paths[parent].is_kept);
    }
    for (size_t index = forest->paths.count; index-- > 0;) {
        if (paths[index].is_kept && paths[index].parent != NO_INDEX) {
            paths[paths[index].parent].is_kept = true;
        }
    }
}

// A launcher has no self time, so it starts a chain only if it is asked for by name. It then has
// all the time below it, which must not be counted again where it calls itself.
static bool starts_chain(const struct forest *forest, const struct path *path) {
    if (!path->is_match || !forest_is_launcher(forest, path)) {
        return path->is_match;
    }
    bool is_outermost = forest->selection->filter.match != NULL;
    uint32_t caller = path->parent;
    for (size_t depth = 0;
         is_outermost && caller != NO_INDEX && depth < TREE_DEFAULT_INVERTED_DEPTH; depth++) {
        is_outermost = forest->paths.items[caller].group != path->group;
        caller = forest->paths.items[caller].parent;
    }
    return is_outermost;
}

static void invert(struct forest *forest, size_t max_depth) {
    struct forest calls = *forest;
    forest->paths = (path_array){0};
    forest->children = (struct map){0};
    for (uint32_t index = 0; index < calls.paths.count; index++) {
        const struct path *callee = &calls.paths.items[index];
        uint32_t node = NO_INDEX;
        uint32_t caller = starts_chain(&calls, callee) ? index : NO_INDEX;
        int64_t work_ns =
            forest_is_launcher(&calls, callee) ? callee->work_ns : callee->work_self_ns;
        for (size_t depth = 0; caller != NO_INDEX && depth < max_depth; depth++) {
            node = forest_find_path(forest, node, calls.paths.items[caller].group);
            struct path *path = &forest->paths.items[node];
            path_add_times(path, callee->count, callee->total_ns, callee->self_ns);
            path->work_ns = add_saturating(path->work_ns, work_ns);
            path->label = calls.paths.items[caller].label;
            path->is_work |= callee->is_work && calls.paths.items[caller].is_work;
            path->is_kept = true;
            caller = calls.paths.items[caller].parent;
        }
    }
    free_forest(&calls);
}

static struct tree_node describe(const struct forest *forest, uint32_t index) {
    const struct path *path = &forest->paths.items[index];
    const struct group *group = &forest->grouping->groups.items[path->group];
    return (struct tree_node){
        .name = group->name,
        .side = side_of(forest, path),
        .is_launcher = forest_is_launcher(forest, path),
        .group = path->group,
        .depth = path->depth,
        .is_work = path->is_work,
        .work_ns = path->work_ns,
        .count = path->count,
        .total_ns = path->total_ns,
        .self_ns = path->self_ns,
        .label = path->label,
        .hits = path->hits,
        .misses = path->misses,
        .share =
            path->is_work ? share_of(path->work_ns, forest->self_ns[side_of(forest, path)]) : NAN,
    };
}

struct weighed_path {
    double weight;
    uint32_t path;
};

ORDER_BY(is_heavier, weighed_path, FALLING(weight))

// No path weighs more than its parent, and ties go to the parent, so what is kept stays connected.
static size_t keep_heaviest(struct forest *forest, struct tree_options options) {
    double *weights = memory_allocate(forest->paths.count, sizeof *weights);
    ARRAY(struct weighed_path) ranked = {0};
    size_t omitted = 0;
    for (uint32_t index = 0; index < forest->paths.count; index++) {
        struct path *path = &forest->paths.items[index];
        // What is not work is weighed by the work that it holds, so it gives way where room is
        // short.
        double share = fmax(share_of(path->work_ns, forest->self_ns[side_of(forest, path)]), 0);
        weights[index] = path->parent == NO_INDEX ? share : fmin(share, weights[path->parent]);
        // A launcher is left empty if all its work went to the modules that were recomputed.
        path->is_kept &= path->is_work || !forest->is_of_launches;
        omitted += path->is_kept;
        if (path->is_kept && path->depth < options.max_depth) {
            array_push(ranked, (struct weighed_path){.weight = weights[index], .path = index});
        }
        path->is_kept = false;
    }
    array_sort(ranked, is_heavier);
    for (size_t rank = 0; rank < ranked.count && rank < options.limit; rank++) {
        forest->paths.items[ranked.items[rank].path].is_kept = true;
        omitted--;
    }
    array_free(ranked);
    memory_free(weights);
    return omitted;
}

struct sibling {
    uint32_t family; // 0 for roots, or else the parent's index plus one
    uint32_t path;
    enum side side;
    int64_t figure, tie_breaker;
    const struct group *group;
};

typedef ARRAY(struct sibling) sibling_array;

ORDER_BY(is_listed_before, sibling,
         RISING(family) RISING(side) FALLING(figure) FALLING(tie_breaker) ALPHABETICAL(group->name))

static sibling_array order_siblings(const struct forest *forest, struct tree_options options) {
    sibling_array siblings = {0};
    for (uint32_t index = 0; index < forest->paths.count; index++) {
        const struct path *path = &forest->paths.items[index];
        const int64_t figures[] = {
            [TREE_BY_SHARE] = path->work_ns,
            [TREE_BY_TOTAL] = path->total_ns,
            [TREE_BY_SELF] = path->self_ns,
            [TREE_BY_COUNT] = path->count,
            [TREE_BY_NAME] = 0,
        };
        if (path->is_kept) {
            array_push(siblings, (struct sibling){
                                     .family = path->parent + 1,
                                     .path = index,
                                     .side = side_of(forest, path),
                                     .figure = figures[options.order],
                                     .tie_breaker = options.order == TREE_BY_SHARE && !path->is_work
                                                        ? path->total_ns
                                                        : 0,
                                     .group = &forest->grouping->groups.items[path->group]});
        }
    }
    array_sort(siblings, is_listed_before);
    return siblings;
}

// A node's place follows its parent and the subtrees of its earlier siblings. Parents' families
// sort before their children's, so one pass in that order places every node.
static void list_depth_first(struct tree *tree, const struct forest *forest,
                             struct tree_options options) {
    sibling_array siblings = order_siblings(forest, options);
    struct {
        uint32_t descendants, place, next_place;
    } *families = memory_allocate(forest->paths.count + 1, sizeof *families);
    for (size_t index = siblings.count; index-- > 0;) {
        const struct sibling *sibling = &siblings.items[index];
        families[sibling->family].descendants += families[sibling->path + 1].descendants + 1;
    }
    families[0].place = NO_INDEX;
    array_extend(tree->nodes, siblings.count, (struct tree_node){0});
    ARRAY_EACH (const struct sibling, sibling, siblings) {
        uint32_t place = families[sibling->family].next_place;
        families[sibling->family].next_place += families[sibling->path + 1].descendants + 1;
        families[sibling->path + 1].place = place;
        families[sibling->path + 1].next_place = place + 1;
        tree->nodes.items[place] = describe(forest, sibling->path);
        tree->nodes.items[place].parent = families[sibling->family].place;
    }
    memory_free(families);
    array_free(siblings);
}

// Fills the tree from the forest. For an inverted tree, it replaces the forest's paths.
static void read_forest(struct tree *tree, struct forest *forest, struct tree_options options) {
    if (options.max_depth == 0) {
        options.max_depth = options.is_inverted ? TREE_DEFAULT_INVERTED_DEPTH : NO_INDEX;
    }
    if (options.is_inverted) {
        invert(forest, options.max_depth + 1); // a level more, to know that something is omitted
    } else {
        keep_matching_paths(forest);
    }
    tree->omitted_nodes = keep_heaviest(forest, options);
    list_depth_first(tree, forest, options);
}

struct tree tree_compute(const struct selection *selection, struct tree_options options) {
    struct tree tree = {.grouping = grouping_create(selection->trace, options.key)};
    struct forest forest = grow_forest(selection, &tree.grouping, options);
    read_forest(&tree, &forest, options);
    free_forest(&forest);
    return tree;
}

void tree_compute_both(const struct selection *selection, struct tree_options options,
                       size_t inverted_limit, struct tree *top_down, struct tree *inverted) {
    *top_down = (struct tree){.grouping = grouping_create(selection->trace, options.key)};
    *inverted = (struct tree){0};
    struct forest forest = grow_forest(selection, &top_down->grouping, options);
    read_forest(top_down, &forest, options);
    read_forest(inverted, &forest,
                (struct tree_options){.is_inverted = true, .limit = inverted_limit});
    free_forest(&forest);
}
