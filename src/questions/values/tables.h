// The tables of `weft values`.
#pragma once

#include "questions/page.h"
#include "questions/values/values.h"

// Each table's key, the type of its rows, and its title in text.
#define EACH_VALUE_TABLE(DO)                                                                       \
    DO(counters, value_series_type, "Counters and gauges")                                         \
    DO(scalar_series, value_series_type, "Scalars, by label")                                      \
    DO(scalars, value_scalar_type, "Scalars")                                                      \
    DO(tensor_statistics, value_statistics_type, "Tensor statistics")                              \
    DO(families, value_family_type, "Gradient families")                                           \
    DO(gradients, value_gradient_type, "Gradients")                                                \
    DO(nsight_totals, value_total_type, "Totals from Nsight Systems")

struct value_tables {
    struct table counters, scalar_series, scalars, tensor_statistics, families, gradients,
        nsight_totals;
};

extern const struct table_type values_type, value_series_type, value_scalar_type,
    value_statistics_type, value_family_type, value_gradient_type, value_total_type;
extern const struct page_section values_page_sections[];

// Limits each table's rows, which may rearrange those of `values`.
struct value_tables values_tabulate(const struct values *values, size_t limit);
