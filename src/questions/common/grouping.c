#include "questions/common/grouping.h"

#include <inttypes.h>

#include "base/map.h"

// A grouping while it is made. Groups are told apart by a key of the caller's, a side, and
// whether they are work.
struct grouper {
    struct grouping grouping;
    struct map groups;
    struct buffer name; // of the newest group
    struct arena names;
};

// Returns whether the group is new, in which case the caller must name it.
static bool find_group(struct grouper *grouper, uint64_t key, uint32_t key_kind, enum side side,
                       bool is_work, uint32_t *group) {
    uint32_t *index = map_at(&grouper->groups, key, map_pack(key_kind, side << 1 | is_work));
    bool is_new = *index == NO_INDEX;
    if (is_new) {
        *index = (uint32_t)grouper->grouping.groups.count;
        array_push(grouper->grouping.groups, (struct group){.side = side, .is_work = is_work});
        grouper->name.length = 0;
    }
    *group = *index;
    return is_new;
}

static void name_new_group(struct grouper *grouper) {
    array_last(grouper->grouping.groups).name =
        arena_copy(&grouper->names, buffer_text(&grouper->name));
}

static void group_labels(struct grouper *grouper) {
    struct grouping *grouping = &grouper->grouping;
    const struct trace *trace = grouping->trace;
    grouping->group_of = memory_allocate(trace->labels.count, sizeof *grouping->group_of);
    for (size_t index = 0; index < trace->labels.count; index++) {
        const struct label *label = &trace->labels.items[index];
        string_id key = grouping->by == GROUP_BY_NAME ? label->name : label->category;
        if (find_group(grouper, key, 0, span_kind_side(label->kind), label_is_work(label),
                       &grouping->group_of[index])) {
            array_last(grouping->groups).name =
                key == EMPTY_STRING ? TEXT("(no category)") : trace_text(trace, key);
        }
    }
}

// The async lanes of a category are one group, and threads with one name are not.
static void group_tracks(struct grouper *grouper) {
    struct grouping *grouping = &grouper->grouping;
    const struct trace *trace = grouping->trace;
    grouping->group_of = memory_allocate(2 * trace->tracks.count, sizeof *grouping->group_of);
    for (size_t place = 0; place < 2 * trace->tracks.count; place++) {
        uint32_t index = (uint32_t)(place % trace->tracks.count);
        const struct track *track = &trace->tracks.items[index];
        bool is_async = track->kind == TRACK_ASYNC;
        if (find_group(grouper, is_async ? map_pack(track->process, track->name) : index, is_async,
                       trace_track_process(trace, index)->side, place == index,
                       &grouping->group_of[place])) {
            trace_describe_track(trace, index, &grouper->name);
            struct text id = is_async ? TEXT("async") : trace_text(trace, track->id);
            if (!text_find(trace_text(trace, track->name), id)) {
                buffer_printf(&grouper->name, " (%s)", id.bytes);
            }
            name_new_group(grouper);
        }
    }
}

static uint32_t group_by_argument(struct grouper *grouper, const struct argument *argument,
                                  const char *key, const struct label *label) {
    uint32_t group;
    if (!find_group(grouper, argument ? (uint64_t)argument->value : 0,
                    argument ? argument->type : NO_INDEX, span_kind_side(label->kind),
                    label_is_work(label), &group)) {
        return group;
    }
    if (!argument) {
        buffer_printf(&grouper->name, "(no %s)", key);
    } else if (argument->type == ARGUMENT_INTEGER) {
        buffer_printf(&grouper->name, "%" PRId64, argument->value);
    } else {
        buffer_append(&grouper->name,
                      trace_text(grouper->grouping.trace, (string_id)argument->value));
    }
    name_new_group(grouper);
    return group;
}

static void group_arguments(struct grouper *grouper, const char *key) {
    const struct trace *trace = grouper->grouping.trace;
    string_id key_id = strings_find(&trace->strings, text_of(key));
    uint32_t *groups = grouper->grouping.group_of =
        memory_allocate(trace->spans.count + trace->hits.count, sizeof *groups);
    for (uint32_t span = 0; span < trace->spans.count; span++) {
        uint32_t list = trace_span_argument_list(trace, span);
        *groups++ = group_by_argument(grouper, trace_find_argument(trace, list, key_id), key,
                                      trace_span_label(trace, span));
    }
    ARRAY_EACH (const struct cache_hits, hits, trace->hits) {
        uint32_t list = hits->arguments;
        *groups++ = group_by_argument(grouper, trace_find_argument(trace, list, key_id), key,
                                      &trace->labels.items[hits->label]);
    }
}

struct grouping grouping_create(const struct trace *trace, struct group_key key) {
    struct grouper grouper = {.grouping = {.trace = trace, .by = key.by}};
    if (key.by == GROUP_BY_TRACK) {
        group_tracks(&grouper);
    } else if (key.by == GROUP_BY_ARGUMENT) {
        group_arguments(&grouper, key.argument);
    } else {
        group_labels(&grouper);
    }
    map_free(&grouper.groups);
    return grouper.grouping;
}
