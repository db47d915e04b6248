// The section "gpu": what `weft gpu` says, with histograms and the way to each row's longest span.
#include "questions/gpu/gpu.h"

#include "questions/gpu/tables.h"
#include "report/histogram.h"
#include "report/payload.h"

enum {
    MOST_ROWS = 2000,
    MOST_GAPS = 50,
    MOST_POINTS = 96,
};

static void write_histogram(struct json_writer *json, const struct gpu_rows *rows,
                            const struct gpu_row *row) {
    int64_t bins[HISTOGRAM_BINS];
    size_t count = histogram_fill(bins, rows->samples_ns[ON_GPU] + row->first_sample,
                                  (size_t)row->clocks[ON_GPU].samples);
    json_open_array(json, "histogram");
    for (size_t bin = 0; bin < count; bin++) {
        json_write_integer(json, NULL, bins[bin]);
    }
    json_close_array(json);
}

static struct counter find_counter(const struct trace *trace, const struct gpu_series *series) {
    uint32_t process = trace->gpu.contexts.items[series->context].process;
    for (size_t index = 0; index < trace->counters.count; index++) {
        const struct counter *counter = &trace->counters.items[index];
        if (counter->process == process && counter->name == series->label) {
            return *counter;
        }
    }
    return (struct counter){0};
}

// The series' counter, with the highest of each run of its values.
static void write_points(struct json_writer *json, const struct trace *trace,
                         const struct gpu_series *series) {
    struct counter counter = find_counter(trace, series);
    size_t count = counter.sample_count;
    size_t run = count / MOST_POINTS + 1;
    json_open_array(json, "points");
    for (size_t first = 0; first < count; first += run) {
        double highest = -HUGE_VAL;
        for (size_t index = first; index < first + run && index < count; index++) {
            highest = fmax(highest, trace->samples.items[counter.first_sample + index].value);
        }
        json_write_double(json, NULL, highest);
    }
    json_close_array(json);
}

static void write_rows(const struct payload *payload, struct json_writer *json, const char *key,
                       const struct gpu_scope *scope, struct gpu_row_options options) {
    options.limit = MOST_ROWS;
    struct gpu_rows rows = gpu_rows_compute(scope, options);
    struct table table = gpu_table_of_rows(&rows);
    json_open_object(json, key);
    json_write_integer(json, "omitted", (int64_t)rows.omitted_rows);
    json_open_array(json, "rows");
    for (size_t index = 0; index < rows.rows.count; index++) {
        const struct gpu_row *row = &rows.rows.items[index];
        json_open_object(json, NULL);
        table_write_json_row(&table, json, row);
        write_histogram(json, &rows, row);
        section_write_event(payload, json, "event",
                            row->owner_span == NO_INDEX ? row->longest_span : row->owner_span);
        if (row->series) {
            json_write_unsigned(json, "context", row->context);
            write_points(json, payload->trace, row->series);
        }
        json_close_object(json);
    }
    json_close_array(json);
    json_close_object(json);
    gpu_rows_free(&rows);
}

void payload_write_gpu(struct payload *payload) {
    struct selection everything = selection_of_everything(payload->trace);
    struct gpu_scope scope = gpu_scope_create(&everything, NO_GPU_FILTER);
    struct buffer text = {0};
    struct json_writer json = section_begin(&text);
    struct devices devices = devices_compute(&scope, MOST_GAPS);
    gpu_write_devices_json(&json, &devices);
    devices_free(&devices);
    write_rows(payload, &json, "kernels", &scope, (struct gpu_row_options){GPU_BY_NAME});
    write_rows(payload, &json, "operators", &scope, (struct gpu_row_options){GPU_BY_OPERATOR});
    write_rows(payload, &json, "shapes", &scope,
               (struct gpu_row_options){GPU_BY_OPERATOR, .splits_by_shapes = true});
    write_rows(payload, &json, "annotations", &scope, (struct gpu_row_options){GPU_BY_ANNOTATION});
    section_finish(payload, "gpu", &json);
    gpu_scope_free(&scope);
    selection_free(&everything);
}
