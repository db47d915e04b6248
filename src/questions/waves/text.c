// A thread trace's figures, for a terminal.
#include <inttypes.h>

#include "base/display.h"
#include "base/readable.h"
#include "questions/waves/result.h"

enum {
    KERNEL_WIDTH = 60,
    WAITS_SHOWN = 5,
    MEMORY_INSTRUCTIONS_SHOWN = 4,
    WAIT_INDENT = 4,
};

static void say_totals(struct buffer *words, const struct dispatch_summary *dispatch) {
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
                  units_count(dispatch->listing_lines).text,
                  units_count(totals->cost.latency_cycles).text);
    if (totals->unmatched > 0) {
        buffer_printf(words, " For %s of them the line is unknown.",
                      units_count(totals->unmatched).text);
    }
    if (dispatch->clock_hz != UNKNOWN) {
        buffer_printf(words, " The clock ran at %.1f MHz.", (double)dispatch->clock_hz / 1e6);
    }
}

static void say_occupancy(struct buffer *words, const struct wave_engines *engines,
                          int64_t dispatch) {
    int64_t count = 0, waves = 0, units = 0, peak = 0;
    double mean_sum = 0;
    ARRAY_EACH (const struct engine_occupancy, row, engines->occupancy) {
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

static void write_dispatch(const struct terminal *terminal, const struct trace *trace,
                           const struct wave_engines *engines,
                           const struct dispatch_summary *dispatch) {
    struct buffer words = {0};
    buffer_printf(&words, "Dispatch %" PRId64 "%s", dispatch->number, dispatch->kernel ? ": " : "");
    readable_append(&words, trace_text(trace, dispatch->kernel), KERNEL_WIDTH);
    terminal_write(terminal, STYLE_BOLD, buffer_text(&words));
    buffer_append_byte(terminal->out, '\n');
    words.length = 0;
    say_totals(&words, dispatch);
    say_occupancy(&words, engines, dispatch->number);
    terminal_write_paragraph(terminal, 0, &words);
}

struct state_row {
    const char *name;
    int64_t cycles;
    double share;
};

static const struct column state_columns[] = {
    NAMED_COLUMN(NULL, state_row, name, NULL, AS_WORD, HEADED("state", 0)),
    NAMED_COLUMN(NULL, state_row, cycles, NULL, AS_COUNT, HEADED("cycles", 0)),
    NAMED_COLUMN(NULL, state_row, share, NULL, AS_SHARE, HEADED("share", 0)),
};

static const struct table_type state_type =
    TABLE_TYPE(state_row, "state_row", state_columns, "the cycles in one state");

static void write_states(const struct terminal *terminal, const struct wave_totals *totals) {
    ARRAY(struct state_row) rows = {0};
    int64_t sum = wave_state_sum(totals);
    for (enum wave_state state = 0; state < WAVE_STATE_COUNT && sum > 0; state++) {
        int64_t cycles = totals->state_cycles[state];
        if (state != WAVE_EMPTY) {
            array_push(rows, (struct state_row){.name = wave_state_names[state],
                                                .cycles = cycles,
                                                .share = share_of(cycles, sum)});
        }
    }
    struct table table = table_of_array(state_type, rows);
    table_write_apart(&table, terminal);
}

static void write_indented(const struct terminal *terminal, size_t indent, struct text line) {
    buffer_printf(terminal->out, "%*s", (int)indent, "");
    display_append(terminal->out, line,
                   terminal->width > 2 * indent ? terminal->width - indent : terminal->width);
    buffer_append_byte(terminal->out, '\n');
}

static void write_wait(const struct terminal *terminal, const struct wave_row *wait,
                       bool names_dispatch) {
    const char *dispatch =
        names_dispatch ? text_printf("dispatch %" PRId64 ", ", wait->dispatch).bytes : "";
    write_indented(terminal, 0,
                   text_printf("%sline %" PRId64 ", %s: %s cycles, for", dispatch, wait->line,
                               wait->text.bytes, units_count(wait->cost.latency_cycles).text));
    size_t count = wait->memory_instructions.count;
    for (size_t index = 0; index < count && index < MEMORY_INSTRUCTIONS_SHOWN; index++) {
        struct memory_instruction memory = wait->memory_instructions.items[index];
        write_indented(terminal, WAIT_INDENT,
                       text_printf("%5" PRId64 "  %s", memory.line, memory.text.bytes));
    }
    if (count > MEMORY_INSTRUCTIONS_SHOWN) {
        write_indented(terminal, WAIT_INDENT,
                       text_printf("%5s  and %zu more", "", count - MEMORY_INSTRUCTIONS_SHOWN));
    }
}

static void write_waits(const struct terminal *terminal, const struct waves_result *result) {
    size_t shown = 0;
    for (size_t index = 0; index < result->waits.row_count && shown < WAITS_SHOWN; index++) {
        const struct wave_row *wait = table_row(&result->waits, index);
        if (wait->memory_instructions.count == 0) {
            continue;
        }
        if (shown++ == 0) {
            section_write_title(terminal, "The costliest waits for memory");
        }
        write_wait(terminal, wait, result->overview.dispatches.count > 1);
    }
}

// The only dispatch needs no column.
static void write_table(const struct terminal *terminal, const struct waves_result *result,
                        struct table table) {
    if (result->overview.dispatches.count == 1 && table_find_column(&table, "dispatch")) {
        table_drop_column(&table, "dispatch");
    }
    table_write_apart(&table, terminal);
    table_write_omitted(terminal, table.omitted_rows);
}

void waves_write_text(const struct answer *answer, const struct terminal *terminal) {
    const struct waves_result *result = answer->result;
    const struct wave_overview *overview = &result->overview;
    for (size_t index = 0; index < overview->dispatches.count; index++) {
        write_dispatch(terminal, answer->trace, &overview->engines,
                       &overview->dispatches.items[index]);
    }
    if (result->group == WAVES_BY_INSTRUCTION) {
        write_states(terminal, &result->totals);
    }
    write_table(terminal, result, result->rows);
    if (result->rows.row_count + result->rows.omitted_rows == 0) {
        buffer_append(terminal->out, TEXT("\nThere are no rows to show.\n"));
    }
    if (result->group == WAVES_BY_INSTRUCTION) {
        write_waits(terminal, result);
        write_table(terminal, result,
                    table_of_array(counter_total_type, overview->engines.counters));
    }
    if (health_has_issues(&answer->trace->health)) {
        buffer_append_byte(terminal->out, '\n');
    }
    answer_write_health(answer, terminal);
}
