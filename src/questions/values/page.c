// What the page's Measurements view shows: the tables of `weft values`, with a sketch of each
// series and the way to each row's span, and how NVTX ranges matched.
#include "questions/check/ranges.h"
#include "questions/question.h"
#include "questions/values/tables.h"

enum {
    MOST_ROWS = 10000,
    MOST_POINTS = 120,
};

// The highest of each run of a series' values, or NaN if one of them is not finite.
struct sketched_series {
    const struct series_row *series;
    ARRAY(double) points;
    int64_t seen;
};

struct linked_value {
    const void *row;
    uint32_t span;
};

struct values_section {
    struct listing counters, scalar_series, scalars, tensor_statistics, families, gradients,
        nsight_totals, nvtx_ranges;
};

static const struct column sketched_columns[] = {
    COLUMNS_OF(sketched_series, series, AS_POINTER(value_series_type)),
    COLUMN_OF(sketched_series, points, "the highest of each run of values",
              AS_ARRAY(bare_real_type)),
};

static const struct table_type sketched_type =
    TABLE_TYPE(sketched_series, "sketched_series", sketched_columns, "a series and its shape");

// Defines NAME_list_type, for a table of those rows.
#define LIST_TYPE(name, row_type)                                                                  \
    static const struct column name##_list_columns[] = {                                           \
        NAMED_COLUMN("omitted", listing, rows.omitted_rows, "for want of room", AS_COUNT),         \
        COLUMN_OF(listing, rows, "as the command lists them", AS_TABLE(row_type)),                 \
    };                                                                                             \
    static const struct table_type name##_list_type =                                              \
        TABLE_TYPE(listing, #name "_list", name##_list_columns, "a table of the view")

// The same for rows that lead to their spans.
#define LINKED_LIST_TYPE(name, row_type)                                                           \
    static const struct column name##_columns[] = {                                                \
        COLUMNS_OF(linked_value, row, AS_POINTER(row_type)),                                       \
        NAMED_COLUMN("event", linked_value, span, "that it belongs to", AS_EVENT),                 \
    };                                                                                             \
    static const struct table_type name##_type =                                                   \
        TABLE_TYPE(linked_value, "linked_" #name, name##_columns, "a row and its span");           \
    LIST_TYPE(name, name##_type)

LIST_TYPE(series, sketched_type);
LIST_TYPE(family, value_family_type);
LIST_TYPE(total, value_total_type);
LINKED_LIST_TYPE(scalar, value_scalar_type);
LINKED_LIST_TYPE(statistics, value_statistics_type);
LINKED_LIST_TYPE(gradient, value_gradient_type);
LINKED_LIST_TYPE(range, range_match_type);

static const struct column section_columns[] = {
    COLUMN_OF(values_section, counters, "and gauges", AS_RECORD(series_list_type)),
    COLUMN_OF(values_section, scalar_series, "by label", AS_RECORD(series_list_type)),
    COLUMN_OF(values_section, scalars, "one by one", AS_RECORD(scalar_list_type)),
    COLUMN_OF(values_section, tensor_statistics, "one by one", AS_RECORD(statistics_list_type)),
    COLUMN_OF(values_section, families, "of gradients", AS_RECORD(family_list_type)),
    COLUMN_OF(values_section, gradients, "one by one", AS_RECORD(gradient_list_type)),
    COLUMN_OF(values_section, nsight_totals, "as reported", AS_RECORD(total_list_type)),
    COLUMN_OF(values_section, nvtx_ranges, "matched to spans by name", AS_RECORD(range_list_type)),
};

static const struct table_type section_type =
    TABLE_TYPE(values_section, "values_section", section_columns, "what was measured");

// A list whose rows, of another type, stand for those of the table.
static struct listing list_in_place_of(const struct table *table, const struct table_type *type,
                                       const void *rows) {
    struct listing list = {.rows = table_create(type, rows, table->row_count)};
    list.rows.omitted_rows = table->omitted_rows;
    return list;
}

static struct listing link_rows(struct table table, size_t span_offset,
                                const struct table_type *type) {
    struct linked_value *rows = memory_allocate(table.row_count, sizeof *rows);
    for (size_t index = 0; index < table.row_count; index++) {
        const char *row = rows[index].row = table_row(&table, index);
        memcpy(&rows[index].span, row + span_offset, sizeof rows[index].span);
    }
    return list_in_place_of(&table, type, rows);
}

static void sketch_add(struct sketched_series *sketch, double value) {
    if (sketch->seen++ % ((sketch->series->count - 1) / MOST_POINTS + 1) == 0) {
        array_push(sketch->points, value);
    } else if (isnan(value) || value > array_last(sketch->points)) {
        array_last(sketch->points) = value;
    }
}

// `scalars` are the values of those series that are not counters.
static struct sketched_series *sketch(const struct trace *trace, series_rows series,
                                      value_rows scalars) {
    size_t count = (size_t)smaller((int64_t)series.count, MOST_ROWS);
    struct sketched_series *sketches = memory_allocate(count, sizeof *sketches);
    for (size_t index = 0; index < count; index++) {
        sketches[index].series = &series.items[index];
        const struct counter *counter = series.items[index].counter;
        for (uint32_t sample = 0; counter && sample < counter->sample_count; sample++) {
            sketch_add(&sketches[index],
                       trace->samples.items[counter->first_sample + sample].value);
        }
    }
    for (size_t index = 0; index < scalars.count; index++) {
        if (scalars.items[index].series < count) {
            sketch_add(&sketches[scalars.items[index].series], scalars.items[index].mean);
        }
    }
    return sketches;
}

static struct table make_section(const struct page *page) {
    struct values values = values_compute(page->everything);
    const struct sketched_series *counters = sketch(page->trace, values.counters, (value_rows){0});
    const struct sketched_series *scalars =
        sketch(page->trace, values.scalar_series, values.scalars);
    struct value_tables tables = values_tabulate(&values, MOST_ROWS);
    struct range_matches matches = ranges_match(page->trace);
    struct table ranges = table_limited(table_of_array(range_match_type, matches.rows), MOST_ROWS);
    size_t span = offsetof(struct value_row, span);
    struct values_section section = {
        .counters = list_in_place_of(&tables.counters, &sketched_type, counters),
        .scalar_series = list_in_place_of(&tables.scalar_series, &sketched_type, scalars),
        .scalars = link_rows(tables.scalars, span, &scalar_type),
        .tensor_statistics = link_rows(tables.tensor_statistics, span, &statistics_type),
        .families.rows = tables.families,
        .gradients = link_rows(tables.gradients, span, &gradient_type),
        .nsight_totals.rows = tables.nsight_totals,
        .nvtx_ranges = link_rows(ranges, offsetof(struct match_row, span), &range_type),
    };
    return page_keep(section_type, &section);
}

const struct page_section values_page_sections[] = {
    {.name = "values", .type = &section_type, .make = make_section},
    {0},
};
