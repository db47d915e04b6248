// The tables of `weft gpu`.
#include "questions/gpu/gpu.h"

#define BREAKDOWN(key, tag, ...) NAMED_COLUMN(#key, tag, time.key, __VA_ARGS__)
#define BREAKDOWN_COLUMNS(tag)                                                                     \
    BREAKDOWN(start_ns, tag, "of the first work", AS_TIME),                                        \
        BREAKDOWN(span_ns, tag, "to the end of the last work", AS_DURATION, HEADED("span", 0)),    \
        BREAKDOWN(busy_ns, tag, "with any work running", AS_DURATION, HEADED("busy", 1)),          \
        BREAKDOWN(busy_share, tag, "of the span", AS_SHARE, OR_NULL, HEADED("busy%", 1)),          \
        BREAKDOWN(idle_ns, tag, "the rest of the span", AS_DURATION, HEADED("idle", 0)),           \
        BREAKDOWN(compute_ns, tag, "in computing kernels", AS_DURATION, HEADED("compute", 0)),     \
        BREAKDOWN(comm_ns, tag, "in communication", AS_DURATION, HEADED("comm", 3)),               \
        BREAKDOWN(exposed_comm_ns, tag, "under no compute", AS_DURATION, HEADED("exposed", 0)),    \
        BREAKDOWN(copy_ns, tag, "in copies and memsets", AS_DURATION, HEADED("copies", 2)),        \
        BREAKDOWN(exposed_copy_ns, tag, "under no other work", AS_DURATION)

#define DEVICE(key, ...) NAMED_COLUMN(key, device_time, __VA_ARGS__)
#define IDLE(key, cause, meaning) DEVICE(key, idle_cause_ns[cause], meaning, AS_DURATION)
#define DELAY(key)                                                                                 \
    DEVICE("launch_delay_" #key, launch_delay.key, "from a launch to its work", AS_DURATION,       \
           OR_NULL)

static const struct column device_columns[] = {
    COLUMN_OF(device_time, device, "its name", AS_TEXT, HEADED("device", 0)),
    COLUMN_OF(device_time, model, "empty if the file does not say", AS_TEXT),
    DEVICE("own_clock", has_own_clock, "nothing ties its clock to the host's", AS_FLAG),
    DEVICE("steps_ns", steps.length_ns, "the length of the selected steps", AS_DURATION, OR_NULL,
           HEADED("steps", 4)),
    DEVICE("steps_busy_ns", steps.busy_ns, "with their work running", AS_DURATION, OR_NULL),
    DEVICE("steps_busy_share", steps.busy_share, "of their length", AS_SHARE, OR_NULL,
           HEADED("busy% of steps", 0)),
    BREAKDOWN_COLUMNS(device_time),
    IDLE("idle_host_ns", IDLE_HOST, "the next work had not been launched"),
    IDLE("idle_stream_ns", IDLE_STREAM, "the next work waited for another stream"),
    IDLE("idle_queue_ns", IDLE_QUEUE, "the next work was already queued"),
    IDLE("idle_unknown_ns", IDLE_UNKNOWN, "the trace does not show why"),
    COLUMN_OF(device_time, host_activity, "the span that it mostly waited for", AS_TEXT, OR_NULL),
    COLUMN_OF(device_time, host_activity_ns, "idle while the host was in that", AS_DURATION),
    DEVICE("count", work_count, "of kernels, copies, memsets and zones", AS_COUNT),
    COLUMN_OF(device_time, unlaunched_count, "work whose launch is not in the file", AS_COUNT),
    COLUMN_OF(device_time, unlaunched_ns, "the time of that work", AS_DURATION),
    DELAY(mean_ns),
    DELAY(min_ns),
    DELAY(p50_ns),
    DELAY(p90_ns),
    DELAY(p99_ns),
    DELAY(max_ns),
    DEVICE("before_launch_count", early_count, "work that starts before its launch", AS_COUNT),
};

const struct table_type device_time_type =
    TABLE_TYPE(device_time, "device_time", device_columns, "what one device did with its time");

static const struct column step_columns[] = {
    COLUMN_OF(device_step, device, "its name", AS_TEXT, HEADED("device", 0)),
    NAMED_COLUMN("step", device_step, number, "its number", AS_NUMBER, HEADED("step", 0)),
    COLUMN_OF(device_step, step_ns, "as a stopwatch would give", AS_DURATION, HEADED("took", 0)),
    STEP_LOAD_COLUMNS(device_step),
    COLUMN_OF(device_step, step_busy_share, "of that time", AS_SHARE, OR_NULL,
              HEADED("busy% of it", 0)),
    COLUMN_OF(device_step, idle_before_ns, "since the work before its first", AS_DURATION, OR_NULL,
              HEADED("idle before", 0)),
    BREAKDOWN_COLUMNS(device_step),
    COLUMN_OF(device_step, flops, "of all its modelled work", AS_COUNT, OR_NULL),
    COLUMN_OF(device_step, mfu, "model FLOP utilisation, without recomputation", AS_SHARE, OR_NULL,
              HEADED("MFU", 0)),
    COLUMN_OF(device_step, hfu, "the same with recomputation", AS_SHARE, OR_NULL),
    COLUMN_OF(device_step, modelled_share, "of its work's time", AS_SHARE, OR_NULL,
              HEADED("modelled", 0)),
};

const struct table_type device_step_type =
    TABLE_TYPE(device_step, "device_step", step_columns, "the work of one step on one device");

static const char *const cause_names[] = {[IDLE_HOST] = "host",
                                          [IDLE_STREAM] = "stream",
                                          [IDLE_QUEUE] = "queue",
                                          [IDLE_UNKNOWN] = "unknown"};

static const struct column gap_columns[] = {
    COLUMN_OF(gap, duration_ns, "of the gap", AS_DURATION, HEADED("gap", 0)),
    COLUMN_OF(gap, start_ns, "of the gap", AS_TIME, HEADED("at", 0)),
    COLUMN_OF(gap, device, "its name", AS_TEXT, HEADED("device", 1)),
    COLUMN_OF(gap, cause, "of its largest part", AS_CHOICE(cause_names), HEADED("cause", 0)),
    COLUMN_OF(gap, host_activity, "the innermost span over half of it", AS_TEXT, OR_NULL,
              HEADED("the host was in", 0)),
    COLUMN_OF(gap, next_work, "the work that ended it", AS_TEXT, HEADED("ended by", 2)),
};

const struct table_type device_gap_type =
    TABLE_TYPE(gap, "device_gap", gap_columns, "a time when a device had no work");

static const struct column activity_columns[] = {
    COLUMN_OF(activity_row, device, "its name", AS_TEXT, HEADED("device", 0)),
    COLUMN_OF(activity_row, name, "of the spans", AS_TEXT, HEADED("idle while the host was in", 0)),
    COLUMN_OF(activity_row, idle_ns, "while one of them ran", AS_DURATION, HEADED("idle", 0)),
    COLUMN_OF(activity_row, idle_share, "of all its idle time", AS_SHARE, HEADED("of all idle", 0)),
};

const struct table_type host_activity_type = TABLE_TYPE(
    activity_row, "host_activity", activity_columns, "what the host did while a device waited");

static const struct column devices_columns[] = {
    COLUMN_OF(devices, devices, "those with selected work", AS_ARRAY(device_time_type)),
    COLUMN_OF(devices, steps, "by device, then time", AS_ARRAY(device_step_type)),
    COLUMN_OF(devices, gaps, "the longest first", AS_ARRAY(device_gap_type)),
    NAMED_COLUMN("host_activities", devices, activities, "by device, the chief first",
                 AS_ARRAY(host_activity_type)),
};

const struct table_type devices_type =
    TABLE_TYPE(devices, "devices", devices_columns, "how busy the devices were, and why not");

#define ROW(key, ...) NAMED_COLUMN(key, gpu_row, __VA_ARGS__)
#define GPU_SPREAD(key, ...)                                                                       \
    ROW("gpu_" #key, clocks[ON_GPU].spread.key, "on the device", AS_WIDE_DURATION, __VA_ARGS__)
#define CPU_SPREAD(key, ...)                                                                       \
    ROW("cpu_" #key, clocks[ON_CPU].spread.key, "on the host", AS_WIDE_DURATION, __VA_ARGS__)
#define ANNOTATION(key, heading)                                                                   \
    ROW("annotation_" #key, values.key, "of a series' values", AS_REAL, OR_NULL, HEADED(heading, 0))

static struct cell give_key(const struct table *table, size_t row, enum gpu_group group) {
    const struct text *keys = ((const struct gpu_row *)table_row(table, row))->keys;
    return keys && keys[group].bytes ? cell_of_text(keys[group]) : NULL_CELL;
}

#define KEY_GIVER(function, group)                                                                 \
    static struct cell function(const struct table *table, size_t row) {                           \
        return give_key(table, row, group);                                                        \
    }

KEY_GIVER(give_name, GPU_BY_NAME)
KEY_GIVER(give_annotation, GPU_BY_ANNOTATION)
KEY_GIVER(give_operator, GPU_BY_OPERATOR)
KEY_GIVER(give_module, GPU_BY_MODULE)
KEY_GIVER(give_instance, GPU_BY_INSTANCE)
KEY_GIVER(give_function, GPU_BY_FUNCTION)
KEY_GIVER(give_phase, GPU_BY_PHASE)
KEY_GIVER(give_kind, GPU_BY_KIND)

#define KEY(key, function, meaning) COMPUTED_COLUMN(key, function, meaning, AS_TEXT, OR_ABSENT)
#define OWNER(key, function, meaning)                                                              \
    COMPUTED_COLUMN(key, function, meaning, AS_TEXT, OR_ABSENT, OR_NULL)

#define EFFICIENCY(key, ...) ROW(#key, efficiency.key, __VA_ARGS__)

static struct cell show_teraflops(const struct table *table, size_t index) {
    const struct gpu_row *row = table_row(table, index);
    return efficiency_show_rate(row->efficiency.flops_per_second / 1e12);
}

static struct cell show_gigabytes(const struct table *table, size_t index) {
    const struct gpu_row *row = table_row(table, index);
    return efficiency_show_rate(row->efficiency.bytes_per_second / 1e9);
}

static const struct column row_columns[] = {
    COLUMN_OF(gpu_row, label, "what the group has in common", AS_TEXT, HEADED("name", 0)),
    COLUMN_OF(gpu_row, shapes, "of an operator's inputs", AS_TEXT, OR_NULL, HEADED("shapes", 0)),
    COLUMN_OF(gpu_row, count, "of work, calls of operators, annotations or values", AS_COUNT,
              HEADED("count", 0)),
    COLUMN_OF(gpu_row, completed, "of those, with an end", AS_COUNT, HEADED("completed", 0)),
    ROW("gpu_ns", clocks[ON_GPU].sum_ns, "in all, on the device", AS_WIDE_DURATION,
        HEADED("gpu", 0)),
    COLUMN_OF(gpu_row, gpu_share, "of all rows' time", AS_SHARE, OR_NULL, HEADED("share", 1)),
    GPU_SPREAD(mean_ns, HEADED("mean", 6)),
    GPU_SPREAD(min_ns, HEADED(NULL, 0)),
    GPU_SPREAD(p50_ns, HEADED("p50", 3)),
    GPU_SPREAD(p90_ns, HEADED(NULL, 0)),
    GPU_SPREAD(p99_ns, HEADED("p99", 4)),
    GPU_SPREAD(max_ns, HEADED("max", 5)),
    ROW("cpu_ns", clocks[ON_CPU].sum_ns, "in all, on the host", AS_WIDE_DURATION, HEADED("cpu", 2)),
    CPU_SPREAD(mean_ns, HEADED(NULL, 0)),
    CPU_SPREAD(min_ns, HEADED(NULL, 0)),
    CPU_SPREAD(p50_ns, HEADED(NULL, 0)),
    CPU_SPREAD(p90_ns, HEADED(NULL, 0)),
    CPU_SPREAD(p99_ns, HEADED("cpu p99", 7)),
    CPU_SPREAD(max_ns, HEADED(NULL, 0)),
    ROW("work_count", items, "of kernels, copies, memsets and zones", AS_COUNT),
    COLUMN_OF(gpu_row, annotations, "values that its zones recorded", AS_COUNT),
    ANNOTATION(min, "least"),
    ANNOTATION(max, "most"),
    ANNOTATION(last, "last"),
    EFFICIENCY(flops, "floating-point operations of its modelled work", AS_COUNT, OR_NULL),
    EFFICIENCY(bytes, "that this work had to read and write", AS_BYTES, OR_NULL),
    EFFICIENCY(flops_per_second, "over that work's time", AS_REAL, OR_NULL),
    EFFICIENCY(bytes_per_second, "over that work's time", AS_REAL, OR_NULL),
    COMPUTED_COLUMN(NULL, show_teraflops, NULL, AS_REAL, OR_NULL, HEADED("TFLOP/s", 2)),
    COMPUTED_COLUMN(NULL, show_gigabytes, NULL, AS_REAL, OR_NULL, HEADED("GB/s", 3)),
    EFFICIENCY(peak_share, "of the roofline", AS_SHARE, OR_NULL, HEADED("of peak", 1)),
    EFFICIENCY(bound, "compute or memory: the lower limit", AS_WORD, OR_NULL, HEADED("bound", 3)),
    EFFICIENCY(modelled_share, "of its time", AS_SHARE, OR_NULL, HEADED("modelled", 0)),
    KEY("name", give_name, "of the work, as one of several groups"),
    OWNER("annotation", give_annotation, "the innermost"),
    OWNER("op", give_operator, "the innermost operator, or else annotation"),
    OWNER("module", give_module, "the innermost module's class"),
    OWNER("instance", give_instance, "that module by its place in the model"),
    OWNER("function", give_function, "the innermost of the user's Python functions"),
    KEY("phase", give_phase, "the part of a training step"),
    KEY("kind", give_kind, "what the work computes"),
};

const struct table_type gpu_row_type =
    TABLE_TYPE(gpu_row, "gpu_row", row_columns, "a group of GPU work");

#define OCCURRENCE(key, meaning) COLUMN_OF(gpu_occurrence, key, meaning, AS_CELL, OR_ABSENT)

static const struct column occurrence_columns[] = {
    COLUMN_OF(gpu_occurrence, kind, "of event or of work", AS_WORD),
    COLUMN_OF(gpu_occurrence, time_ns, "of the event, or the end of the launch", AS_CELL),
    OCCURRENCE(context, "the number of its context or device"),
    OCCURRENCE(query, "the id of the timestamp that it asked for or gives"),
    OCCURRENCE(thread, "the id of the thread on the host"),
    OCCURRENCE(name, "of the work, zone, context or annotation"),
    OCCURRENCE(gpu_time, "in the device's ticks"),
    OCCURRENCE(gpu_ns, "the same on the host's clock"),
    OCCURRENCE(annotation_id, "of its series"),
    OCCURRENCE(value, "of an annotation"),
    OCCURRENCE(unmatched, "true if no zone awaited it"),
    OCCURRENCE(duplicate_query, "true if its query was already in use"),
    OCCURRENCE(duplicate_time, "true if its query already had a result"),
    OCCURRENCE(end_query, "the id of the timestamp at a zone's end"),
    OCCURRENCE(cpu_start_ns, "of the launch"),
    OCCURRENCE(cpu_end_ns, "of the launch"),
    OCCURRENCE(gpu_start_ns, "of the work"),
    OCCURRENCE(gpu_end_ns, "of the work"),
    OCCURRENCE(gpu_duration_ns, "of the work"),
    OCCURRENCE(cpu_duration_ns, "of the launch"),
    OCCURRENCE(gpu_duration_valid, "whether it has that duration"),
    OCCURRENCE(cpu_duration_valid, "whether it has that duration"),
};

const struct table_type gpu_occurrence_type =
    TABLE_TYPE(gpu_occurrence, "gpu_occurrence", occurrence_columns, "one event, kernel or zone");
