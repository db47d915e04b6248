#include "write/report/subject.h"

#include "analyse/walk.h"
#include "base/parallel.h"

// The boxes read only as much of the tree as they draw. The flame graph takes its largest nodes.
#define MOST_NODES 1000000
#define MOST_INVERTED_NODES 50000

static void compute_trees(struct subject *subject) {
    tree_compute_both(&subject->everything,
                      (struct tree_options){.limit = MOST_NODES, .counts_hits = true},
                      MOST_INVERTED_NODES, &subject->tree, &subject->inverted_tree);
}

static size_t count_spans(const struct top *top) {
    size_t count = 0;
    for (size_t index = 0; index < top->rows.count; index++) {
        count += (size_t)top->rows.items[index].count;
    }
    return count;
}

static void compute_figures(struct subject *subject) {
    struct report_options options = subject->options;
    subject->frames = frames_judge(&subject->everything, options.framing);
    frames_measure(&subject->frames);
    subject->summary =
        summary_compute(&subject->everything,
                        (struct summary_options){options.arguments, options.jobs, options.gpu});
    subject->summary.frame_count = (int64_t)subject->frames.rows.count;
    subject->top = &subject->summary.top;
    if (count_spans(subject->top) < subject->everything.trace->spans.count) {
        subject->own_top = top_compute(
            &subject->everything, (struct top_options){.limit = SIZE_MAX, .jobs = options.jobs});
        subject->top = &subject->own_top;
    }
}

static void compute_layout(struct subject *subject) {
    layout_build(&subject->layout, subject->everything.trace);
}

static inline void ignore_span(void *subject, uint32_t track, struct visit *visit) {
    (void)subject, (void)track, (void)visit;
}

static inline void keep_children(void *subject, uint32_t track, struct visit *visit) {
    (void)track;
    ((struct subject *)subject)->children_ns[visit->span] = visit->duration_ns - visit->self_ns;
}

static void measure_children(struct subject *subject) {
    const struct trace *trace = subject->everything.trace;
    subject->children_ns = memory_allocate(trace->spans.count, sizeof *subject->children_ns);
    walk_stack stack = {0};
    for (uint32_t track = 0; track < trace->tracks.count; track++) {
        walk_track(&subject->everything, track, &stack, ignore_span, keep_children, subject);
    }
    array_free(stack);
}

static void measure_overlaps(struct subject *subject) {
    const struct trace *trace = subject->everything.trace;
    int64_t *overlap_ns = memory_allocate(trace->spans.count, sizeof *overlap_ns);
    int64_t *covered_until_ns = memory_allocate(trace->spans.count, sizeof *covered_until_ns);
    for (uint32_t span = 0; span < trace->spans.count; span++) {
        uint32_t parent = trace->spans.parent[span];
        if (parent != NO_INDEX) {
            int64_t ahead_ns = covered_until_ns[parent] - trace->spans.start_ns[span];
            overlap_ns[span] = smaller(larger(ahead_ns, 0), trace->spans.duration_ns[span]);
            covered_until_ns[parent] =
                larger(covered_until_ns[parent], trace_span_end_ns(trace, span));
        }
    }
    memory_free(covered_until_ns);
    subject->overlap_ns = overlap_ns;
}

// The longest first.
static void (*const parts[])(struct subject *) = {compute_trees, compute_figures, measure_children,
                                                  measure_overlaps, compute_layout};

static void compute_part(void *subject, size_t part, unsigned worker) {
    (void)worker;
    parts[part](subject);
}

void subject_create(struct subject *subject, const struct trace *trace,
                    struct report_options options) {
    *subject = (struct subject){.options = options, .everything = selection_of_everything(trace)};
    parallel_for(options.jobs, COUNT_OF(parts), compute_part, subject);
}

void subject_free(struct subject *subject) {
    memory_free(subject->children_ns);
    memory_free(subject->overlap_ns);
    layout_free(&subject->layout);
    tree_free(&subject->tree);
    tree_free(&subject->inverted_tree);
    top_free(&subject->own_top);
    summary_free(&subject->summary);
    frames_free(&subject->frames);
    selection_free(&subject->everything);
}
