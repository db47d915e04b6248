// Turns each track's drafts into its part of the span columns. Tracks are independent, so they are
// done in parallel, and each draft is freed as soon as it has been copied.
#include "base/parallel.h"
#include "base/sort.h"
#include "build/draft.h"
#include "model/merge.h"

struct track_result {
    int64_t unclosed;
    struct overlaps overlaps;
    correlated_array correlated;
};

struct placing {
    struct builder *builder;
    struct track_result *results;
};

// The sign of a draft's duration is free to mark it while it is sorted, since none is negative.
static int64_t length_of(const struct span_draft *span) {
    return span->duration_ns & INT64_MAX;
}

ORDER_IF(is_placed_before, struct span_draft,
         left->start_ns < right->start_ns ||
             (left->start_ns == right->start_ns && length_of(left) > length_of(right)))

static void reverse_ties(struct span_draft *spans, size_t count) {
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && !is_placed_before(&spans[first], &spans[end])) {
            end++;
        }
        for (size_t low = first, high = end - 1; low < high; low++, high--) {
            struct span_draft inner = spans[low];
            spans[low] = spans[high];
            spans[high] = inner;
        }
    }
}

static int64_t close_open_spans(struct track_draft *draft, int64_t last_ns) {
    int64_t count = 0;
    ARRAY_EACH (struct span_draft, span, draft->spans) {
        if (span->duration_ns == DURATION_OPEN) {
            span->duration_ns = DURATION_AT_LEAST(last_ns - span->start_ns);
            count++;
        }
    }
    return count;
}

static void copy_span(struct spans *spans, uint32_t span, const struct span_draft *draft,
                      int64_t shift_ns) {
    spans->start_ns[span] = draft->start_ns + shift_ns;
    spans->duration_ns[span] = length_of(draft);
    spans->label[span] = draft->label;
    spans->launch[span] = NO_INDEX;
    spans->flags[span] = draft->duration_ns < 0 ? SPAN_UNFINISHED : 0;
    if (spans->arguments) {
        spans->arguments[span] = draft->arguments;
    }
}

static void place_track(void *context, size_t index, unsigned worker) {
    (void)worker;
    struct builder *builder = ((struct placing *)context)->builder;
    struct track_result result = {0};
    const struct track *track = &builder->trace.tracks.items[index];
    uint32_t source = builder->trace.processes.items[track->process].source;
    struct track_draft *draft = &builder->tracks.items[builder->track_order.items[index]];

    result.unclosed = builder->may_have_open_spans ? close_open_spans(draft, builder->last_ns) : 0;
    array_sort(draft->spans, is_placed_before);
    if (draft->nests_ties_outwards) {
        reverse_ties(draft->spans.items, draft->spans.count);
    }
    int64_t shift_ns = draft->has_own_clock ? -builder->processes.items[draft->process].own_zero_ns
                                            : -builder->first_ns;
    struct spans spans = builder->trace.spans;
    for (uint32_t offset = 0; offset < track->span_count; offset++) {
        const struct span_draft *span = &draft->spans.items[offset];
        uint32_t place = track->first_span + offset;
        copy_span(&spans, place, span, shift_ns);
        if (span->correlation < ID_HANDLE_BITS) {
            array_push(
                result.correlated,
                (struct correlated){.id = span->correlation, .source = source, .span = place});
        } else if (span->correlation != NO_ID) {
            builder->span_of_handle.items[(uint32_t)span->correlation] = place;
        }
    }
    array_free(draft->spans);
    result.overlaps = nest_track(&builder->trace, track);
    ((struct placing *)context)->results[index] = result;
}

// Takes `part` over.
static void append_correlated(correlated_array *whole, correlated_array *part) {
    if (whole->count == 0) {
        array_free(*whole);
        *whole = *part;
    } else {
        array_append(*whole, part->items, part->count);
        array_free(*part);
    }
}

static void find_own_zeros(struct builder *builder) {
    ARRAY_EACH (const struct track_draft, track, builder->tracks) {
        int64_t *zero_ns = &builder->processes.items[track->process].own_zero_ns;
        for (size_t span = 0; span < track->spans.count && track->has_own_clock; span++) {
            *zero_ns = smaller(*zero_ns, track->spans.items[span].start_ns);
        }
    }
}

void place_spans(struct builder *builder, unsigned jobs) {
    find_own_zeros(builder);
    struct trace *trace = &builder->trace;
    spans_allocate(&trace->spans, builder->keeps_arguments || trace->arguments.count > 0);
    struct placing placing = {builder,
                              memory_allocate(trace->tracks.count, sizeof *placing.results)};
    parallel_for(jobs, trace->tracks.count, place_track, &placing);

    correlated_array sides[SIDE_COUNT] = {0};
    for (uint32_t track = 0; track < trace->tracks.count; track++) {
        struct track_result *result = &placing.results[track];
        const struct process *process = trace_track_process(trace, track);
        trace_report(&builder->trace, process->source, ISSUE_UNCLOSED_SPAN, result->unclosed);
        trace_report(&builder->trace, process->source, ISSUE_PARTIAL_OVERLAP,
                     result->overlaps.partial);
        trace_report(&builder->trace, process->source, ISSUE_KERNEL_ENCLOSES_KERNEL,
                     result->overlaps.enclosing_kernels);
        append_correlated(&sides[process->side], &result->correlated);
    }
    memory_free(placing.results);
    link_launches(trace, sides, jobs);
    array_free(sides[SIDE_HOST]);
    array_free(sides[SIDE_DEVICE]);
}
