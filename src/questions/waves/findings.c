// Findings about what bounds a kernel.
#include <inttypes.h>

#include "base/sort.h"
#include "questions/waves/result.h"

// What is too small to be worth a reader's attention. docs/waves.md states it.
#define LEAST_STATE_SHARE 0.10

// The dispatch that findings are being made about.
struct diagnosed_dispatch {
    struct finding_writer *writer;
    struct wave_profile alone; // a profile with no other dispatch
    const struct dispatch_profile *dispatch;
    bool is_one_of_several;
};

// Opens every message.
static void say_dispatch(const struct diagnosed_dispatch *about) {
    struct finding_writer *writer = about->writer;
    if (about->is_one_of_several) {
        struct text kernel = trace_text(about->alone.trace, about->dispatch->dispatch->kernel);
        buffer_printf(&writer->message, "Dispatch %" PRId64 "%s", about->dispatch->number,
                      kernel.length > 0 ? ", " : "");
        finding_say_name(writer, kernel);
        buffer_append(&writer->message, TEXT(": "));
    }
}

// Ends the message, and suggests `weft waves` with these options.
static void add(const struct diagnosed_dispatch *about, const char *code, const char *options) {
    struct finding_writer *writer = about->writer;
    buffer_append_byte(&writer->message, '.');
    finding_begin_command(writer, "waves");
    if (about->is_one_of_several) {
        buffer_printf(&writer->command, " --dispatch %" PRId64, about->dispatch->number);
    }
    buffer_append(&writer->command, text_of(options));
    finding_add(writer, code, 0);
}

// "line 973 (s_waitcnt vmcnt(0), attention.py:258) for the loads at lines 954 and 960"
static void say_line(const struct diagnosed_dispatch *about, const struct wave_row *row) {
    struct buffer *message = &about->writer->message;
    buffer_printf(message, "line %" PRId64 " (", row->line);
    finding_say_name(about->writer, row->text);
    if (row->short_source.bytes) {
        buffer_append(message, TEXT(", "));
        finding_say_name(about->writer, row->short_source);
    }
    buffer_printf(message, ")%s%s", row->waited_for.bytes ? " for " : "",
                  row->waited_for.bytes ? row->waited_for.bytes : "");
}

static void say_state(const struct diagnosed_dispatch *about, enum wave_state state,
                      const char *verb) {
    const struct wave_totals *totals = &about->dispatch->totals;
    say_dispatch(about);
    buffer_printf(&about->writer->message, "%.0f%% of wave time %s",
                  100 * share_of(totals->state_cycles[state], wave_state_sum(totals)), verb);
}

static void find_waiting(const struct diagnosed_dispatch *about) {
    wave_rows waits = wave_rows_compute(&about->alone, WAVES_BY_WAIT, WAVES_ORDER_LATENCY);
    say_state(about, WAVE_WAIT, "waits");
    if (waits.count > 0) {
        buffer_append(&about->writer->message, TEXT(", most of all at "));
        say_line(about, &waits.items[0]);
    }
    add(about, "waves_wait", " --group wait");
}

// The stall of an IMMED instruction is a wait, and not a unit's refusal.
static const struct wave_row *first_for_a_unit(const wave_rows *rows) {
    ARRAY_EACH (const struct wave_row, row, *rows) {
        if (row->rank > 0 && row->type != INSTRUCTION_IMMED) {
            return row;
        }
    }
    return NULL;
}

static void find_stalling(const struct diagnosed_dispatch *about) {
    wave_rows types = wave_rows_compute(&about->alone, WAVES_BY_TYPE, WAVES_ORDER_STALL);
    wave_rows lines = wave_rows_compute(&about->alone, WAVES_BY_INSTRUCTION, WAVES_ORDER_STALL);
    const struct wave_row *type = first_for_a_unit(&types), *line = first_for_a_unit(&lines);
    say_state(about, WAVE_STALL, "stalls on a busy unit");
    if (type && line) {
        buffer_printf(&about->writer->message,
                      ", most of all in %s instructions. The worst of any type is ",
                      type->text.bytes);
        say_line(about, line);
    }
    add(about, "waves_stall", type ? " --sort stall" : "");
}

static void find_executing(const struct diagnosed_dispatch *about) {
    const struct dispatch_profile *dispatch = about->dispatch;
    wave_rows types = wave_rows_compute(&about->alone, WAVES_BY_TYPE, WAVES_ORDER_HITS);
    int64_t matrix_hits = 0;
    for (uint32_t line = 0; line < dispatch->dispatch->lines.count; line++) {
        matrix_hits +=
            dispatch->lines[line].role == LINE_MATRIX ? dispatch->line_costs[line].hits : 0;
    }
    say_state(about, WAVE_EXEC, "issues instructions");
    if (types.count > 0) {
        int64_t hits = dispatch->totals.cost.hits;
        buffer_printf(&about->writer->message,
                      "; %.0f%% of them are %s, and %.0f%% use the matrix units",
                      100 * share_of(types.items[0].cost.hits, hits), types.items[0].text.bytes,
                      100 * share_of(matrix_hits, hits));
    }
    add(about, "waves_execute", " --group type");
}

static void find_idling(const struct diagnosed_dispatch *about) {
    wave_rows lines = wave_rows_compute(&about->alone, WAVES_BY_INSTRUCTION, WAVES_ORDER_IDLE);
    say_state(about, WAVE_IDLE, "has nothing to issue");
    if (lines.count > 0) {
        buffer_append(&about->writer->message, TEXT(", most of all before "));
        lines.items[0].waited_for = (struct text){0};
        say_line(about, &lines.items[0]);
    }
    add(about, "waves_idle", " --sort idle");
}

struct state_finding {
    void (*find)(const struct diagnosed_dispatch *about);
    int64_t cycles;
};

ORDER_BY(state_precedes, state_finding, FALLING(cycles))

// Time that is lost comes first, since that is what can be won back.
static void find_by_state(const struct diagnosed_dispatch *about) {
    const int64_t *cycles = about->dispatch->totals.state_cycles;
    struct state_finding findings[] = {{find_waiting, cycles[WAVE_WAIT]},
                                       {find_stalling, cycles[WAVE_STALL]},
                                       {find_idling, cycles[WAVE_IDLE]},
                                       {find_executing, cycles[WAVE_EXEC]}};
    sort_stable(findings, COUNT_OF(findings) - 1, sizeof *findings, state_precedes);
    for (size_t index = 0; index < COUNT_OF(findings); index++) {
        if (share_of(findings[index].cycles, wave_state_sum(&about->dispatch->totals)) >=
            LEAST_STATE_SHARE) {
            findings[index].find(about);
            if (about->is_one_of_several) {
                return;
            }
        }
    }
}

static void find_by_latency(const struct diagnosed_dispatch *about) {
    wave_rows lines = wave_rows_compute(&about->alone, WAVES_BY_INSTRUCTION, WAVES_ORDER_LATENCY);
    if (lines.count > 0) {
        say_dispatch(about);
        buffer_printf(&about->writer->message, "The largest part of all latency, %s, is at ",
                      units_share(lines.items[0].share).text);
        say_line(about, &lines.items[0]);
        add(about, "hot_instruction", "");
    } else if (about->alone.trace->health.issues[ISSUE_MISSING_WAVE].count == 0) {
        say_dispatch(about);
        buffer_append(&about->writer->message,
                      TEXT("No wave ran on the traced compute unit. Record again with another "
                           "--att-target-cu, or a wider --att-shader-engine-mask"));
        add(about, "no_waves", "");
    }
}

ORDER_BY(costlier_precedes, dispatch_profile, FALLING(totals.cost.latency_cycles))

// Of several dispatches, each of the costliest gets its first finding.
void find_wave_limits(struct finding_writer *writer) {
    struct wave_profile profile = wave_profile_compute(writer->trace, NO_WAVE_FILTER);
    _Static_assert(sizeof(struct dispatch_profile) <= SORT_MAX_ITEM_SIZE, "sorted in place");
    array_sort(profile.dispatches, costlier_precedes);
    struct diagnosed_dispatch about = {
        .writer = writer, .alone = profile, .is_one_of_several = profile.dispatches.count > 1};
    for (size_t index = 0; index < profile.dispatches.count; index++) {
        about.dispatch = about.alone.dispatches.items = &profile.dispatches.items[index];
        about.alone.dispatches.count = 1;
        about.alone.totals = about.dispatch->totals;
        if (wave_state_sum(&about.dispatch->totals) > 0) {
            find_by_state(&about);
        } else {
            find_by_latency(&about);
        }
    }
}
