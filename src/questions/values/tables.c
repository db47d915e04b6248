#include "questions/values/tables.h"

#define SERIES(...) COLUMN_OF(series_row, __VA_ARGS__)

static const struct column series_columns[] = {
    SERIES(name, "of the counter, or the scalars' label", AS_TEXT, HEADED("name", 0)),
    SERIES(process, "that has the counter", AS_TEXT, OR_NULL, HEADED("process", 5)),
    SERIES(unit, "bytes, if it is known to be", AS_WORD, OR_NULL, HEADED("unit", 4)),
    SERIES(count, "of values", AS_COUNT, HEADED("count", 0)),
    SERIES(non_finite, "values that are NaN or infinite", AS_COUNT, HEADED("non-finite", 0)),
    SERIES(first, "null if it is not finite", AS_REAL, OR_NULL, HEADED("first", 2)),
    SERIES(last, "null if it is not finite", AS_REAL, OR_NULL, HEADED("last", 0)),
    SERIES(min, "of the finite values", AS_REAL, OR_NULL, HEADED("min", 1)),
    SERIES(max, "of the finite values", AS_REAL, OR_NULL, HEADED("max", 0)),
    SERIES(mean, "of the finite values", AS_REAL, OR_NULL, HEADED("mean", 3)),
};

const struct table_type value_series_type = TABLE_TYPE(series_row, "value_series", series_columns,
                                                       "a counter, or the scalars of one label");

#define VALUE(...) COLUMN_OF(value_row, __VA_ARGS__)
#define NAMED_VALUE(key, ...) NAMED_COLUMN(key, value_row, __VA_ARGS__)
#define LABEL_COLUMNS                                                                              \
    VALUE(label, "that the program gave it", AS_TEXT, HEADED("label", 0)),                         \
        VALUE(occurrence, "among those of its label, from 1", AS_COUNT, HEADED("#", 0))
#define PLACE_COLUMNS                                                                              \
    VALUE(time_ns, "when it was recorded", AS_TIME, OR_NULL, HEADED("at", 6)),                     \
        NAMED_VALUE("span", span_name, "in which it was", AS_TEXT, OR_NULL, HEADED("in", 5))

static const struct column scalar_columns[] = {
    LABEL_COLUMNS,
    NAMED_VALUE("value", mean, "null if it is not finite", AS_REAL, OR_NULL, HEADED("value", 0)),
    VALUE(non_finite, "1 if it is NaN or infinite", AS_COUNT, HEADED("non-finite", 0)),
    PLACE_COLUMNS,
};

const struct table_type value_scalar_type =
    TABLE_TYPE(value_row, "value_scalar", scalar_columns, "one scalar, such as a loss");

static const struct column statistics_columns[] = {
    LABEL_COLUMNS,
    VALUE(shape, "such as [4, 128]", AS_TEXT, HEADED("shape", 2)),
    NAMED_VALUE("dtype", type, "of its elements", AS_TEXT, HEADED("type", 3)),
    VALUE(elements, "how many it has", AS_COUNT, OR_NULL),
    VALUE(non_finite, "elements that are NaN or infinite", AS_COUNT, HEADED("non-finite", 0)),
    VALUE(mean, "of its elements", AS_REAL, OR_NULL, HEADED("mean", 0)),
    VALUE(rms, "their root mean square", AS_REAL, OR_NULL, HEADED("rms", 0)),
    VALUE(abs_max, "their largest magnitude", AS_REAL, OR_NULL, HEADED("abs max", 1)),
    PLACE_COLUMNS,
};

const struct table_type value_statistics_type =
    TABLE_TYPE(value_row, "value_statistics", statistics_columns, "a tensor at one time");

static const char *const state_names[] = {[GRADIENT_PRESENT] = "present",
                                          [GRADIENT_MISSING] = "missing",
                                          [GRADIENT_ZERO] = "zero",
                                          [GRADIENT_NON_FINITE] = "non_finite",
                                          [GRADIENT_NOT_RECORDED] = "not_recorded"};

static const struct column gradient_columns[] = {
    VALUE(root, "that holds the parameter", AS_TEXT, OR_NULL, HEADED("root", 3)),
    NAMED_VALUE("key", label, "the parameter's name", AS_TEXT, HEADED("parameter", 0)),
    VALUE(occurrence, "among the parameter's, from 1", AS_COUNT, OR_NULL, HEADED("#", 0)),
    VALUE(state, "as the program gave it, if it did", AS_CHOICE(state_names), HEADED("state", 0)),
    VALUE(norm, "as the program gave it", AS_REAL, OR_NULL, HEADED("norm", 0)),
    VALUE(family, "that the parameter is in", AS_TEXT, OR_NULL, HEADED("family", 2)),
    VALUE(expectation, "of that family", AS_WORD, OR_NULL, HEADED("expected", 1)),
    NAMED_VALUE("unexpected", needs_attention, "it is not finite, or not as its family expects",
                AS_FLAG, HEADED("unexpected", 0)),
    PLACE_COLUMNS,
};

const struct table_type value_gradient_type =
    TABLE_TYPE(value_row, "value_gradient", gradient_columns, "a parameter's gradient");

#define FAMILY(...) COLUMN_OF(family_row, __VA_ARGS__)
#define STATE(key, state, ...)                                                                     \
    NAMED_COLUMN(key, family_row, counts[state], "members in that state", AS_COUNT, __VA_ARGS__)

static const struct column family_columns[] = {
    FAMILY(family, "its name", AS_TEXT, HEADED("family", 0)),
    FAMILY(expectation, "that was declared", AS_CHOICE(gradient_expectation_names),
           HEADED("expected", 0)),
    FAMILY(verdict, "as_expected, below_minimum, leaks, non_finite or not_all_recorded", AS_WORD,
           HEADED("verdict", 0)),
    FAMILY(members, "how many parameters it has", AS_COUNT, HEADED("members", 1)),
    FAMILY(min_present, "the fewest that should have a gradient", AS_COUNT, HEADED("least", 2)),
    STATE("present", GRADIENT_PRESENT, HEADED("present", 0)),
    STATE("missing", GRADIENT_MISSING, HEADED("missing", 5)),
    STATE("zero", GRADIENT_ZERO, HEADED("zero", 5)),
    STATE("non_finite", GRADIENT_NON_FINITE, HEADED("non-finite", 4)),
    NAMED_COLUMN("not_recorded", family_row, unrecorded, "members with no state", AS_COUNT),
    FAMILY(round, "that is shown: the first to fail, or the last", AS_COUNT, HEADED("round", 3)),
    FAMILY(rounds, "one ends when a member is recorded again", AS_COUNT),
    FAMILY(failed_rounds, "that were not as expected", AS_COUNT, HEADED("failed", 3)),
};

const struct table_type value_family_type =
    TABLE_TYPE(family_row, "value_family", family_columns, "parameters with one expectation");

// NOLINTBEGIN(bugprone-macro-parentheses): a path of members cannot be in parentheses.
#define OMITTED(key, row_type, title)                                                              \
    NAMED_COLUMN(#key, value_tables, key.omitted_rows, "from that table", AS_COUNT),
// NOLINTEND(bugprone-macro-parentheses)
#define TABLE(key, row_type, title) COLUMN_OF(value_tables, key, title, AS_TABLE(row_type)),

static const struct column omitted_columns[] = {EACH_VALUE_TABLE(OMITTED)};

static const struct table_type omitted_type =
    TABLE_TYPE(value_tables, "omitted_values", omitted_columns, "rows left out by --top");

// The last column is another view of the whole row, which starts with `counters`.
static const struct column values_columns[] = {
    EACH_VALUE_TABLE(TABLE) //
    NAMED_COLUMN("omitted_rows", value_tables, counters, "by --top", AS_RECORD(omitted_type)),
};

const struct table_type values_type =
    TABLE_TYPE(value_tables, "values", values_columns, "what was measured beside time");

// Keeps the rows that need attention and then the earliest, in their order.
static struct table keep_notable(const struct table_type *type, value_rows rows, size_t limit) {
    size_t ordinary_room = limit;
    for (size_t index = 0; index < rows.count && ordinary_room > 0; index++) {
        ordinary_room -= rows.items[index].needs_attention;
    }
    size_t kept = 0;
    for (size_t index = 0; index < rows.count && kept < limit; index++) {
        if (rows.items[index].needs_attention || ordinary_room > 0) {
            ordinary_room -= !rows.items[index].needs_attention;
            rows.items[kept++] = rows.items[index];
        }
    }
    return table_limited(table_create(type, rows.items, rows.count), kept);
}

struct value_tables values_tabulate(const struct values *values, size_t limit) {
    return (struct value_tables){
        .counters = table_limited(table_of_array(value_series_type, values->counters), limit),
        .scalar_series =
            table_limited(table_of_array(value_series_type, values->scalar_series), limit),
        .scalars = keep_notable(&value_scalar_type, values->scalars, limit),
        .tensor_statistics = keep_notable(&value_statistics_type, values->statistics, limit),
        // A family that failed must never be among the rows left out.
        .families = table_of_array(value_family_type, values->families),
        .gradients = keep_notable(&value_gradient_type, values->gradients, limit),
        .nsight_totals = table_limited(values->totals, limit),
    };
}
