#include "report/figures.h"

#include "base/parallel.h"
#include "questions/common/walk.h"

// The boxes read only as much of the tree as they draw. The flame graph takes its largest nodes.
#define MOST_NODES 1000000
#define MOST_FLAME_NODES 50000
#define OVERVIEW_ROWS 10

static void compute_trees(struct report_figures *figures) {
    tree_compute_both(&figures->everything,
                      (struct tree_options){.limit = MOST_NODES, .counts_hits = true},
                      MOST_FLAME_NODES, &figures->tree, &figures->inverted_tree);
}

static bool has_launchers(const struct trace *trace) {
    bool has_any = trace->stated_owners.count > 0;
    for (uint32_t span = trace->spans.count; !has_any && span-- > 0;) {
        has_any = trace->spans.launch[span] != NO_INDEX;
    }
    return has_any;
}

static void compute_launch_trees(struct report_figures *figures) {
    if (has_launchers(figures->everything.trace)) {
        tree_compute_both(&figures->everything,
                          (struct tree_options){.limit = MOST_FLAME_NODES, .is_of_launches = true},
                          MOST_FLAME_NODES, &figures->launch_tree, &figures->inverted_launch_tree);
    }
}

static void compute_figures(struct report_figures *figures) {
    struct report_options options = figures->options;
    figures->frames = frames_judge(&figures->everything, options.framing);
    frames_measure(&figures->frames);
    figures->summary = summary_compute(&figures->everything,
                                       (struct summary_options){.arguments = options.arguments,
                                                                .limit = OVERVIEW_ROWS,
                                                                .lists_minor_findings = true,
                                                                .jobs = options.jobs,
                                                                .gpu = options.gpu});
    figures->summary.frame_count = (int64_t)figures->frames.rows.count;
    figures->top = &figures->summary.top;
    if (top_count_spans(figures->top) < figures->everything.trace->spans.count) {
        figures->own_top = top_compute(
            &figures->everything, (struct top_options){.limit = SIZE_MAX, .jobs = options.jobs});
        figures->top = &figures->own_top;
    }
}

static void compute_layout(struct report_figures *figures) {
    layout_build(&figures->layout, figures->everything.trace);
}

static inline void keep_children(void *figures, uint32_t track, struct visit *visit) {
    (void)track;
    ((struct report_figures *)figures)->children_ns[visit->span] =
        visit->duration_ns - visit->self_ns;
}

static void measure_children(struct report_figures *figures) {
    const struct trace *trace = figures->everything.trace;
    figures->children_ns = memory_allocate(trace->spans.count, sizeof *figures->children_ns);
    walk_stack stack = {0};
    for (uint32_t track = 0; track < trace->tracks.count; track++) {
        walk_track(&figures->everything, track, &stack, walk_ignore, keep_children, figures);
    }
}

static void measure_overlaps(struct report_figures *figures) {
    const struct trace *trace = figures->everything.trace;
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
    figures->overlap_ns = overlap_ns;
}

// The longest first.
static void (*const parts[])(struct report_figures *) = {compute_trees,        compute_figures,
                                                         compute_launch_trees, measure_children,
                                                         measure_overlaps,     compute_layout};

static void compute_part(void *figures, size_t part, unsigned worker) {
    (void)worker;
    parts[part](figures);
}

void report_figures_create(struct report_figures *figures, const struct trace *trace,
                           struct report_options options) {
    *figures =
        (struct report_figures){.options = options, .everything = selection_of_everything(trace)};
    parallel_for(options.jobs, COUNT_OF(parts), compute_part, figures);
}
