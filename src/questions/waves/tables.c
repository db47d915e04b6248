// A thread trace's figures as tables and JSON.
#include "questions/waves/tables.h"

const char *const wave_state_keys[WAVE_STATE_COUNT] = {"empty", "idle", "exec", "wait", "stall"};

#define IN(group) (1U << WAVES_BY_##group)
#define OF_LINES (IN(INSTRUCTION) | IN(WAIT) | IN(LOOP))
#define EVERYWHERE (~0U)
#define ROW(...) COLUMN(struct wave_row, __VA_ARGS__)

static const struct {
    unsigned groups;
    struct column column;
} row_columns[] = {
    {OF_LINES | IN(WAVE), ROW(dispatch, "dispatch", "dispatch", COLUMN_NUMBER, 0)},
    {IN(WAVE), ROW(engine, "se", "SE", COLUMN_NUMBER, 0)},
    {IN(WAVE), ROW(unit, "cu", "CU", COLUMN_NUMBER, 7)},
    {IN(WAVE), ROW(simd, "simd", "SIMD", COLUMN_NUMBER, 0)},
    {IN(WAVE), ROW(slot, "slot", "slot", COLUMN_NUMBER, 0)},
    {IN(WAVE), ROW(number, "wave", "wave", COLUMN_NUMBER, 0)},
    {IN(WAVE), ROW(begin_cycle, "begin_cycle", "begin", COLUMN_COUNT, 0)},
    {IN(WAVE), ROW(end_cycle, "end_cycle", "end", COLUMN_COUNT, 0)},
    {OF_LINES, ROW(line, "line", "line", COLUMN_NUMBER, 0)},
    {IN(LOOP), ROW(last_line, "last_line", "to", COLUMN_NUMBER, 0)},
    {IN(LOOP), ROW(iterations, "iterations", "iterations", COLUMN_COUNT, 0)},
    {IN(LOOP), ROW(taken, "jumps", "jumps", COLUMN_COUNT, 3)},
    {~IN(WAIT), ROW(cost.latency_cycles, "latency_cycles", "latency", COLUMN_COUNT, 0)},
    {IN(WAIT), ROW(cost.latency_cycles, "latency_cycles", "cycles", COLUMN_COUNT, 0)},
    {EVERYWHERE, ROW(share, "share", "share", COLUMN_SHARE, 2)},
    {~IN(WAIT), ROW(cost.stall_cycles, "stall_cycles", "stall", COLUMN_COUNT, 0)},
    {~IN(WAIT), ROW(cost.idle_cycles, "idle_cycles", "idle", COLUMN_COUNT, 0)},
    {IN(WAIT), ROW(cost.stall_cycles, "stall_cycles", NULL, COLUMN_COUNT, 0)},
    {IN(WAIT), ROW(cost.idle_cycles, "idle_cycles", NULL, COLUMN_COUNT, 0)},
    {EVERYWHERE, ROW(cost.hits, "hits", "hits", COLUMN_COUNT, 0)},
    {IN(WAVE), ROW(state_cycles[WAVE_IDLE], "idle_state_cycles", NULL, COLUMN_COUNT, 0)},
    {IN(WAVE), ROW(state_cycles[WAVE_EXEC], "exec_state_cycles", "executing", COLUMN_COUNT, 5)},
    {IN(WAVE), ROW(state_cycles[WAVE_WAIT], "wait_state_cycles", "waiting", COLUMN_COUNT, 4)},
    {IN(WAVE), ROW(state_cycles[WAVE_STALL], "stall_state_cycles", "stalled", COLUMN_COUNT, 6)},
    {IN(TYPE), ROW(type, "type", "type", COLUMN_WORD, 0)},
    {IN(TYPE), ROW(text, "text", NULL, COLUMN_TEXT, 0)},
    {IN(SOURCE), ROW(short_source, NULL, "source", COLUMN_TEXT, 0)},
    {IN(SOURCE), ROW(text, "text", "text", COLUMN_TEXT, 3)},
    {IN(INSTRUCTION) | IN(WAIT), ROW(text, "text", "instruction", COLUMN_TEXT, 0)},
    {IN(LOOP), ROW(text, "text", "first instruction", COLUMN_TEXT, 5)},
    {IN(WAIT), ROW(waited_for, "waits_for", "waits for", COLUMN_TEXT, 0)},
    {OF_LINES, ROW(short_source, NULL, "source", COLUMN_TEXT, 4)},
    {OF_LINES, ROW(type, "type", NULL, COLUMN_WORD, 0)},
    {OF_LINES, ROW(address, "address", NULL, COLUMN_NUMBER, 0)},
    {OF_LINES | IN(SOURCE), ROW(file, "source_file", NULL, COLUMN_TEXT, 0)},
    {OF_LINES | IN(SOURCE), ROW(file_line, "source_line", NULL, COLUMN_NUMBER, 0)},
};

struct table waves_table_of_rows(const struct wave_result *result, const struct wave_rows *rows,
                                 struct column columns[TABLE_MAX_COLUMNS]) {
    struct table table = {columns,
                          0,
                          rows->rows.items,
                          rows->rows.count,
                          sizeof(struct wave_row),
                          .omits_unknown_columns = true};
    for (size_t index = 0; index < COUNT_OF(row_columns); index++) {
        struct column column = row_columns[index].column;
        if (column.offset == offsetof(struct wave_row, dispatch) &&
            result->profile->dispatches.count == 1) {
            column.heading = NULL;
        }
        if (row_columns[index].groups >> rows->group & 1) {
            columns[table.column_count++] = column;
        }
    }
    return table;
}

static void write_memory_instructions(struct json_writer *json, const struct trace *trace,
                                      const struct wave_row *wait) {
    struct wave_run run = dispatch_dependencies_of(wait->profile, wait->place);
    json_open_array(json, "memory_instructions");
    for (uint32_t index = 0; index < run.count; index++) {
        uint32_t place = wait->profile->dependencies.items[run.first + index].memory_line;
        json_open_object(json, NULL);
        json_write_integer(json, "line", wait->profile->lines[place].id);
        json_write_text(json, "text", trace_text(trace, wait->profile->lines[place].text));
        json_close_object(json);
    }
    json_close_array(json);
}

static void write_rows(struct json_writer *json, const char *key, const struct wave_result *result,
                       const struct wave_rows *rows) {
    struct column columns[TABLE_MAX_COLUMNS];
    struct table table = waves_table_of_rows(result, rows, columns);
    json_open_array(json, key);
    for (size_t index = 0; index < rows->rows.count; index++) {
        json_open_object(json, NULL);
        table_write_json_row(&table, json, &rows->rows.items[index]);
        if (rows->group == WAVES_BY_WAIT) {
            write_memory_instructions(json, result->profile->trace, &rows->rows.items[index]);
        }
        json_close_object(json);
    }
    json_close_array(json);
}

static void write_totals(struct json_writer *json, const struct wave_totals *totals) {
    json_write_integer(json, "waves", totals->waves);
    json_write_integer(json, "instructions", totals->cost.hits);
    json_write_integer(json, "unmatched_instructions", totals->unmatched);
    json_write_integer(json, "executed_lines", totals->executed_lines);
    json_write_integer(json, "latency_cycles", totals->cost.latency_cycles);
    json_write_integer(json, "stall_cycles", totals->cost.stall_cycles);
    json_write_integer(json, "idle_cycles", totals->cost.idle_cycles);
    json_write_integer(json, "lifetime_cycles", totals->lifetime_cycles);
    json_open_object(json, "state_cycles");
    for (enum wave_state state = WAVE_IDLE; state < WAVE_STATE_COUNT; state++) {
        json_write_integer(json, wave_state_keys[state], totals->state_cycles[state]);
    }
    json_close_object(json);
    json_write_integer(json, "empty_cycles", totals->state_cycles[WAVE_EMPTY]);
}

void waves_write_dispatch_json(struct json_writer *json, const struct trace *trace,
                               const struct dispatch_profile *dispatch) {
    const struct wave_dispatch *capture = dispatch->dispatch;
    json_write_integer(json, "dispatch", dispatch->number);
    json_write_string(json, "kernel",
                      capture->kernel ? trace_text(trace, capture->kernel).bytes : NULL);
    json_write_text(json, "path", trace_text(trace, trace->sources.items[capture->source].path));
    json_write_string(json, "layout", wave_layout_name(capture->layout));
    json_write_string(json, "totals_from", dispatch->is_from_listing ? "listing" : "waves");
    json_write_integer(json, "clock_hz", capture->clock_hz);
    json_write_integer(json, "listing_lines", capture->lines.count);
    write_totals(json, &dispatch->totals);
    json_write_integer(json, "begin_cycle", dispatch->totals.begin_cycle);
    json_write_integer(json, "end_cycle", dispatch->totals.end_cycle);
    json_write_integer(json, "wait_records", dispatch->totals.wait_records);
    json_write_integer(json, "wait_pairs", dispatch->totals.wait_pairs);
}

void waves_write_engines_json(struct json_writer *json, const struct wave_engines *engines) {
#define OCCUPANCY(member, key, type) COLUMN(struct engine_occupancy, member, key, NULL, type, 0)
    static const struct column occupancy[] = {
        OCCUPANCY(dispatch, "dispatch", COLUMN_NUMBER),
        OCCUPANCY(engine, "se", COLUMN_NUMBER),
        OCCUPANCY(waves, "waves", COLUMN_COUNT),
        OCCUPANCY(units, "compute_units", COLUMN_COUNT),
        OCCUPANCY(begin_cycle, "begin_cycle", COLUMN_COUNT),
        OCCUPANCY(end_cycle, "end_cycle", COLUMN_COUNT),
        OCCUPANCY(peak_waves, "peak_waves", COLUMN_COUNT),
        OCCUPANCY(mean_waves, "mean_waves", COLUMN_REAL),
    };
    static const struct column counters[] = {
        COLUMN(struct counter_total, dispatch, "dispatch", NULL, COLUMN_NUMBER, 0),
        COLUMN(struct counter_total, name, "name", NULL, COLUMN_TEXT, 0),
        COLUMN(struct counter_total, samples, "samples", NULL, COLUMN_COUNT, 0),
        COLUMN(struct counter_total, total, "total", NULL, COLUMN_COUNT, 0),
    };
    struct table table = TABLE_OF(occupancy, engines->occupancy);
    table_write_json(&table, json, "occupancy");
    table = TABLE_OF(counters, engines->counters);
    table_write_json(&table, json, "counters");
}

void waves_write_json(struct json_writer *json, const struct wave_result *result) {
    const struct wave_profile *profile = result->profile;
    write_totals(json, &profile->totals);
    json_open_array(json, "dispatches");
    for (size_t index = 0; index < profile->dispatches.count; index++) {
        json_open_object(json, NULL);
        waves_write_dispatch_json(json, profile->trace, &profile->dispatches.items[index]);
        json_close_object(json);
    }
    json_close_array(json);
    write_rows(json, "rows", result, result->rows);
    json_write_integer(json, "omitted_rows", (int64_t)result->rows->omitted_count);
    write_rows(json, "waits", result, result->waits);
    waves_write_engines_json(json, result->engines);
}
