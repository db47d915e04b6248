// The totals in the reports of `nsys stats`.
#include "base/sort.h"
#include "questions/values/values.h"

static bool takes_longer(const void *left, const void *right) {
    return ((const struct total_row *)left)->total_ns > ((const struct total_row *)right)->total_ns;
}

total_rows totals_list(const struct selection *selection) {
    static const char *const kinds[] = {"kernel", "call", "transfer"};
    const struct trace *trace = selection->trace;
    total_rows rows = {0};
    for (enum total_kind kind = 0; kind < COUNT_OF(kinds); kind++) {
        size_t first = rows.count;
        for (size_t index = 0; index < trace->measurements.totals.count; index++) {
            const struct reported_total *total = &trace->measurements.totals.items[index];
            struct text name = trace_text(trace, total->name);
            if (total->kind == kind && selection_matches(selection, name)) {
                int64_t mean_ns = total->count > 0 ? total->total_ns / total->count : UNKNOWN;
                array_push(rows, (struct total_row){.name = name,
                                                    .kind = kinds[kind],
                                                    .count = total->count,
                                                    .total_ns = total->total_ns,
                                                    .mean_ns = mean_ns,
                                                    .median_ns = total->median_ns,
                                                    .min_ns = total->min_ns,
                                                    .max_ns = total->max_ns});
            }
        }
        if (rows.count > first) {
            sort_stable(rows.items + first, rows.count - first, sizeof *rows.items, takes_longer);
        }
    }
    return rows;
}
