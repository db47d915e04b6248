// The section "values": what `weft values` says, with a sketch of each series and the way to each
// row's span, and how NVTX ranges matched.
#include "questions/values/tables.h"

#include "questions/check/ranges.h"
#include "report/measurements.h"

enum {
    MOST_ROWS = 10000,
    MOST_POINTS = 120,
};

// The highest of each run of a series' values, or NaN if one of them is not finite.
struct sketch {
    double points[MOST_POINTS];
    size_t count;
    int64_t seen;
};

static void sketch_add(struct sketch *sketch, int64_t length, double value) {
    if (sketch->seen++ % ((length - 1) / MOST_POINTS + 1) == 0) {
        sketch->points[sketch->count++] = value;
    } else if (isnan(value) || value > sketch->points[sketch->count - 1]) {
        sketch->points[sketch->count - 1] = value;
    }
}

static struct sketch *sketch_scalars(const struct values *values) {
    size_t count = (size_t)smaller((int64_t)values->scalar_series.count, MOST_ROWS);
    struct sketch *sketches = memory_allocate(count, sizeof *sketches);
    for (size_t index = 0; index < values->scalars.count; index++) {
        const struct value_row *row = &values->scalars.items[index];
        if (row->series < count) {
            sketch_add(&sketches[row->series], values->scalar_series.items[row->series].count,
                       row->mean);
        }
    }
    return sketches;
}

static struct sketch sketch_counter(const struct trace *trace, const struct counter *counter) {
    struct sketch sketch = {0};
    for (uint32_t index = 0; index < counter->sample_count; index++) {
        sketch_add(&sketch, counter->sample_count,
                   trace->samples.items[counter->first_sample + index].value);
    }
    return sketch;
}

static void write_sketch(struct json_writer *json, struct sketch sketch) {
    json_open_array(json, "points");
    for (size_t index = 0; index < sketch.count; index++) {
        json_write_double(json, NULL, sketch.points[index]);
    }
    json_close_array(json);
}

static void write_table(struct payload *payload, struct json_writer *json, enum value_table_id id,
                        const struct value_table *source, const struct sketch *sketches) {
    json_open_object(json, source->key);
    json_write_integer(json, "omitted", (int64_t)source->omitted_rows);
    json_open_array(json, "rows");
    for (size_t index = 0; index < source->table.row_count; index++) {
        const void *row = table_row(&source->table, index);
        json_open_object(json, NULL);
        table_write_json_row(&source->table, json, row);
        if (id == TABLE_COUNTERS) {
            write_sketch(json,
                         sketch_counter(payload->trace, ((const struct series_row *)row)->counter));
        } else if (id == TABLE_SCALAR_SERIES) {
            write_sketch(json, sketches[index]);
        } else if (id == TABLE_SCALARS || id == TABLE_STATISTICS || id == TABLE_GRADIENTS) {
            section_write_event(payload, json, "event", ((const struct value_row *)row)->span);
        }
        json_close_object(json);
    }
    json_close_array(json);
    json_close_object(json);
}

static void write_ranges(struct payload *payload, struct json_writer *json) {
    struct range_matches matches = ranges_match(payload->trace);
    struct table table = table_of_array(range_match_type, matches.rows);
    size_t count = (size_t)smaller((int64_t)matches.rows.count, MOST_ROWS);
    json_open_object(json, "nvtx_ranges");
    json_write_integer(json, "omitted", (int64_t)(matches.rows.count - count));
    json_open_array(json, "rows");
    for (size_t index = 0; index < count; index++) {
        json_open_object(json, NULL);
        table_write_json_row(&table, json, &matches.rows.items[index]);
        section_write_event(payload, json, "event", matches.rows.items[index].span);
        json_close_object(json);
    }
    json_close_array(json);
    json_close_object(json);
    array_free(matches.rows);
}

void payload_write_values(struct payload *payload, const struct selection *everything) {
    struct values values = values_compute(everything);
    total_rows totals = totals_list(everything);
    struct sketch *sketches = sketch_scalars(&values);
    struct value_tables tables = values_tabulate(&values, &totals, MOST_ROWS);
    struct buffer text = {0};
    struct json_writer json = section_begin(&text);
    for (enum value_table_id id = 0; id < VALUE_TABLE_COUNT; id++) {
        write_table(payload, &json, id, &tables.of[id], sketches);
    }
    write_ranges(payload, &json);
    section_finish(payload, "values", &json);
    memory_free(sketches);
    array_free(totals);
    values_free(&values);
}
