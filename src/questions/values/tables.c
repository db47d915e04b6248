#include "questions/values/tables.h"

#define SERIES(member, heading, type, rank)                                                        \
    COLUMN(struct series_row, member, #member, heading, type, rank)

static const struct column series_columns[] = {
    SERIES(name, "name", COLUMN_TEXT, 0),
    SERIES(process, "process", COLUMN_TEXT, 5),
    SERIES(unit, "unit", COLUMN_WORD, 4),
    SERIES(count, "count", COLUMN_COUNT, 0),
    SERIES(non_finite, "non-finite", COLUMN_COUNT, 0),
    SERIES(first, "first", COLUMN_REAL, 2),
    SERIES(last, "last", COLUMN_REAL, 0),
    SERIES(min, "min", COLUMN_REAL, 1),
    SERIES(max, "max", COLUMN_REAL, 0),
    SERIES(mean, "mean", COLUMN_REAL, 3),
};

#define VALUE(...) COLUMN(struct value_row, __VA_ARGS__)
#define PLACE_COLUMNS                                                                              \
    VALUE(time_ns, "time_ns", "at", COLUMN_TIME, 6), VALUE(span_name, "span", "in", COLUMN_TEXT, 5)

static const struct column scalar_columns[] = {
    VALUE(label, "label", "label", COLUMN_TEXT, 0),
    VALUE(occurrence, "occurrence", "#", COLUMN_COUNT, 0),
    VALUE(mean, "value", "value", COLUMN_REAL, 0),
    VALUE(non_finite, "non_finite", "non-finite", COLUMN_COUNT, 0),
    PLACE_COLUMNS,
};

static const struct column statistics_columns[] = {
    VALUE(label, "label", "label", COLUMN_TEXT, 0),
    VALUE(occurrence, "occurrence", "#", COLUMN_COUNT, 0),
    VALUE(shape, "shape", "shape", COLUMN_TEXT, 2),
    VALUE(type, "dtype", "type", COLUMN_TEXT, 3),
    VALUE(elements, "elements", NULL, COLUMN_COUNT, 0),
    VALUE(non_finite, "non_finite", "non-finite", COLUMN_COUNT, 0),
    VALUE(mean, "mean", "mean", COLUMN_REAL, 0),
    VALUE(rms, "rms", "rms", COLUMN_REAL, 0),
    VALUE(abs_max, "abs_max", "abs max", COLUMN_REAL, 1),
    PLACE_COLUMNS,
};

static const struct column gradient_columns[] = {
    VALUE(root, "root", "root", COLUMN_TEXT, 3),
    VALUE(label, "key", "parameter", COLUMN_TEXT, 0),
    VALUE(occurrence, "occurrence", "#", COLUMN_COUNT, 0),
    VALUE(state, "state", "state", COLUMN_WORD, 0),
    VALUE(norm, "norm", "norm", COLUMN_REAL, 0),
    VALUE(family, "family", "family", COLUMN_TEXT, 2),
    VALUE(expectation, "expectation", "expected", COLUMN_WORD, 1),
    VALUE(needs_attention, "unexpected", "unexpected", COLUMN_FLAG, 0),
    PLACE_COLUMNS,
};

#define FAMILY(...) COLUMN(struct family_row, __VA_ARGS__)

static const struct column family_columns[] = {
    FAMILY(family, "family", "family", COLUMN_TEXT, 0),
    FAMILY(expectation, "expectation", "expected", COLUMN_WORD, 0),
    FAMILY(verdict, "verdict", "verdict", COLUMN_WORD, 0),
    FAMILY(members, "members", "members", COLUMN_COUNT, 1),
    FAMILY(min_present, "min_present", "least", COLUMN_COUNT, 2),
    FAMILY(counts[GRADIENT_PRESENT], "present", "present", COLUMN_COUNT, 0),
    FAMILY(counts[GRADIENT_MISSING], "missing", "missing", COLUMN_COUNT, 5),
    FAMILY(counts[GRADIENT_ZERO], "zero", "zero", COLUMN_COUNT, 5),
    FAMILY(counts[GRADIENT_NON_FINITE], "non_finite", "non-finite", COLUMN_COUNT, 4),
    FAMILY(unrecorded, "not_recorded", NULL, COLUMN_COUNT, 0),
    FAMILY(round, "round", "round", COLUMN_COUNT, 3),
    FAMILY(rounds, "rounds", NULL, COLUMN_COUNT, 0),
    FAMILY(failed_rounds, "failed_rounds", "failed", COLUMN_COUNT, 3),
};

#define TOTAL(member, heading, type, rank)                                                         \
    COLUMN(struct total_row, member, #member, heading, type, rank)

static const struct column total_columns[] = {
    TOTAL(kind, "kind", COLUMN_WORD, 0),
    TOTAL(total_ns, "total", COLUMN_DURATION, 0),
    TOTAL(count, "count", COLUMN_COUNT, 0),
    TOTAL(mean_ns, "mean", COLUMN_DURATION, 4),
    TOTAL(median_ns, "median", COLUMN_DURATION, 1),
    TOTAL(min_ns, "min", COLUMN_DURATION, 3),
    TOTAL(max_ns, "max", COLUMN_DURATION, 2),
    TOTAL(name, "name", COLUMN_TEXT, 0),
};

struct value_tables values_tabulate(struct values *values, const total_rows *totals, size_t limit) {
    size_t omitted[] = {value_rows_limit(&values->scalars, limit),
                        value_rows_limit(&values->statistics, limit),
                        value_rows_limit(&values->gradients, limit)};
    struct value_tables tables = {{
        {"counters", "Counters and gauges", TABLE_OF(series_columns, values->counters)},
        {"scalar_series", "Scalars, by label", TABLE_OF(series_columns, values->scalar_series)},
        {"scalars", "Scalars", TABLE_OF(scalar_columns, values->scalars), omitted[0]},
        {"tensor_statistics", "Tensor statistics", TABLE_OF(statistics_columns, values->statistics),
         omitted[1]},
        {"families", "Gradient families", TABLE_OF(family_columns, values->families)},
        {"gradients", "Gradients", TABLE_OF(gradient_columns, values->gradients), omitted[2]},
        {"nsight_totals", "Totals from Nsight Systems", TABLE_OF(total_columns, *totals)},
    }};
    for (size_t index = 0; index < VALUE_TABLE_COUNT; index++) {
        // A family that failed must never be among the rows left out.
        tables.of[index].omitted_rows +=
            table_limit(&tables.of[index].table, index == TABLE_FAMILIES ? SIZE_MAX : limit);
    }
    return tables;
}

void values_write_csv(const struct terminal *terminal, const struct value_tables *tables) {
    struct table each[VALUE_TABLE_COUNT];
    const char *names[VALUE_TABLE_COUNT];
    for (size_t index = 0; index < VALUE_TABLE_COUNT; index++) {
        each[index] = tables->of[index].table;
        names[index] = tables->of[index].key;
    }
    struct table stack = table_stack(each, names, VALUE_TABLE_COUNT);
    table_write_csv(&stack, terminal);
}
