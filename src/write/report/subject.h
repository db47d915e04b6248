// The figures of a report that stay the same whatever its detail, and so are computed once.
#pragma once

#include "analyse/summary.h"
#include "analyse/tree.h"
#include "write/report/layout.h"
#include "write/report/report.h"

// It points into itself, so it must stay where it is made.
struct subject {
    struct report_options options;
    struct selection everything;
    struct frames frames;
    struct summary summary;
    const struct top *top; // of every span: the summary's, unless that leaves some out
    struct top own_top;
    struct tree tree, inverted_tree;
    struct layout layout; // at full detail
    // By span. With these the page gets self time in any range without sorting children.
    int64_t *children_ns; // the union of its children
    int64_t *overlap_ns;  // how much of its beginning an earlier sibling already covers
};

void subject_create(struct subject *subject, const struct trace *trace,
                    struct report_options options);
void subject_free(struct subject *subject);
