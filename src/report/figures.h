// The figures of a report that stay the same whatever its detail, and so are computed once.
#pragma once

#include "questions/summary/summary.h"
#include "questions/tree/tree.h"
#include "report/report.h"
#include "timeline/layout.h"

// It points into itself, so it must stay where it is made.
struct report_figures {
    struct report_options options;
    struct selection everything;
    struct frames frames;
    struct summary summary;
    const struct top *top; // of every span: the summary's, unless that leaves some out
    struct top own_top;
    struct tree tree, inverted_tree;
    struct tree launch_tree, inverted_launch_tree; // empty if no work has a launch or an owner
    struct layout layout;                          // at full detail
    // By span. With these the page gets self time in any range without sorting children.
    int64_t *children_ns; // the union of its children
    int64_t *overlap_ns;  // how much of its beginning an earlier sibling already covers
};

void report_figures_create(struct report_figures *figures, const struct trace *trace,
                           struct report_options options);
