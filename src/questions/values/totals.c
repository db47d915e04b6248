// The totals in the reports of `nsys stats`.
#include "base/sort.h"
#include "questions/values/tables.h"

static const char *const total_kinds[] = {
    [TOTAL_OF_KERNELS] = "kernel", [TOTAL_OF_CALLS] = "call", [TOTAL_OF_TRANSFERS] = "transfer"};

static struct cell give_mean(const struct table *table, size_t row) {
    const struct reported_total *total = table_row(table, row);
    return total->count > 0 ? cell_of_figure(total->total_ns / total->count) : NULL_CELL;
}

#define TOTAL(...) COLUMN_OF(reported_total, __VA_ARGS__)

static const struct column total_columns[] = {
    TOTAL(kind, "what was added up", AS_CHOICE(total_kinds), HEADED("kind", 0)),
    TOTAL(total_ns, "as reported", AS_DURATION, HEADED("total", 0)),
    TOTAL(count, "as reported", AS_COUNT, OR_NULL, HEADED("count", 0)),
    COMPUTED_COLUMN("mean_ns", give_mean, "rounded down", AS_DURATION, OR_NULL, HEADED("mean", 4)),
    TOTAL(median_ns, "as reported", AS_DURATION, OR_NULL, HEADED("median", 1)),
    TOTAL(min_ns, "as reported", AS_DURATION, OR_NULL, HEADED("min", 3)),
    TOTAL(max_ns, "as reported", AS_DURATION, OR_NULL, HEADED("max", 2)),
    TOTAL(name, "of the kernel, the call or the kind of transfer", AS_STRING, HEADED("name", 0)),
};

const struct table_type value_total_type =
    TABLE_TYPE(reported_total, "value_total", total_columns, "a row of a report of `nsys stats`");

ORDER_BY(is_listed_before, reported_total, RISING(kind) FALLING(total_ns))

struct table totals_list(const struct selection *selection) {
    const struct trace *trace = selection->trace;
    ARRAY(struct reported_total) rows = {0};
    ARRAY_EACH (const struct reported_total, total, trace->measurements.totals) {
        if (total->kind != TOTAL_OF_RANGE &&
            selection_matches(selection, trace_text(trace, total->name))) {
            array_push(rows, *total);
        }
    }
    array_sort(rows, is_listed_before);
    struct table table = table_of_array(value_total_type, rows);
    table.strings = &trace->strings;
    return table;
}
