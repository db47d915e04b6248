// Sorts spans into named groups. A group never mixes host and device spans, nor labels that are
// work with those that are not.
#pragma once

#include "questions/request.h"

enum group_by {
    GROUP_BY_NAME,
    GROUP_BY_CATEGORY,
    GROUP_BY_TRACK,
    GROUP_BY_ARGUMENT,
};

struct group_key {
    enum group_by by;
    const char *argument;
};

#define SPAN_GROUPS                                                                                \
    [GROUP_BY_NAME] = "name", [GROUP_BY_CATEGORY] = "category", [GROUP_BY_TRACK] = "track",        \
    [GROUP_BY_ARGUMENT] = "arg:KEY"

// For a question whose --group takes SPAN_GROUPS.
static inline struct group_key request_group_key(const struct request *request) {
    enum group_by by = request_choice(request, "group");
    const char *text = request_text(request, "group");
    return (struct group_key){.by = by,
                              .argument = by == GROUP_BY_ARGUMENT ? text + strlen("arg:") : NULL};
}

struct group {
    struct text name;
    enum side side;
    bool is_work;
};

struct grouping {
    const struct trace *trace;
    enum group_by by;
    ARRAY(struct group) groups;
    // By name or category, it has an entry for each label. By track, it has one for each track's
    // work and then one for the rest of each. By argument, one for each span and then each cache
    // hit.
    uint32_t *group_of;
};

struct grouping grouping_create(const struct trace *trace, struct group_key key);

static inline uint32_t grouping_of_span(const struct grouping *grouping, uint32_t track,
                                        uint32_t span) {
    if (grouping->by == GROUP_BY_NAME || grouping->by == GROUP_BY_CATEGORY) {
        return grouping->group_of[grouping->trace->spans.label[span]];
    }
    if (grouping->by == GROUP_BY_TRACK) {
        bool is_work = label_is_work(trace_span_label(grouping->trace, span));
        return grouping->group_of[is_work ? track : grouping->trace->tracks.count + track];
    }
    return grouping->group_of[span];
}

// NO_INDEX if they belong to none.
static inline uint32_t grouping_of_hits(const struct grouping *grouping, size_t index) {
    const struct cache_hits *hits = &grouping->trace->hits.items[index];
    if (grouping->by == GROUP_BY_TRACK) {
        return hits->track == NO_INDEX ? NO_INDEX : grouping->group_of[hits->track];
    }
    return grouping
        ->group_of[grouping->by == GROUP_BY_ARGUMENT ? grouping->trace->spans.count + index
                                                     : hits->label];
}
