// A thread trace's figures, for a terminal.
#include <inttypes.h>

#include "base/display.h"
#include "base/units.h"
#include "questions/waves/tables.h"

enum {
    KERNEL_WIDTH = 60,
    WAITS_SHOWN = 5,
    MEMORY_INSTRUCTIONS_SHOWN = 4,
    WAIT_INDENT = 4,
};

static void say_totals(struct buffer *words, const struct dispatch_profile *dispatch) {
    const struct wave_totals *totals = &dispatch->totals;
    if (dispatch->is_from_listing && totals->cost.hits <= 0) {
        buffer_append(words, TEXT("It has no traced wave."));
        return;
    }
    if (dispatch->is_from_listing) {
        buffer_append(words, TEXT("Its waves are absent; by the listing's own totals they"));
    } else {
        buffer_printf(words, "%s wave%s", units_count(totals->waves).text,
                      units_plural(totals->waves));
    }
    buffer_printf(words, " ran %s instruction%s, on %s of %s lines, with %s cycles of latency.",
                  units_count(totals->cost.hits).text, units_plural(totals->cost.hits),
                  units_count(totals->executed_lines).text,
                  units_count(dispatch->dispatch->lines.count).text,
                  units_count(totals->cost.latency_cycles).text);
    if (totals->unmatched > 0) {
        buffer_printf(words, " For %s of them the line is unknown.",
                      units_count(totals->unmatched).text);
    }
    if (dispatch->dispatch->clock_hz != UNKNOWN) {
        buffer_printf(words, " The clock ran at %.1f MHz.",
                      (double)dispatch->dispatch->clock_hz / 1e6);
    }
}

static void say_occupancy(struct buffer *words, const struct wave_engines *engines,
                          int64_t dispatch) {
    int64_t count = 0, waves = 0, units = 0, peak = 0;
    double mean_sum = 0;
    for (size_t index = 0; index < engines->occupancy.count; index++) {
        const struct engine_occupancy *row = &engines->occupancy.items[index];
        if (row->dispatch == dispatch) {
            count++;
            waves += row->waves;
            units += row->units;
            peak = larger(peak, row->peak_waves);
            mean_sum += isnan(row->mean_waves) ? 0 : row->mean_waves;
        }
    }
    if (count > 0) {
        buffer_printf(words,
                      " Occupancy: %s wave%s, traced or not, ran on %s compute unit%s of %s "
                      "shader engine%s; an engine held %.1f on average, and %s at most.",
                      units_count(waves).text, units_plural(waves), units_count(units).text,
                      units_plural(units), units_count(count).text, units_plural(count),
                      mean_sum / (double)count, units_count(peak).text);
    }
}

static void write_dispatch(const struct terminal *terminal, const struct wave_result *result,
                           const struct dispatch_profile *dispatch) {
    const struct trace *trace = result->profile->trace;
    struct buffer words = {0};
    buffer_printf(&words, "Dispatch %" PRId64 "%s", dispatch->number,
                  dispatch->dispatch->kernel ? ": " : "");
    display_append(&words, trace_text(trace, dispatch->dispatch->kernel), KERNEL_WIDTH);
    terminal_write(terminal, STYLE_BOLD, buffer_text(&words));
    buffer_append_byte(terminal->out, '\n');
    words.length = 0;
    say_totals(&words, dispatch);
    say_occupancy(&words, result->engines, dispatch->number);
    terminal_write_paragraph(terminal, 0, &words);
}

static void write_states(const struct terminal *terminal, const struct wave_totals *totals) {
    struct state_row {
        const char *name;
        int64_t cycles;
        double share;
    };
    static const struct column columns[] = {
        COLUMN(struct state_row, name, NULL, "state", COLUMN_WORD, 0),
        COLUMN(struct state_row, cycles, NULL, "cycles", COLUMN_COUNT, 0),
        COLUMN(struct state_row, share, NULL, "share", COLUMN_SHARE, 0),
    };
    ARRAY(struct state_row) rows = {0};
    int64_t sum = wave_state_sum(totals);
    for (enum wave_state state = WAVE_IDLE; state < WAVE_STATE_COUNT && sum > 0; state++) {
        int64_t cycles = totals->state_cycles[state];
        array_push(rows, (struct state_row){wave_state_keys[state], cycles, share_of(cycles, sum)});
    }
    table_write_apart(&TABLE_OF(columns, rows), terminal);
    array_free(rows);
}

static void write_indented(const struct terminal *terminal, size_t indent, struct buffer *line) {
    buffer_printf(terminal->out, "%*s", (int)indent, "");
    display_append(terminal->out, buffer_text(line),
                   terminal->width > 2 * indent ? terminal->width - indent : terminal->width);
    buffer_append_byte(terminal->out, '\n');
    line->length = 0;
}

static void write_wait(const struct terminal *terminal, const struct wave_result *result,
                       const struct wave_row *wait, struct wave_run run) {
    struct buffer line = {0};
    if (result->profile->dispatches.count > 1) {
        buffer_printf(&line, "dispatch %" PRId64 ", ", wait->dispatch);
    }
    buffer_printf(&line, "line %" PRId64 ", %s: %s cycles, for", wait->line, wait->text.bytes,
                  units_count(wait->cost.latency_cycles).text);
    write_indented(terminal, 0, &line);
    for (uint32_t index = 0; index < run.count && index < MEMORY_INSTRUCTIONS_SHOWN; index++) {
        uint32_t place = wait->profile->dependencies.items[run.first + index].memory_line;
        const struct wave_line *memory = &wait->profile->lines[place];
        buffer_printf(&line, "%5" PRId64 "  %s", memory->id,
                      trace_text(result->profile->trace, memory->text).bytes);
        write_indented(terminal, WAIT_INDENT, &line);
    }
    if (run.count > MEMORY_INSTRUCTIONS_SHOWN) {
        buffer_printf(&line, "%5s  and %u more", "", run.count - MEMORY_INSTRUCTIONS_SHOWN);
        write_indented(terminal, WAIT_INDENT, &line);
    }
    buffer_free(&line);
}

static void write_waits(const struct terminal *terminal, const struct wave_result *result) {
    size_t shown = 0;
    for (size_t index = 0; index < result->waits->rows.count && shown < WAITS_SHOWN; index++) {
        const struct wave_row *wait = &result->waits->rows.items[index];
        struct wave_run run = dispatch_dependencies_of(wait->profile, wait->place);
        if (run.count > 0 && shown++ == 0) {
            buffer_append_byte(terminal->out, '\n');
            terminal_write(terminal, STYLE_BOLD, TEXT("The costliest waits for memory"));
            buffer_append_byte(terminal->out, '\n');
        }
        if (run.count > 0) {
            write_wait(terminal, result, wait, run);
        }
    }
}

static void write_counters(const struct terminal *terminal, const struct wave_result *result) {
    const char *dispatch = result->profile->dispatches.count > 1 ? "dispatch" : NULL;
    const struct column columns[] = {
        COLUMN(struct counter_total, dispatch, NULL, dispatch, COLUMN_NUMBER, 0),
        COLUMN(struct counter_total, total, NULL, "total", COLUMN_COUNT, 0),
        COLUMN(struct counter_total, name, NULL, "counter", COLUMN_TEXT, 0),
    };
    table_write_apart(&TABLE_OF(columns, result->engines->counters), terminal);
}

void waves_write_text(const struct terminal *terminal, const struct wave_result *result) {
    const struct wave_profile *profile = result->profile;
    const struct wave_rows *rows = result->rows;
    for (size_t index = 0; index < profile->dispatches.count; index++) {
        write_dispatch(terminal, result, &profile->dispatches.items[index]);
    }
    bool is_overview = rows->group == WAVES_BY_INSTRUCTION;
    if (is_overview) {
        write_states(terminal, &profile->totals);
    }
    struct column columns[TABLE_MAX_COLUMNS];
    struct table table = waves_table_of_rows(result, rows, columns);
    table_write_apart(&table, terminal);
    table_write_omitted(terminal, rows->omitted_count);
    if (rows->rows.count + rows->omitted_count == 0) {
        buffer_append(terminal->out, TEXT("\nThere are no rows to show.\n"));
    }
    if (is_overview) {
        write_waits(terminal, result);
        write_counters(terminal, result);
    }
}
