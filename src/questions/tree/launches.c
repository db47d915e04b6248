// Hangs each piece of device work under the stack that launched it. Only the host's spans above a
// launch are visited, and each of them once.
#include "base/decimal.h"
#include "model/owners.h"
#include "questions/tree/forest.h"

// In place of a path: the thread filter leaves out this work, and what is nested in it.
#define LEFT_OUT (NO_INDEX - 1)
// How far above a recomputed module its node is sought.
#define MOST_NODE_LEVELS 256

struct launches {
    struct forest *forest;
    const struct trace *trace;
    struct owner_index *owners;
    bool keeps_every_frame;
    // Two more than the path that ends at the span or above it, so that 1 is NO_INDEX.
    uint32_t *path_of_span;
    index_array climbed;
    struct map waiting_paths; // by each outermost node of the backward pass, the path above it
    struct strings *names;    // of the launchers' groups; they outlive this
    index_array group_of_name, group_of_label;
    bool *is_stated; // by span; NULL if no owner is
    struct {
        uint32_t call, path;
    } latest_stated;
};

static uint32_t group_named(struct launches *launches, struct text name) {
    struct grouping *grouping = launches->forest->grouping;
    string_id id = strings_intern(launches->names, name);
    array_extend(launches->group_of_name, (size_t)id + 1, NO_INDEX);
    if (launches->group_of_name.items[id] == NO_INDEX) {
        launches->group_of_name.items[id] = (uint32_t)grouping->groups.count;
        array_push(grouping->groups, (struct group){.name = strings_text(launches->names, id),
                                                    .side = SIDE_HOST,
                                                    .is_work = true});
    }
    return launches->group_of_name.items[id];
}

// A frame that no span stands for. With an empty name, there is none.
static uint32_t add_named_frame(struct launches *launches, uint32_t parent, struct text name,
                                int64_t count) {
    if (name.length == 0) {
        return parent;
    }
    struct forest *forest = launches->forest;
    uint32_t index = forest_find_path(forest, parent, group_named(launches, name));
    struct path *path = &forest->paths.items[index];
    if (path->count == 0) {
        path->is_match = selection_matches(forest->selection, name);
        path->label = NO_INDEX;
    }
    path->count += count;
    return index;
}

// "Linear_2" gives "Linear", if the mark is an underscore.
static struct text without_number(struct text name, char mark_byte) {
    const char *mark = text_find_last(name, mark_byte);
    uint64_t number;
    return mark && decimal_parse_unsigned(text_between(mark + 1, text_end(name)), &number)
               ? text_between(name.bytes, mark)
               : name;
}

// A frame for each module on the way to the owner. Where the innermost is its class with a number,
// all of them go by their classes.
static uint32_t add_module_frames(struct launches *launches, uint32_t path, struct owners owners) {
    struct text module = owners_text(launches->owners, owners.module);
    struct text rest = owners.instance ? owners_text(launches->owners, owners.instance) : module;
    bool drops_numbers = !launches->keeps_every_frame && !text_ends_with(rest, module);
    while (rest.length > 0) {
        const char *end = memchr(rest.bytes, INSTANCE_SEPARATOR, rest.length);
        struct text name = end ? text_between(rest.bytes, end) : rest;
        path = add_named_frame(launches, path, drops_numbers ? without_number(name, '_') : name, 1);
        rest = text_between(end ? end + 1 : text_end(rest), text_end(rest));
    }
    return path;
}

// A framework's own functions and the launch itself are in every stack, and tell none apart.
static bool is_plumbing(const struct launches *launches, uint32_t span) {
    const struct label *label = trace_span_label(launches->trace, span);
    const struct selection *selection = launches->forest->selection;
    bool is_sought =
        selection->filter.match && selection->has_label[launches->trace->spans.label[span]];
    bool is_framework = (label->traits & (TRAIT_PYTHON_FRAME | TRAIT_USER_CODE | TRAIT_MODULE)) ==
                        TRAIT_PYTHON_FRAME;
    bool is_inner_launch = label->kind == SPAN_RUNTIME_CALL &&
                           !(label->traits & TRAIT_LAUNCHES_GRAPH) &&
                           launches->trace->spans.parent[span] != NO_INDEX;
    return !launches->keeps_every_frame && !is_sought && (is_framework || is_inner_launch);
}

// Numbered steps are one frame, or else a long run would show nothing but its steps.
static void merge_steps(struct launches *launches) {
    const struct trace *trace = launches->trace;
    const struct selection *selection = launches->forest->selection;
    if (launches->keeps_every_frame || trace->steps.count < 2 || selection->steps.count > 0) {
        return;
    }
    struct buffer merged = {0};
    ARRAY_EACH (const struct step, step, trace->steps) {
        uint32_t label = trace->spans.label[step->span];
        struct text name = trace_text(trace, trace->labels.items[label].name);
        struct text stem = without_number(name, '#');
        if (stem.length < name.length &&
            !(selection->filter.match && selection->has_label[label])) {
            merged.length = 0;
            buffer_append(&merged, stem);
            buffer_append(&merged, TEXT("#*"));
            launches->group_of_label.items[label] = group_named(launches, buffer_text(&merged));
        }
    }
}

// Modules go by their class, so that a model's equal layers add up.
static uint32_t group_of_launcher(struct launches *launches, uint32_t span) {
    const struct trace *trace = launches->trace;
    const struct grouping *grouping = launches->forest->grouping;
    if (grouping->by != GROUP_BY_NAME) {
        return grouping_of_span(grouping, trace_span_track(trace, span), span);
    }
    const struct label *label = trace_span_label(trace, span);
    uint32_t *group = &launches->group_of_label.items[trace->spans.label[span]];
    if (*group == NO_INDEX) {
        bool goes_by_class = !launches->keeps_every_frame && label->traits & TRAIT_MODULE &&
                             label->owner_name != EMPTY_STRING;
        string_id name = goes_by_class ? label->owner_name : label->name;
        *group = group_named(launches, trace_text(trace, name));
    }
    return *group;
}

static uint32_t add_span_frame(struct launches *launches, uint32_t parent, uint32_t span) {
    if (is_plumbing(launches, span)) {
        return parent;
    }
    struct forest *forest = launches->forest;
    uint32_t label = launches->trace->spans.label[span];
    uint32_t index = forest_find_path(forest, parent, group_of_launcher(launches, span));
    struct path *path = &forest->paths.items[index];
    path->count++;
    path->is_match |= forest->selection->has_label[label];
    struct text name = trace_text(launches->trace, launches->trace->labels.items[label].name);
    path->label =
        text_equal(name, forest->grouping->groups.items[path->group].name) ? label : NO_INDEX;
    return index;
}

// The innermost span that another thread is in while it waits for this one, or NO_INDEX.
static uint32_t find_waiting_span(const struct launches *launches, uint32_t root) {
    const struct trace *trace = launches->trace;
    uint32_t annotation = owners_of(launches->owners, root).annotation_span;
    if (annotation == NO_INDEX || annotation == root) {
        return NO_INDEX;
    }
    uint32_t track = trace_span_track(trace, annotation);
    uint32_t waiting = annotation;
    for (uint32_t span = trace_span_at(trace, track, trace->spans.start_ns[root]);
         span != NO_INDEX && span > annotation; span = trace->spans.parent[span]) {
        bool is_inside_work = label_is_operator(trace_span_label(trace, span)) ||
                              trace_span_end_ns(trace, span) < trace_span_end_ns(trace, root);
        waiting = is_inside_work ? annotation : waiting == annotation ? span : waiting;
    }
    return waiting;
}

// Lists the spans from the launch up to the first whose path is known, and returns that path. It
// crosses to a waiting thread once at most, since two threads may each seem to wait for the other.
static uint32_t climb(struct launches *launches, uint32_t span) {
    bool has_crossed = false;
    while (span != NO_INDEX && launches->path_of_span[span] == 0) {
        array_push(launches->climbed, span);
        uint32_t parent = launches->trace->spans.parent[span];
        if (parent == NO_INDEX && !has_crossed) {
            parent = find_waiting_span(launches, span);
            has_crossed = true;
        }
        span = parent;
    }
    return span == NO_INDEX ? NO_INDEX : launches->path_of_span[span] - 2;
}

// A node of the backward pass goes under the modules of its forward operator. The framework's frame
// that waits for it is left out, so another stands in for that.
static uint32_t enter_backward(struct launches *launches, uint32_t path, uint32_t node) {
    uint32_t waiting = find_waiting_span(launches, node);
    if (waiting != NO_INDEX && is_plumbing(launches, waiting)) {
        path = add_named_frame(launches, path, TEXT("(backward)"), 1);
    }
    *map_at(&launches->waiting_paths, node, 0) = path;
    return add_module_frames(launches, path, owners_of(launches->owners, node));
}

static uint32_t enter_recomputation(struct launches *launches, uint32_t path, uint32_t module,
                                    struct owners owners) {
    uint32_t node = module;
    const uint32_t *parents = launches->trace->spans.parent;
    for (int level = 0; level < MOST_NODE_LEVELS && parents[node] != NO_INDEX; level++) {
        node = parents[node];
    }
    const struct map_slot *slot = map_find_slot(&launches->waiting_paths, node, 0);
    if (!slot->is_used) {
        return add_span_frame(launches, path, module);
    }
    path = add_named_frame(launches, slot->value, TEXT("(recomputation)"), 1);
    return add_module_frames(launches, path, owners);
}

// The path of the span's frame, given that of its parent.
static uint32_t descend(struct launches *launches, uint32_t path, uint32_t span) {
    const struct trace *trace = launches->trace;
    uint32_t traits = launches->keeps_every_frame ? 0 : trace_span_label(trace, span)->traits;
    if (traits & TRAIT_RUNS_BACKWARD && trace->spans.parent[span] == NO_INDEX) {
        path = enter_backward(launches, path, span);
    } else if (traits & TRAIT_MODULE && launches->waiting_paths.count > 0) {
        // Whichever node first needs a checkpoint runs it again, but the work is not that node's.
        struct owners owners = owners_of(launches->owners, span);
        if (owners.phase == PHASE_RECOMPUTATION) {
            return enter_recomputation(launches, path, span, owners);
        }
    }
    return add_span_frame(launches, path, span);
}

static uint32_t find_stack(struct launches *launches, uint32_t launch) {
    uint32_t path = climb(launches, launch);
    while (launches->climbed.count > 0) {
        uint32_t span = launches->climbed.items[--launches->climbed.count];
        path = descend(launches, path, span);
        launches->path_of_span[span] = path + 2;
    }
    return path;
}

// The owners that a file or a graph's capture states go between the launch and its work.
static uint32_t add_stated_frames(struct launches *launches, uint32_t path, uint32_t span) {
    const struct trace *trace = launches->trace;
    struct owners owners = owners_of(launches->owners, span);
    if (owners.call == launches->latest_stated.call && owners.call != NO_INDEX) {
        return launches->latest_stated.path;
    }
    path = add_module_frames(launches, path, owners);
    path = add_named_frame(launches, path, owners_text(launches->owners, owners.function), 1);
    if (owners.operator_label != NO_INDEX) {
        string_id name = trace->labels.items[owners.operator_label].name;
        path = add_named_frame(launches, path, trace_text(trace, name), 1);
    }
    launches->latest_stated.call = owners.call;
    return launches->latest_stated.path = path;
}

static uint32_t find_launcher(struct launches *launches, uint32_t track, uint32_t span) {
    const bool *has_track = launches->forest->selection->has_track;
    uint32_t launch = launches->trace->spans.launch[span];
    if (!has_track[track] &&
        (launch == NO_INDEX || !has_track[trace_span_track(launches->trace, launch)])) {
        return LEFT_OUT;
    }
    uint32_t path = launch == NO_INDEX ? NO_INDEX : find_stack(launches, launch);
    if (launch != NO_INDEX && path == NO_INDEX) {
        string_id name = trace_span_label(launches->trace, launch)->name;
        path = add_named_frame(launches, path, trace_text(launches->trace, name), 1);
    }
    if (launches->is_stated && launches->is_stated[span]) {
        path = add_stated_frames(launches, path, span);
    }
    return path == NO_INDEX ? add_named_frame(launches, path, TEXT("(no launch)"), 1) : path;
}

// What is not work passes on the note of the work around it, and so leaves no frame.
static inline void enter_work(void *context, uint32_t track, struct visit *visit) {
    struct launches *launches = context;
    if (visit->work_depth != visit->depth) {
        return;
    }
    uint32_t parent =
        visit->note == NO_INDEX ? find_launcher(launches, track, visit->span) : visit->note;
    uint32_t group = grouping_of_span(launches->forest->grouping, track, visit->span);
    visit->note = parent == LEFT_OUT ? LEFT_OUT : forest_find_path(launches->forest, parent, group);
}

static inline void leave_work(void *context, uint32_t track, struct visit *visit) {
    (void)track;
    struct forest *forest = ((struct launches *)context)->forest;
    if (visit->work_depth == visit->depth && visit->note != LEFT_OUT) {
        struct path *path = &forest->paths.items[visit->note];
        path_add_times(path, 1, visit->duration_ns, visit->self_ns);
        path_add_work(path, visit->duration_ns, visit->self_ns);
        path->label = forest->selection->trace->spans.label[visit->span];
        path->is_match |= forest->selection->has_label[path->label];
    }
}

static void give_time_to_launchers(struct forest *forest) {
    for (size_t index = forest->paths.count; index-- > 0;) {
        const struct path *path = &forest->paths.items[index];
        forest->self_ns[SIDE_DEVICE] =
            add_saturating(forest->self_ns[SIDE_DEVICE], path->work_self_ns);
        struct path *parent = path->parent == NO_INDEX ? NULL : &forest->paths.items[path->parent];
        if (parent && forest_is_launcher(forest, parent)) {
            path_add_times(parent, 0, path->total_ns, 0);
            path_add_work(parent, path->work_ns, 0);
        }
    }
}

static bool *flag_stated_work(const struct trace *trace) {
    bool *is_stated = memory_allocate(trace->spans.count, sizeof *is_stated);
    ARRAY_EACH (const struct stated_owner, owner, trace->stated_owners) {
        is_stated[owner->span] = true;
    }
    return is_stated;
}

void forest_merge_launches(struct forest *forest, bool keeps_every_frame) {
    const struct trace *trace = forest->selection->trace;
    struct launches launches = {
        .forest = forest,
        .trace = trace,
        .owners = owners_create(trace),
        .keeps_every_frame = keeps_every_frame,
        .path_of_span = memory_allocate(trace->spans.count, sizeof(uint32_t)),
        .names = memory_allocate(1, sizeof(struct strings)),
        .is_stated = trace->stated_owners.count > 0 ? flag_stated_work(trace) : NULL,
        .latest_stated = {.call = NO_INDEX},
    };
    array_extend(launches.group_of_label, trace->labels.count, NO_INDEX);
    merge_steps(&launches);
    // A chosen thread brings the work that it launched, so every stream is walked.
    struct selection streams = *forest->selection;
    streams.has_track = memory_allocate(trace->tracks.count, sizeof(bool));
    walk_stack stack = {0};
    forest->is_of_launches = true;
    for (uint32_t track = 0; track < trace->tracks.count; track++) {
        streams.has_track[track] = trace_track_process(trace, track)->side == SIDE_DEVICE;
        walk_track(&streams, track, &stack, enter_work, leave_work, &launches);
    }
    give_time_to_launchers(forest);
    map_free(&launches.waiting_paths);
    owners_release(launches.owners);
    memory_free(launches.path_of_span);
    memory_free(launches.is_stated);
}
