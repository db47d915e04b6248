// What weft adds to SQLite's functions: arg(span_id, key) and percentile(value, percent).

#include "base/sort.h"
#include "sql/virtual_table.h"

static void find_argument(sqlite3_context *context, int count, sqlite3_value **values) {
    (void)count;
    const struct trace *trace = sqlite3_user_data(context);
    const char *key = (const char *)sqlite3_value_text(values[1]);
    if (sqlite3_value_type(values[0]) == SQLITE_NULL || !key) {
        return;
    }
    if (sqlite3_value_type(values[0]) != SQLITE_INTEGER) {
        sqlite3_result_error(context, "arg() takes a span's id, and then a key", -1);
        return;
    }
    int64_t span = sqlite3_value_int64(values[0]);
    if (span < 0 || span >= trace->spans.count) {
        return;
    }
    struct text name = {key, (size_t)sqlite3_value_bytes(values[1])};
    const struct argument *argument =
        trace_find_argument(trace, schema_arguments(trace, TABLE_SPANS, NULL, (size_t)span),
                            strings_find(&trace->strings, name));
    if (argument) {
        virtual_table_give(context, sql_argument_value(trace, argument));
    }
}

struct population {
    ARRAY(struct cell) values;
    double percent;
};

// This and the sort are tasks, since a stop must not unwind through SQLite.
static void make_room(void *context) {
    struct population *population = context;
    array_reserve(population->values, population->values.count + 1);
}

static void add_to_population(sqlite3_context *context, int count, sqlite3_value **values) {
    (void)count;
    struct population *population = sqlite3_aggregate_context(context, sizeof *population);
    if (!population || (population->values.count == population->values.capacity &&
                        !scope_try(make_room, population))) {
        sqlite3_result_error_nomem(context);
        return;
    }
    double percent = population->percent = sqlite3_value_double(values[1]);
    struct cell value = cell_of_sql_number(values[0]);
    if (cell_of_sql_number(values[1]).type == CELL_NULL || percent < 0 || percent > 100) {
        population->percent = 0;
        sqlite3_result_error(context, "percentile() takes a percentage from 0 to 100", -1);
    } else if (value.type != CELL_NULL) {
        array_push(population->values, value);
    } else if (sqlite3_value_type(values[0]) != SQLITE_NULL) {
        sqlite3_result_error(context, "percentile() takes numbers, not text", -1);
    }
}

static double as_real(const struct cell *cell) {
    return cell->type == CELL_REAL ? cell->real : (double)cell->integer;
}

ORDER_IF(number_precedes, struct cell,
         left->type == CELL_INTEGER && right->type == CELL_INTEGER ? left->integer < right->integer
                                                                   : as_real(left) < as_real(right))

static void sort_population(void *context) {
    array_sort(((struct population *)context)->values, number_precedes);
}

// By nearest rank, as `weft top` takes it. The percentage is taken in millionths, since a double
// would put the rank of 99.9 in 1000 values just past 999.
static void give_percentile(sqlite3_context *context) {
    struct population *population = sqlite3_aggregate_context(context, 0);
    const struct sql_model *model = sqlite3_user_data(context);
    if (!population || population->values.count == 0 || model->is_closing) {
        return;
    }
    if (!scope_try(sort_population, population)) {
        sqlite3_result_error_nomem(context);
        return;
    }
    const uint64_t whole = 100000000;
    uint64_t part = (uint64_t)llround(population->percent * 1e6);
    uint64_t rank = (part * population->values.count + whole - 1) / whole;
    virtual_table_give(context, population->values.items[rank > 0 ? rank - 1 : 0]);
    array_free(population->values);
}

int functions_create(sqlite3 *connection, struct sql_model *model) {
    int flags = SQLITE_UTF8 | SQLITE_DETERMINISTIC;
    int status = sqlite3_create_function(connection, ARGUMENT_FUNCTION, 2, flags,
                                         (void *)model->trace, find_argument, NULL, NULL);
    return status != SQLITE_OK ? status
                               : sqlite3_create_function(connection, "percentile", 2, flags, model,
                                                         NULL, add_to_population, give_percentile);
}
