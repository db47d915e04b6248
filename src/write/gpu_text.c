#include "write/gpu_text.h"

#include "base/units.h"
#include "write/gpu_lines.h"
#include "write/gpu_tables.h"

#define DEVICE(member, heading, dispensability)                                                    \
    COLUMN(struct device_time, member, NULL, heading, COLUMN_DURATION, dispensability)

static const struct column idle_columns[] = {
    COLUMN(struct device_time, device, NULL, "idle because", COLUMN_TEXT, 0),
    DEVICE(idle_cause_ns[IDLE_HOST], "not launched", 0),
    DEVICE(idle_cause_ns[IDLE_STREAM], "other stream", 0),
    DEVICE(idle_cause_ns[IDLE_QUEUE], "queue gaps", 0),
    DEVICE(idle_cause_ns[IDLE_UNKNOWN], "unknown", 0),
    DEVICE(launch_delay.p50_ns, "launch delay p50", 1),
    DEVICE(launch_delay.p99_ns, "p99", 2),
    DEVICE(launch_delay.max_ns, "max", 3),
};

static void write_table(const struct terminal *terminal, struct table table, size_t limit) {
    size_t omitted = table_limit(&table, limit);
    table.omits_unknown_columns = true;
    if (table.row_count > 0) {
        table_write_text(&table, terminal);
        table_write_omitted(terminal, omitted);
        buffer_append_byte(terminal->out, '\n');
    }
}

static void describe_unlaunched(const struct gpu_analysis *analysis, struct buffer *words) {
    struct devices devices = analysis->devices;
    if (devices.unlaunched_count > 0) {
        buffer_printf(words, "%s of GPU work, in %s piece%s, has no launch in the file",
                      units_duration(devices.unlaunched_ns).text,
                      units_count(devices.unlaunched_count).text,
                      units_plural(devices.unlaunched_count));
        buffer_append(words, analysis->scope->filter.is_launched_only
                                 ? TEXT(" and is left out. ")
                                 : TEXT("; --launched-only leaves it out. "));
    }
}

static void write_caveats(const struct terminal *terminal, const struct gpu_analysis *analysis) {
    struct buffer words = {0};
    describe_unlaunched(analysis, &words);
    int64_t early_count = 0;
    for (size_t index = 0; index < analysis->devices.devices.count; index++) {
        const struct device_time *device = &analysis->devices.devices.items[index];
        early_count += device->early_count;
        if (device->has_own_clock) {
            buffer_printf(&words, "Nothing ties the clock of %s to the host's. ",
                          device->device.bytes);
        }
    }
    if (early_count > 0) {
        buffer_printf(&words,
                      "Work starts before its launch %s time%s, so the clocks disagree, and delays "
                      "and causes are rough.",
                      units_count(early_count).text, units_plural(early_count));
    }
    if (words.length > 0) {
        terminal_wrap(terminal, 0, text_trim(buffer_text(&words)));
        buffer_append_byte(terminal->out, '\n');
    }
    buffer_free(&words);
}

static void write_rows(const struct terminal *terminal, const struct gpu_analysis *analysis) {
    const struct gpu_rows *rows = &analysis->rows;
    struct table table = gpu_table_of_rows(rows);
    struct column columns[TABLE_MAX_COLUMNS];
    table.columns = memcpy(columns, table.columns, table.column_count * sizeof *columns);
    table.omits_unknown_columns = true;
    bool is_all_completed = true;
    for (size_t index = 0; index < rows->rows.count; index++) {
        const struct gpu_row *row = &rows->rows.items[index];
        is_all_completed &= row->completed == row->count || row->series;
    }
    for (size_t index = 0; index < table.column_count && is_all_completed; index++) {
        if (columns[index].offset == offsetof(struct gpu_row, completed)) {
            columns[index].heading = NULL;
        }
    }
    if (table.row_count > 0) {
        table_write_text(&table, terminal);
    } else if (rows->omitted_rows == 0) {
        bool is_unknown = analysis->scope->trace->health.issues[ISSUE_UNKNOWN_DEVICE].count > 0;
        buffer_append(terminal->out,
                      is_unknown
                          ? TEXT("The trace has a device whose rows weft does not understand.\n")
                          : TEXT("There is no GPU work to show.\n"));
    }
    table_write_omitted(terminal, rows->omitted_rows);
}

void gpu_write_text(const struct terminal *terminal, const struct gpu_analysis *analysis) {
    const struct devices *devices = &analysis->devices;
    write_table(terminal, gpu_table_of_devices(devices), SIZE_MAX);
    write_table(terminal, TABLE_OF(idle_columns, devices->devices), SIZE_MAX);
    write_table(terminal, gpu_table_of_activities(devices), SIZE_MAX);
    write_caveats(terminal, analysis);
    write_table(terminal, gpu_table_of_steps(devices), analysis->options.rows.limit);
    write_table(terminal, gpu_table_of_gaps(devices), SIZE_MAX);
    write_rows(terminal, analysis);
    if (analysis->occurrences.count > 0) {
        buffer_append_byte(terminal->out, '\n');
        gpu_write_occurrence_lines(terminal->out, analysis, false, FROM_TRACE_START);
    }
}
