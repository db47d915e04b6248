// `weft gpu` for a person to read.
#include "questions/gpu/gpu.h"

#define IDLE(member, ...) NAMED_COLUMN(NULL, device_time, member, NULL, AS_DURATION, __VA_ARGS__)

// A second table of the devices, since one would be too wide.
static const struct column idle_columns[] = {
    NAMED_COLUMN(NULL, device_time, device, NULL, AS_TEXT, HEADED("idle because", 0)),
    IDLE(idle_cause_ns[IDLE_HOST], HEADED("not launched", 0)),
    IDLE(idle_cause_ns[IDLE_STREAM], HEADED("other stream", 0)),
    IDLE(idle_cause_ns[IDLE_QUEUE], HEADED("queue gaps", 0)),
    IDLE(idle_cause_ns[IDLE_UNKNOWN], HEADED("unknown", 0)),
    IDLE(launch_delay.p50_ns, HEADED("launch delay p50", 1)),
    IDLE(launch_delay.p99_ns, HEADED("p99", 2)),
    IDLE(launch_delay.max_ns, HEADED("max", 3)),
};

static void write_table(const struct terminal *terminal, struct table table) {
    table.omits_unknown_columns = true;
    if (table.row_count > 0) {
        table_write_text(&table, terminal);
        table_write_omitted(terminal, table.omitted_rows);
        buffer_append_byte(terminal->out, '\n');
    }
}

static void write_caveats(const struct terminal *terminal, const struct gpu_analysis *analysis) {
    struct buffer words = {0};
    struct devices devices = analysis->devices;
    if (devices.unlaunched_count > 0) {
        buffer_printf(&words, "%s of GPU work, in %s piece%s, has no launch in the file",
                      units_duration(devices.unlaunched_ns).text,
                      units_count(devices.unlaunched_count).text,
                      units_plural(devices.unlaunched_count));
        buffer_append(&words, analysis->scope.filter.is_launched_only
                                  ? TEXT(" and is left out. ")
                                  : TEXT("; --launched-only leaves it out. "));
    }
    int64_t early_count = 0;
    ARRAY_EACH (const struct device_time, device, devices.devices) {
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
        terminal_write_paragraph(terminal, 0, &words);
        buffer_append_byte(terminal->out, '\n');
    }
}

// A row's own columns fit this too.
struct keyed_row {
    struct gpu_row row;
    struct text keys[GPU_GROUP_COUNT]; // in the order of the groups
};

// Gives each group a column, in place of the label that joins them.
static void spread_keys(struct table *table, const struct gpu_options *options) {
    size_t key_count = options->more_group_count + 1;
    struct keyed_row *rows = memory_allocate(table->row_count, sizeof *rows);
    struct column *columns = memory_allocate(key_count + table->column_count, sizeof *columns);
    table_drop_column(table, "label");
    memcpy(columns + key_count, table->columns, table->column_count * sizeof *columns);
    for (size_t index = 0; index < key_count; index++) {
        enum gpu_group group = gpu_nth_group(options, index);
        columns[index] = (struct column)NAMED_COLUMN(NULL, keyed_row, keys[0], NULL, AS_TEXT,
                                                     HEADED(gpu_group_names[group], 0));
        columns[index].offset += index * sizeof(struct text);
        for (size_t row = 0; row < table->row_count; row++) {
            rows[row].row = *(const struct gpu_row *)table_row(table, row);
            struct text key = rows[row].row.keys[group];
            rows[row].keys[index] = key.bytes ? key : gpu_group_nobody(group);
        }
    }
    table->columns = columns;
    table->column_count += key_count;
    table->rows = rows;
    table->row_size = sizeof *rows;
}

// Without sizes, the table would only repeat the rows.
static void write_collectives(const struct terminal *terminal, const struct gpu_analysis *analysis,
                              size_t limit) {
    bool has_size = false;
    ARRAY_EACH (const struct device_collective, collective, analysis->collectives) {
        has_size |= collective->bytes != UNKNOWN;
    }
    if (has_size) {
        write_table(
            terminal,
            table_limited(table_of_array(device_collective_type, analysis->collectives), limit));
    }
}

static void write_rows(const struct terminal *terminal, const struct gpu_analysis *analysis) {
    const struct gpu_rows *rows = &analysis->rows;
    struct table table = table_of_array(gpu_row_type, rows->rows);
    table.omits_unknown_columns = true;
    bool is_all_completed = true, is_partly_modelled = false;
    ARRAY_EACH (const struct gpu_row, row, rows->rows) {
        is_all_completed &= row->completed == row->count || row->series;
        is_partly_modelled |= row->efficiency.modelled_share < 0.9995;
    }
    if (!is_partly_modelled) {
        table_drop_column(&table, "modelled_share");
    }
    if (is_all_completed) {
        table_drop_column(&table, "completed");
    }
    const struct gpu_options *options = &analysis->options;
    if (options->more_group_count > 0) {
        spread_keys(&table, options);
    } else if (options->group >= GPU_BY_OPERATOR && options->group != GPU_BY_NOTHING) {
        table_edit_column(&table, "label")->heading = gpu_group_names[options->group];
    }
    if (table.row_count > 0) {
        table_write_text(&table, terminal);
    } else if (rows->omitted_rows == 0) {
        bool is_unknown = analysis->scope.trace->health.issues[ISSUE_UNKNOWN_DEVICE].count > 0;
        buffer_append(terminal->out,
                      is_unknown
                          ? TEXT("The trace has a device whose rows weft does not understand.\n")
                          : TEXT("There is no GPU work to show.\n"));
    }
    table_write_omitted(terminal, rows->omitted_rows);
    if (analysis->owners_note && table.row_count > 0) {
        struct buffer words = {0};
        buffer_append(&words, text_of(analysis->owners_note));
        buffer_append_byte(terminal->out, '\n');
        terminal_write_paragraph(terminal, 0, &words);
    }
}

void gpu_write_text(const struct answer *answer, const struct terminal *terminal) {
    const struct gpu_analysis *analysis = answer->result;
    const struct devices *devices = &analysis->devices;
    struct table table = table_of_array(device_time_type, devices->devices);
    write_table(terminal, table);
    table.columns = idle_columns;
    table.column_count = COUNT_OF(idle_columns);
    write_table(terminal, table);
    write_table(terminal, table_of_array(host_activity_type, devices->activities));
    write_caveats(terminal, analysis);
    write_table(terminal, table_of_array(stage_row_type, analysis->inference));
    write_table(terminal, table_limited(table_of_array(device_step_type, devices->steps),
                                        answer->request->limit));
    write_table(terminal, table_of_array(device_gap_type, devices->gaps));
    write_collectives(terminal, analysis, answer->request->limit);
    write_rows(terminal, analysis);
    efficiency_write_peaks(terminal, analysis->scope.costs, &analysis->peaks);
    if (analysis->occurrences.count > 0) {
        buffer_append_byte(terminal->out, '\n');
        gpu_write_occurrence_lines(terminal->out, &analysis->occurrences, false);
    }
    answer_write_health(answer, terminal);
}
