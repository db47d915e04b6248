// GPU work in groups, with the spread of its durations on both clocks.
#pragma once

#include "questions/common/spread.h"
#include "questions/gpu/efficiency.h"
#include "questions/gpu/items.h"
#include "table/table.h"

enum gpu_group {
    GPU_BY_NAME,
    GPU_BY_CONTEXT,
    GPU_BY_THREAD,
    GPU_BY_ANNOTATION,
    GPU_BY_OPERATOR,
    GPU_BY_MODULE,
    GPU_BY_INSTANCE,
    GPU_BY_FUNCTION,
    GPU_BY_PHASE,
    GPU_BY_KIND,
    GPU_BY_NOTHING,
    GPU_GROUP_COUNT,
};

extern const char *const gpu_group_names[GPU_GROUP_COUNT + 1]; // the last is NULL

// Whether it can be one of several groups.
static inline bool gpu_group_combines(enum gpu_group group) {
    return group != GPU_BY_CONTEXT && group != GPU_BY_THREAD && group != GPU_BY_NOTHING;
}

enum gpu_order {
    GPU_ORDER_GPU,
    GPU_ORDER_GPU_TAIL,
    GPU_ORDER_CPU,
    GPU_ORDER_CPU_TAIL,
    GPU_ORDER_COUNT,
    GPU_ORDER_ANNOTATIONS,
    GPU_ORDER_LAST,
    GPU_ORDER_CONTEXT,
    GPU_ORDER_THREAD,
    GPU_ORDER_LABEL,
};

static inline bool gpu_order_is_tail(enum gpu_order order) {
    return order == GPU_ORDER_GPU_TAIL || order == GPU_ORDER_CPU_TAIL;
}

struct gpu_options {
    enum gpu_group group;
    enum gpu_group more_groups[GPU_GROUP_COUNT]; // that split its rows further; none comes twice
    size_t more_group_count;
    enum gpu_order order;
    bool splits_by_shapes;
    uint64_t least_gpu_ns;
    size_t row_limit, gap_limit, occurrence_limit;
    bool is_on_file_clock;      // otherwise the times of occurrences count from the trace's start
    struct owner_index *owners; // to share among several groupings, one at a time; or NULL
};

// The groups count from 0 to `more_group_count`.
static inline enum gpu_group gpu_nth_group(const struct gpu_options *options, size_t index) {
    return index == 0 ? options->group : options->more_groups[index - 1];
}

bool gpu_options_have_group(const struct gpu_options *options, enum gpu_group group);

// Whether the rows are those of owners, and so have keys.
bool gpu_options_have_owners(const struct gpu_options *options);

// What stands in a label for work that has no such owner: "(no module)".
struct text gpu_group_nobody(enum gpu_group group);

// Durations are UNKNOWN without samples, and are otherwise to be read as unsigned.
struct clock_figures {
    int64_t sum_ns;
    struct spread spread;
    int64_t samples, regressions;
};

struct gpu_row {
    struct text label;
    // By enum gpu_group, or NULL. A text has no bytes if that group was not chosen, or the work has
    // no such owner.
    const struct text *keys;
    struct text shapes; // with no bytes unless operators are split
    int64_t count;      // of items, calls of operators, annotations, or a series' values
    int64_t items, completed, annotations;
    struct clock_figures clocks[2]; // by enum gpu_clock_side
    double gpu_share;               // of all rows' time
    struct cell context, thread;    // the ids of its first item, or null
    struct time_range range;        // on the host, on the file's own clock
    uint32_t longest_span;          // on the device; or NO_INDEX
    uint32_t owner_span;            // the operator or annotation around that one; or NO_INDEX
    const struct gpu_context *whole_context; // of a row for a context of zones
    const struct gpu_series *series;         // of a row for an annotation's values
    struct {
        double min, max, last;
    } values; // of that series, or NaN
    struct efficiency efficiency;
    const int64_t *sorted_gpu_ns; // its part of `gpu_samples_ns`
};

extern const struct table_type gpu_row_type;

typedef ARRAY(struct gpu_row) gpu_row_array;

struct gpu_rows {
    gpu_row_array rows;
    size_t omitted_rows;
    int64_t accepted_items;
    int64_t rejected_groups; // contexts or series that the filters left out
    int64_t *gpu_samples_ns; // row by row; as large as the trace, so worth freeing early
};

// For instance, every module's time in each phase:
//     gpu_rows_compute(&scope, (struct gpu_options){.group = GPU_BY_MODULE, .row_limit = SIZE_MAX,
//                                                   .more_groups = {GPU_BY_PHASE},
//                                                   .more_group_count = 1})
struct gpu_rows gpu_rows_compute(const struct gpu_scope *scope, struct gpu_options options);

// The rows, with a column for the key of each chosen group and for no other.
struct table gpu_rows_table(const struct gpu_rows *rows, const struct gpu_options *options);

// Keeps the first `limit` rows in that order.
void gpu_rows_order(struct gpu_rows *rows, enum gpu_order order, size_t limit);
