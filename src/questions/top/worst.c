#include "questions/top/worst.h"

#include "base/sort.h"
#include "questions/common/walk.h"

struct candidate {
    int64_t figure_ns, duration_ns, self_ns;
    uint32_t span, track;
};

struct search {
    const struct selection *selection;
    bool is_by_self;
    size_t limit, seen;
    ARRAY(struct candidate) candidates;
};

static bool is_worse(const void *left_item, const void *right_item) {
    const struct candidate *left = left_item;
    const struct candidate *right = right_item;
    return left->figure_ns != right->figure_ns ? left->figure_ns > right->figure_ns
                                               : left->span < right->span;
}

static inline void ignore_span(void *context, uint32_t track, struct visit *visit) {
    (void)context, (void)track, (void)visit;
}

static inline void consider_span(void *context, uint32_t track, struct visit *visit) {
    struct search *search = context;
    if (!search->selection->has_label[search->selection->trace->spans.label[visit->span]]) {
        return;
    }
    search->seen++;
    int64_t figure_ns = search->is_by_self ? visit->self_ns : visit->duration_ns;
    struct candidate candidate = {figure_ns, visit->duration_ns, visit->self_ns, visit->span,
                                  track};
    array_offer(search->candidates, search->limit, candidate, is_worse);
}

static void add_row(struct worst *worst, const struct trace *trace,
                    const struct candidate *candidate, bool has_async) {
    struct buffer track = {0};
    trace_describe_track(trace, candidate->track, &track);
    const struct label *label = trace_span_label(trace, candidate->span);
    struct occurrence row = {
        .name = trace_text(trace, label->name),
        .track = strings_text(&worst->tracks, strings_intern(&worst->tracks, buffer_text(&track))),
        .side = span_kind_side(label->kind),
        .span = candidate->span,
        .start_ns = trace->spans.start_ns[candidate->span],
        .duration_ns = candidate->duration_ns,
        .self_ns = candidate->self_ns,
        .is_unfinished = trace->spans.flags[candidate->span] & SPAN_UNFINISHED,
        .is_work =
            label_is_work(label) && !(has_async && track_is_host_async(trace, candidate->track)),
    };
    array_push(worst->rows, row);
    buffer_free(&track);
}

struct worst worst_compute(const struct selection *selection, bool is_by_self, size_t limit) {
    struct search search = {selection, is_by_self, .limit = limit};
    walk_stack stack = {0};
    for (uint32_t track = 0; track < selection->trace->tracks.count; track++) {
        walk_track(selection, track, &stack, ignore_span, consider_span, &search);
    }
    array_free(stack);
    array_keep_first(search.candidates, limit, is_worse);
    struct worst worst = {.omitted_rows = search.seen - search.candidates.count};
    bool has_async = walk_sets_async_apart(selection);
    for (size_t index = 0; index < search.candidates.count; index++) {
        add_row(&worst, selection->trace, &search.candidates.items[index], has_async);
    }
    array_free(search.candidates);
    return worst;
}

void worst_free(struct worst *worst) {
    array_free(worst->rows);
    strings_free(&worst->tracks);
}
