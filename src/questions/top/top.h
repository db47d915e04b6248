// Which spans took the time: a row for each group of spans and side.
#pragma once

#include "questions/common/findings.h"
#include "questions/common/grouping.h"
#include "questions/common/spread.h"

enum top_order {
    TOP_BY_SELF,
    TOP_BY_TOTAL,
    TOP_BY_OUTER,
    TOP_BY_COUNT,
    TOP_BY_MEAN,
    TOP_BY_MIN,
    TOP_BY_P50,
    TOP_BY_P90,
    TOP_BY_P99,
    TOP_BY_MAX,
    TOP_BY_NAME,
    TOP_BY_HITS,
};

struct top_options {
    struct group_key key; // zeroed: by name
    enum top_order order;
    size_t limit; // of rows; SIZE_MAX for all
    unsigned jobs;
};

struct top_row {
    struct text name;
    enum side side;
    bool is_work; // if not, it has no shares
    uint32_t group;
    int64_t count;
    int64_t unfinished; // spans whose duration is a lower bound
    int64_t total_ns, outer_ns, self_ns;
    double share, self_share; // its work's outer and self time, over all work on that side; or NaN
    struct spread spread;
    const int64_t *durations_ns; // `count` of them, ascending
    uint32_t longest_span;       // NO_INDEX for a row of cache hits alone
    // UNKNOWN where the trace records no such thing.
    int64_t hits, misses;
    int64_t blocked_ns, load_ns, hashing_ns;
};

typedef ARRAY(struct top_row) top_rows;

struct top {
    top_rows rows;
    size_t omitted_rows;         // by the limit
    int64_t self_ns[SIDE_COUNT]; // of all work in the selected tracks and time, whatever its name
    struct grouping grouping;
    int64_t *durations_ns;
    bool has_caches, has_roles;
};

struct top top_compute(const struct selection *selection, struct top_options options);

// Appends the side's first rows.
void top_take_side(const struct top *top, enum side side, size_t limit, top_rows *rows);

// Whether a span of the row has no recorded end.
bool top_row_is_lower_bound(const void *row);

// The single spans that took longest, for `weft top --worst`. `worst_type` is a listing of them.
struct table worst_list(const struct selection *selection, bool is_by_self, size_t limit);
extern const struct table_type worst_type;

// Findings about the spans and steps that took longest.
diagnosis find_slow_step, find_device_hot_spot, find_host_hot_spot, find_outlier, find_stall;

size_t top_count_spans(const struct top *top);
