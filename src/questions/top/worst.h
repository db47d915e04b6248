// The single spans that took longest.
#pragma once

#include "questions/common/selection.h"

struct occurrence {
    struct text name, track;
    enum side side;
    uint32_t span;
    int64_t start_ns, duration_ns, self_ns; // the last two of the selected part
    bool is_unfinished, is_work;
};

struct worst {
    ARRAY(struct occurrence) rows;
    size_t omitted_rows;
    struct strings tracks;
};

struct worst worst_compute(const struct selection *selection, bool is_by_self, size_t limit);
void worst_free(struct worst *worst);
