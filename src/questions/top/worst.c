#include "questions/top/top.h"

#include "base/sort.h"
#include "questions/common/walk.h"
#include "questions/question.h"

struct worst_span {
    struct text name, track;
    enum side side;
    int64_t start_ns, duration_ns, self_ns;
    bool is_unfinished, is_work;
};

static const struct column span_columns[] = {
    COLUMN_OF(worst_span, name, "of the span", AS_TEXT, HEADED("name", 0)),
    COLUMN_OF(worst_span, side, "where it ran", AS_SIDE),
    COLUMN_OF(worst_span, duration_ns, "of its selected part", AS_DURATION, HEADED("duration", 0)),
    COLUMN_OF(worst_span, self_ns, "of that, outside its children", AS_DURATION, HEADED("self", 0)),
    COLUMN_OF(worst_span, start_ns, "of the whole span", AS_TIME, HEADED("start", 0)),
    COLUMN_OF(worst_span, track, "with its process", AS_TEXT, HEADED("track", 0)),
    NAMED_COLUMN("unfinished", worst_span, is_unfinished, "its duration is a lower bound", AS_FLAG),
    COLUMN_OF(worst_span, is_work, "it counts towards shares", AS_FLAG, HEADED("work", 1)),
};

static const struct table_type span_type =
    TABLE_TYPE(worst_span, "worst_span", span_columns, "one span");

static const struct column worst_columns[] = {LISTING_COLUMNS(span_type, "longest first")};

const struct table_type worst_type =
    TABLE_TYPE(listing, "worst", worst_columns, "the spans that took longest");

struct long_span {
    int64_t figure_ns, duration_ns, self_ns;
    uint32_t span, track;
};

struct worst_search {
    const struct selection *selection;
    bool is_by_self;
    size_t limit, seen;
    ARRAY(struct long_span) candidates;
};

ORDER_BY(is_worse, long_span, FALLING(figure_ns) RISING(span))

static inline void consider_span(void *context, uint32_t track, struct visit *visit) {
    struct worst_search *search = context;
    if (!search->selection->has_label[search->selection->trace->spans.label[visit->span]]) {
        return;
    }
    search->seen++;
    int64_t figure_ns = search->is_by_self ? visit->self_ns : visit->duration_ns;
    struct long_span candidate = {.figure_ns = figure_ns,
                                  .duration_ns = visit->duration_ns,
                                  .self_ns = visit->self_ns,
                                  .span = visit->span,
                                  .track = track};
    array_offer(search->candidates, search->limit, candidate, is_worse);
}

static bool is_unfinished(const void *row) {
    return ((const struct worst_span *)row)->is_unfinished;
}

static struct worst_span describe(const struct trace *trace, const struct long_span *found,
                                  struct text track, bool has_async) {
    const struct label *label = trace_span_label(trace, found->span);
    return (struct worst_span){
        .name = trace_text(trace, label->name),
        .track = track,
        .side = span_kind_side(label->kind),
        .start_ns = trace->spans.start_ns[found->span],
        .duration_ns = found->duration_ns,
        .self_ns = found->self_ns,
        .is_unfinished = trace->spans.flags[found->span] & SPAN_UNFINISHED,
        .is_work = label_is_work(label) && !(has_async && track_is_host_async(trace, found->track)),
    };
}

struct table worst_list(const struct selection *selection, bool is_by_self, size_t limit) {
    const struct trace *trace = selection->trace;
    struct worst_search search = {.selection = selection, .is_by_self = is_by_self, .limit = limit};
    walk_stack stack = {0};
    for (uint32_t track = 0; track < trace->tracks.count; track++) {
        walk_track(selection, track, &stack, walk_ignore, consider_span, &search);
    }
    array_keep_first(search.candidates, limit, is_worse);
    bool has_async = walk_sets_async_apart(selection);
    struct buffer *track_names = memory_allocate(trace->tracks.count, sizeof *track_names);
    struct worst_span *rows = memory_allocate(search.candidates.count, sizeof *rows);
    for (size_t index = 0; index < search.candidates.count; index++) {
        const struct long_span *found = &search.candidates.items[index];
        struct buffer *track = &track_names[found->track];
        if (track->length == 0) {
            trace_describe_track(trace, found->track, track);
        }
        rows[index] = describe(trace, found, buffer_text(track), has_async);
    }
    struct table table = table_create(&span_type, rows, search.candidates.count);
    table.omitted_rows = search.seen - search.candidates.count;
    table.is_lower_bound = is_unfinished;
    array_free(search.candidates);
    return table;
}
