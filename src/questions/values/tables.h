// The tables of `weft values`, and those of Nsight's reports.
#pragma once

#include "questions/values/values.h"
#include "table/table.h"

struct value_table {
    const char *key, *title;
    struct table table;
    size_t omitted_rows;
};

enum value_table_id {
    TABLE_COUNTERS,
    TABLE_SCALAR_SERIES,
    TABLE_SCALARS,
    TABLE_STATISTICS,
    TABLE_FAMILIES,
    TABLE_GRADIENTS,
    TABLE_TOTALS,
    VALUE_TABLE_COUNT,
};

struct value_tables {
    struct value_table of[VALUE_TABLE_COUNT];
};

// Limits each table's rows, which may remove some from `values`.
struct value_tables values_tabulate(struct values *values, const total_rows *totals, size_t limit);

// All rows in one table, with a column that says which each is from.
void values_write_csv(const struct terminal *terminal, const struct value_tables *tables);
