#include "write/gpu_tables.h"

#include "write/gpu_lines.h"

#define BREAKDOWN(row_type)                                                                        \
    COLUMN(row_type, time.start_ns, "start_ns", NULL, COLUMN_TIME, 0),                             \
        COLUMN(row_type, time.span_ns, "span_ns", "span", COLUMN_DURATION, 0),                     \
        COLUMN(row_type, time.busy_ns, "busy_ns", "busy", COLUMN_DURATION, 1),                     \
        COLUMN(row_type, time.busy_share, "busy_share", "busy%", COLUMN_SHARE, 1),                 \
        COLUMN(row_type, time.idle_ns, "idle_ns", "idle", COLUMN_DURATION, 0),                     \
        COLUMN(row_type, time.compute_ns, "compute_ns", "compute", COLUMN_DURATION, 0),            \
        COLUMN(row_type, time.comm_ns, "comm_ns", "comm", COLUMN_DURATION, 3),                     \
        COLUMN(row_type, time.exposed_comm_ns, "exposed_comm_ns", "exposed", COLUMN_DURATION, 0),  \
        COLUMN(row_type, time.copy_ns, "copy_ns", "copies", COLUMN_DURATION, 2),                   \
        COLUMN(row_type, time.exposed_copy_ns, "exposed_copy_ns", NULL, COLUMN_DURATION, 0)

#define DEVICE(member, key, type) COLUMN(struct device_time, member, key, NULL, type, 0)

static const struct column device_columns[] = {
    COLUMN(struct device_time, device, "device", "device", COLUMN_TEXT, 0),
    DEVICE(model, "model", COLUMN_TEXT),
    DEVICE(has_own_clock, "own_clock", COLUMN_FLAG),
    COLUMN(struct device_time, steps.length_ns, "steps_ns", "steps", COLUMN_DURATION, 4),
    DEVICE(steps.busy_ns, "steps_busy_ns", COLUMN_DURATION),
    COLUMN(struct device_time, steps.busy_share, "steps_busy_share", "busy% of steps", COLUMN_SHARE,
           0),
    BREAKDOWN(struct device_time),
    DEVICE(idle_cause_ns[IDLE_HOST], "idle_host_ns", COLUMN_DURATION),
    DEVICE(idle_cause_ns[IDLE_STREAM], "idle_stream_ns", COLUMN_DURATION),
    DEVICE(idle_cause_ns[IDLE_QUEUE], "idle_queue_ns", COLUMN_DURATION),
    DEVICE(idle_cause_ns[IDLE_UNKNOWN], "idle_unknown_ns", COLUMN_DURATION),
    DEVICE(host_activity, "host_activity", COLUMN_TEXT),
    DEVICE(host_activity_ns, "host_activity_ns", COLUMN_DURATION),
    DEVICE(work_count, "count", COLUMN_COUNT),
    DEVICE(unlaunched_count, "unlaunched_count", COLUMN_COUNT),
    DEVICE(unlaunched_ns, "unlaunched_ns", COLUMN_DURATION),
    DEVICE(launch_delay.mean_ns, "launch_delay_mean_ns", COLUMN_DURATION),
    DEVICE(launch_delay.min_ns, "launch_delay_min_ns", COLUMN_DURATION),
    DEVICE(launch_delay.p50_ns, "launch_delay_p50_ns", COLUMN_DURATION),
    DEVICE(launch_delay.p90_ns, "launch_delay_p90_ns", COLUMN_DURATION),
    DEVICE(launch_delay.p99_ns, "launch_delay_p99_ns", COLUMN_DURATION),
    DEVICE(launch_delay.max_ns, "launch_delay_max_ns", COLUMN_DURATION),
    DEVICE(early_count, "before_launch_count", COLUMN_COUNT),
};

static const struct column step_columns[] = {
    COLUMN(struct device_step, device, "device", "device", COLUMN_TEXT, 0),
    COLUMN(struct device_step, number, "step", "step", COLUMN_NUMBER, 0),
    COLUMN(struct device_step, step_ns, "step_ns", "took", COLUMN_DURATION, 0),
    COLUMN(struct device_step, step_busy_share, "step_busy_share", "busy% of it", COLUMN_SHARE, 0),
    COLUMN(struct device_step, idle_before_ns, "idle_before_ns", "idle before", COLUMN_DURATION, 0),
    BREAKDOWN(struct device_step),
};

static const struct column gap_columns[] = {
    COLUMN(struct gap_row, gap.duration_ns, "duration_ns", "gap", COLUMN_DURATION, 0),
    COLUMN(struct gap_row, gap.start_ns, "start_ns", "at", COLUMN_TIME, 0),
    COLUMN(struct gap_row, device, "device", "device", COLUMN_TEXT, 1),
    COLUMN(struct gap_row, cause, "cause", "cause", COLUMN_WORD, 0),
    COLUMN(struct gap_row, host_activity, "host_activity", "the host was in", COLUMN_TEXT, 0),
    COLUMN(struct gap_row, next_work, "next_work", "ended by", COLUMN_TEXT, 2),
};

static const struct column activity_columns[] = {
    COLUMN(struct activity_row, device, "device", "device", COLUMN_TEXT, 0),
    COLUMN(struct activity_row, name, "name", "idle while the host was in", COLUMN_TEXT, 0),
    COLUMN(struct activity_row, idle_ns, "idle_ns", "idle", COLUMN_DURATION, 0),
    COLUMN(struct activity_row, idle_share, "idle_share", "of all idle", COLUMN_SHARE, 0),
};

#define ROW(...) COLUMN(struct gpu_row, __VA_ARGS__)

static const struct column row_columns[] = {
    ROW(label, "label", "name", COLUMN_TEXT, 0),
    ROW(shapes, "shapes", "shapes", COLUMN_TEXT, 0),
    ROW(count, "count", "count", COLUMN_COUNT, 0),
    ROW(completed, "completed", "completed", COLUMN_COUNT, 0),
    ROW(clocks[ON_GPU].sum_ns, "gpu_ns", "gpu", COLUMN_WIDE_DURATION, 0),
    ROW(gpu_share, "gpu_share", "share", COLUMN_SHARE, 1),
    ROW(clocks[ON_GPU].spread.mean_ns, "gpu_mean_ns", "mean", COLUMN_WIDE_DURATION, 6),
    ROW(clocks[ON_GPU].spread.min_ns, "gpu_min_ns", NULL, COLUMN_WIDE_DURATION, 0),
    ROW(clocks[ON_GPU].spread.p50_ns, "gpu_p50_ns", "p50", COLUMN_WIDE_DURATION, 3),
    ROW(clocks[ON_GPU].spread.p90_ns, "gpu_p90_ns", NULL, COLUMN_WIDE_DURATION, 0),
    ROW(clocks[ON_GPU].spread.p99_ns, "gpu_p99_ns", "p99", COLUMN_WIDE_DURATION, 4),
    ROW(clocks[ON_GPU].spread.max_ns, "gpu_max_ns", "max", COLUMN_WIDE_DURATION, 5),
    ROW(clocks[ON_CPU].sum_ns, "cpu_ns", "cpu", COLUMN_WIDE_DURATION, 2),
    ROW(clocks[ON_CPU].spread.mean_ns, "cpu_mean_ns", NULL, COLUMN_WIDE_DURATION, 0),
    ROW(clocks[ON_CPU].spread.min_ns, "cpu_min_ns", NULL, COLUMN_WIDE_DURATION, 0),
    ROW(clocks[ON_CPU].spread.p50_ns, "cpu_p50_ns", NULL, COLUMN_WIDE_DURATION, 0),
    ROW(clocks[ON_CPU].spread.p90_ns, "cpu_p90_ns", NULL, COLUMN_WIDE_DURATION, 0),
    ROW(clocks[ON_CPU].spread.p99_ns, "cpu_p99_ns", "cpu p99", COLUMN_WIDE_DURATION, 7),
    ROW(clocks[ON_CPU].spread.max_ns, "cpu_max_ns", NULL, COLUMN_WIDE_DURATION, 0),
    ROW(items, "work_count", NULL, COLUMN_COUNT, 0),
    ROW(annotations, "annotations", NULL, COLUMN_COUNT, 0),
    ROW(values.min, "annotation_min", "least", COLUMN_REAL, 0),
    ROW(values.max, "annotation_max", "most", COLUMN_REAL, 0),
    ROW(values.last, "annotation_last", "last", COLUMN_REAL, 0),
};

struct table gpu_table_of_devices(const struct devices *devices) {
    return TABLE_OF(device_columns, devices->devices);
}

struct table gpu_table_of_steps(const struct devices *devices) {
    return TABLE_OF(step_columns, devices->steps);
}

struct table gpu_table_of_gaps(const struct devices *devices) {
    return TABLE_OF(gap_columns, devices->gaps);
}

struct table gpu_table_of_rows(const struct gpu_rows *rows) {
    return TABLE_OF(row_columns, rows->rows);
}

struct table gpu_table_of_activities(const struct devices *devices) {
    return TABLE_OF(activity_columns, devices->activities);
}

void gpu_write_devices_json(struct json_writer *json, const struct devices *devices) {
    table_write_json(&TABLE_OF(device_columns, devices->devices), json, "devices");
    table_write_json(&TABLE_OF(step_columns, devices->steps), json, "steps");
    table_write_json(&TABLE_OF(gap_columns, devices->gaps), json, "gaps");
    table_write_json(&TABLE_OF(activity_columns, devices->activities), json, "host_activities");
}

void gpu_write_json(struct json_writer *json, const struct gpu_analysis *analysis) {
    const struct trace *trace = analysis->scope->trace;
    gpu_write_devices_json(json, &analysis->devices);
    table_write_json(&TABLE_OF(row_columns, analysis->rows.rows), json, "rows");
    json_write_integer(json, "omitted_rows", (int64_t)analysis->rows.omitted_rows);
    json_open_array(json, "occurrences");
    for (size_t index = 0; index < analysis->occurrences.count; index++) {
        struct fields fields = {*json, true};
        json_open_object(&fields.json, NULL);
        fields_word(&fields, "kind", analysis->occurrences.items[index].kind);
        gpu_write_occurrence(&fields, trace, &analysis->occurrences.items[index], FROM_TRACE_START);
        json_close_object(&fields.json);
        *json = fields.json;
    }
    json_close_array(json);
}
