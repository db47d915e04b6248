// Pairs the begins and ends of a track. They are put in time order first, because writers that
// buffer by processor, or write on completion, do not keep it.
#include "base/sort.h"
#include "build/draft.h"

struct open_span {
    const struct edge *begin; // NULL once closed
    uint32_t earlier_of_name; // its place on the stack, or NO_INDEX
    string_id name;
};

struct edge_pairing {
    struct builder *builder;
    struct track_draft *track;
    ARRAY(struct open_span) stack; // closed spans stay until they reach the top
    uint32_t *latest_of_name;
    uint32_t *place_of_begin; // on the stack, by position in the file; NO_INDEX unless open
};

ORDER_BY(is_earlier, edge, RISING(time_ns))

static void open_span(struct edge_pairing *pairing, const struct edge *begin) {
    uint32_t place = (uint32_t)pairing->stack.count;
    array_push(pairing->stack,
               (struct open_span){.begin = begin,
                                  .earlier_of_name = pairing->latest_of_name[begin->name],
                                  .name = begin->name});
    pairing->latest_of_name[begin->name] = place;
    pairing->place_of_begin[begin->position] = place;
}

static void pop_span(struct edge_pairing *pairing) {
    const struct open_span *top = &pairing->stack.items[--pairing->stack.count];
    if (pairing->latest_of_name[top->name] == pairing->stack.count) {
        pairing->latest_of_name[top->name] = top->earlier_of_name;
    }
}

static struct open_span *find_latest(struct edge_pairing *pairing, string_id name) {
    if (name == EMPTY_STRING) {
        return pairing->stack.count > 0 ? &array_last(pairing->stack) : NULL;
    }
    uint32_t *latest = &pairing->latest_of_name[name];
    while (*latest != NO_INDEX && !pairing->stack.items[*latest].begin) {
        *latest = pairing->stack.items[*latest].earlier_of_name;
    }
    return *latest == NO_INDEX ? NULL : &pairing->stack.items[*latest];
}

// Time cannot tell apart two spans that start together. If the end directly follows one of them in
// the file, they were written as a pair.
static struct open_span *find_closed_by(struct edge_pairing *pairing, const struct edge *end) {
    struct open_span *latest = find_latest(pairing, end->name);
    uint32_t place = end->position > 0 ? pairing->place_of_begin[end->position - 1] : NO_INDEX;
    if (!latest || place == NO_INDEX) {
        return latest;
    }
    struct open_span *preceding = &pairing->stack.items[place];
    bool is_tied = preceding->begin->time_ns == latest->begin->time_ns &&
                   (end->name == EMPTY_STRING || preceding->name == end->name);
    return is_tied ? preceding : latest;
}

static uint32_t join_arguments(struct builder *builder, uint32_t first, uint32_t second) {
    if (first == NO_ARGUMENTS || second == NO_ARGUMENTS) {
        return first == NO_ARGUMENTS ? second : first;
    }
    // Adding moves the lists, so each argument is looked up afresh.
    const struct trace *trace = &builder->trace;
    uint32_t lists[] = {first, second};
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        for (size_t index = 0; index < trace_arguments(trace, lists[list]).count; index++) {
            builder_add_argument(builder, trace_arguments(trace, lists[list]).items[index]);
        }
    }
    return builder_end_arguments(builder);
}

static void close_span(struct edge_pairing *pairing, const struct edge *end) {
    struct open_span *open = find_closed_by(pairing, end);
    if (!open) {
        builder_report(pairing->builder, ISSUE_UNMATCHED_END, 1, UNKNOWN);
        return;
    }
    struct span_draft *span = &pairing->track->spans.items[open->begin->span];
    int64_t duration_ns = end->time_ns - span->start_ns;
    span->duration_ns =
        span->duration_ns == DURATION_OPEN ? duration_ns : DURATION_AT_LEAST(duration_ns);
    span->arguments = join_arguments(pairing->builder, span->arguments, end->arguments);
    pairing->place_of_begin[open->begin->position] = NO_INDEX;
    open->begin = NULL;
    while (pairing->stack.count > 0 && !array_last(pairing->stack).begin) {
        pop_span(pairing);
    }
}

static void drop_impossible_spans(struct builder *builder, struct track_draft *track) {
    size_t paired = track->spans.count;
    ARRAY_KEEP(struct span_draft, span, track->spans, span->duration_ns <= LONGEST_DURATION_NS);
    builder_report(builder, ISSUE_DURATION_OUT_OF_RANGE, (int64_t)(paired - track->spans.count),
                   UNKNOWN);
}

void pair_edges(struct builder *builder, struct track_draft *track) {
    size_t count = track->edges.count;
    if (count == 0) {
        return;
    }
    array_extend(builder->latest_open, strings_count(&builder->trace.strings), NO_INDEX);
    struct edge_pairing pairing = {.builder = builder,
                                   .track = track,
                                   .latest_of_name = builder->latest_open.items,
                                   .place_of_begin = memory_resize(NULL, count, sizeof(uint32_t))};
    memset(pairing.place_of_begin, 0xFF, count * sizeof(uint32_t));
    array_sort(track->edges, is_earlier);
    for (const struct edge *edge = track->edges.items; edge < track->edges.items + count; edge++) {
        if (edge->span == NO_INDEX) {
            close_span(&pairing, edge);
        } else {
            open_span(&pairing, edge);
        }
    }
    while (pairing.stack.count > 0) {
        pop_span(&pairing);
    }
    array_free(pairing.stack);
    memory_free(pairing.place_of_begin);
    array_free(track->edges);
    drop_impossible_spans(builder, track);
}
