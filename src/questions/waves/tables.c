// The tables of `weft waves`.
#include "questions/waves/result.h"

const char *const wave_state_names[WAVE_STATE_COUNT] = {[WAVE_EMPTY] = "empty",
                                                        [WAVE_IDLE] = "idle",
                                                        [WAVE_EXEC] = "exec",
                                                        [WAVE_WAIT] = "wait",
                                                        [WAVE_STALL] = "stall"};

static const struct column memory_columns[] = {
    COLUMN_OF(memory_instruction, line, "of the listing", AS_NUMBER),
    COLUMN_OF(memory_instruction, text, "of the instruction", AS_TEXT),
};

static const struct table_type memory_type =
    TABLE_TYPE(memory_instruction, "memory_instruction", memory_columns, "what a wait waited for");

// Every group has the costs, and a choice of the other columns.
#define COST(key, meaning, heading)                                                                \
    NAMED_COLUMN(#key, wave_row, cost.key, meaning, AS_COUNT, OR_NULL, HEADED(heading, 0))
#define COSTS(latency, stall, idle)                                                                \
    COST(latency_cycles, "from issue to completion, with the stall", latency),                     \
        COLUMN_OF(wave_row, share, "of all latency", AS_SHARE, OR_NULL, HEADED("share", 2)),       \
        COST(stall_cycles, "while a unit would not take it", stall),                               \
        COST(idle_cycles, "in the gap before it", idle),                                           \
        COST(hits, "instructions that ran", "hits")
#define ALL_COSTS COSTS("latency", "stall", "idle")

#define SOME(key, ...) NAMED_COLUMN(key, wave_row, __VA_ARGS__, OR_ABSENT)
#define DISPATCH SOME("dispatch", dispatch, "its number", AS_NUMBER, HEADED("dispatch", 0))
#define LINE SOME("line", line, "of the listing", AS_NUMBER, HEADED("line", 0))
#define TYPE(heading)                                                                              \
    SOME("type", type, "of instruction", AS_CHOICE(instruction_type_names), HEADED(heading, 0))
#define WORDS(heading, dispensable)                                                                \
    SOME("text", text, "of the instruction or source line", AS_TEXT, OR_NULL,                      \
         HEADED(heading, dispensable))
#define SHORT_SOURCE(dispensable)                                                                  \
    SOME(NULL, short_source, NULL, AS_TEXT, HEADED("source", dispensable))
#define SOURCE                                                                                     \
    SOME("source_file", file, "its path", AS_TEXT, OR_NULL),                                       \
        SOME("source_line", file_line, "in that file", AS_NUMBER, OR_NULL)
#define PLACE                                                                                      \
    SHORT_SOURCE(4), TYPE(NULL),                                                                   \
        SOME("address", address, "of the instruction", AS_NUMBER, OR_NULL), SOURCE
#define WAITS_FOR                                                                                  \
    SOME("waits_for", waited_for, "of a wait, in words", AS_TEXT, OR_NULL, HEADED("waits for", 0))
#define MEMORY SOME("memory_instructions", memory_instructions, "of a wait", AS_ARRAY(memory_type))
#define LOOP                                                                                       \
    SOME("last_line", last_line, "of a loop", AS_NUMBER, HEADED("to", 0)),                         \
        SOME("iterations", iterations, "runs of a loop's first line", AS_COUNT,                    \
             HEADED("iterations", 0)),                                                             \
        SOME("jumps", taken, "back to that line", AS_COUNT, HEADED("jumps", 3))
#define WAVE                                                                                       \
    SOME("se", engine, "a wave's shader engine", AS_NUMBER, HEADED("SE", 0)),                      \
        SOME("cu", unit, "its compute unit", AS_NUMBER, OR_NULL, HEADED("CU", 7)),                 \
        SOME("simd", simd, "its SIMD", AS_NUMBER, HEADED("SIMD", 0)),                              \
        SOME("slot", slot, "its slot", AS_NUMBER, HEADED("slot", 0)),                              \
        SOME("wave", number, "its number in that slot", AS_NUMBER, HEADED("wave", 0)),             \
        SOME("begin_cycle", begin_cycle, "on its engine's clock", AS_COUNT, HEADED("begin", 0)),   \
        SOME("end_cycle", end_cycle, "on its engine's clock", AS_COUNT, HEADED("end", 0))
#define STATE(key, state, heading, dispensable)                                                    \
    SOME(key, state_cycles[state], "of a wave in that state", AS_COUNT, OR_NULL,                   \
         HEADED(heading, dispensable))
#define STATES                                                                                     \
    STATE("idle_state_cycles", WAVE_IDLE, NULL, 0),                                                \
        STATE("exec_state_cycles", WAVE_EXEC, "executing", 5),                                     \
        STATE("wait_state_cycles", WAVE_WAIT, "waiting", 4),                                       \
        STATE("stall_state_cycles", WAVE_STALL, "stalled", 6)

static const struct column row_columns[] = {DISPATCH, WAVE,           LINE,      LOOP,  ALL_COSTS,
                                            STATES,   WORDS(NULL, 0), WAITS_FOR, PLACE, MEMORY};

static const struct table_type row_type = TABLE_TYPE(
    wave_row, "wave_row", row_columns, "an instruction, source line, type, loop, wait or wave");

#define GROUP(...)                                                                                 \
    {                                                                                              \
        (const struct column[]){__VA_ARGS__},                                                      \
            sizeof(const struct column[]){__VA_ARGS__} / sizeof(struct column)                     \
    }

static const struct {
    const struct column *columns;
    size_t count;
} groups[] = {
    [WAVES_BY_INSTRUCTION] = GROUP(DISPATCH, LINE, ALL_COSTS, WORDS("instruction", 0), PLACE),
    [WAVES_BY_SOURCE] = GROUP(ALL_COSTS, SHORT_SOURCE(0), WORDS("text", 3), SOURCE),
    [WAVES_BY_TYPE] = GROUP(ALL_COSTS, TYPE("type"), WORDS(NULL, 0)),
    [WAVES_BY_LOOP] = GROUP(DISPATCH, LINE, LOOP, ALL_COSTS, WORDS("first instruction", 5), PLACE),
    [WAVES_BY_WAIT] = GROUP(DISPATCH, LINE, COSTS("cycles", NULL, NULL), WORDS("instruction", 0),
                            WAITS_FOR, PLACE, MEMORY),
    [WAVES_BY_WAVE] = GROUP(DISPATCH, WAVE, ALL_COSTS, STATES),
};

struct table waves_table_of_rows(const struct wave_profile *profile, enum wave_group group,
                                 enum wave_order order, size_t limit) {
    wave_rows rows = wave_rows_compute(profile, group, order);
    struct table table = table_limited(table_of_array(row_type, rows), limit);
    table.columns = groups[group].columns;
    table.column_count = groups[group].count;
    table.omits_unknown_columns = true;
    return table;
}

struct state_cycles {
    int64_t of[WAVE_STATE_COUNT];
};

#define IN_STATE(key, state, meaning)                                                              \
    NAMED_COLUMN(key, state_cycles, of[state], meaning, AS_COUNT, OR_NULL)

static const struct column state_columns[] = {
    IN_STATE("idle", WAVE_IDLE, "with nothing to issue"),
    IN_STATE("exec", WAVE_EXEC, "issuing instructions"),
    IN_STATE("wait", WAVE_WAIT, "waiting for memory or for other waves"),
    IN_STATE("stall", WAVE_STALL, "stalled on a busy unit"),
};

static const struct table_type states_type =
    TABLE_TYPE(state_cycles, "state_cycles", state_columns, "the waves' cycles in each state");

#define TOTAL(key, ...) NAMED_COLUMN(key, wave_totals, __VA_ARGS__)

static const struct column total_columns[] = {
    COLUMN_OF(wave_totals, waves, "that were traced", AS_COUNT, OR_NULL),
    TOTAL("instructions", cost.hits, "that they ran", AS_COUNT, OR_NULL),
    TOTAL("unmatched_instructions", unmatched, "of those, on no known line", AS_COUNT),
    COLUMN_OF(wave_totals, executed_lines, "of the listing that ran", AS_COUNT),
    TOTAL("latency_cycles", cost.latency_cycles, "of all instructions", AS_COUNT, OR_NULL),
    TOTAL("stall_cycles", cost.stall_cycles, "of that latency", AS_COUNT, OR_NULL),
    TOTAL("idle_cycles", cost.idle_cycles, "between instructions", AS_COUNT, OR_NULL),
    COLUMN_OF(wave_totals, lifetime_cycles, "of all waves", AS_COUNT, OR_NULL),
    COLUMN_OF(wave_totals, state_cycles, "of all waves", AS_RECORD(states_type)),
    TOTAL("empty_cycles", state_cycles[WAVE_EMPTY], "in none of those states", AS_COUNT, OR_NULL),
};

static const struct table_type totals_type =
    TABLE_TYPE(wave_totals, "wave_totals", total_columns, "what some waves cost");

#define SUMMED(key, meaning)                                                                       \
    NAMED_COLUMN(#key, dispatch_summary, totals.key, meaning, AS_COUNT, OR_NULL)

static const struct column dispatch_columns[] = {
    NAMED_COLUMN("dispatch", dispatch_summary, number, "what --dispatch calls it", AS_NUMBER),
    COLUMN_OF(dispatch_summary, kernel, "its name", AS_STRING, OR_NULL),
    COLUMN_OF(dispatch_summary, path, "of its capture", AS_STRING),
    COLUMN_OF(dispatch_summary, layout, "of the capture's files", AS_WORD),
    COLUMN_OF(dispatch_summary, totals_from, "waves, or listing if it has none", AS_WORD),
    COLUMN_OF(dispatch_summary, clock_hz, "of the shader engines", AS_COUNT, OR_NULL),
    COLUMN_OF(dispatch_summary, listing_lines, "whether or not they ran", AS_COUNT),
    COLUMNS_OF(dispatch_summary, totals, AS_RECORD(totals_type)),
    SUMMED(begin_cycle, "of the first wave"),
    SUMMED(end_cycle, "of the last wave"),
    SUMMED(wait_records, "that the capture gives"),
    SUMMED(wait_pairs, "of a wait and a memory instruction"),
};

static const struct table_type dispatch_type = TABLE_TYPE(
    dispatch_summary, "dispatch_summary", dispatch_columns, "one traced run of a kernel");

static const struct column occupancy_columns[] = {
    COLUMN_OF(engine_occupancy, dispatch, "its number", AS_NUMBER),
    NAMED_COLUMN("se", engine_occupancy, engine, "the shader engine", AS_NUMBER),
    COLUMN_OF(engine_occupancy, waves, "traced or not", AS_COUNT),
    NAMED_COLUMN("compute_units", engine_occupancy, units, "that they ran on", AS_COUNT),
    COLUMN_OF(engine_occupancy, begin_cycle, "of the first", AS_COUNT),
    COLUMN_OF(engine_occupancy, end_cycle, "of the last", AS_COUNT),
    COLUMN_OF(engine_occupancy, peak_waves, "resident at once", AS_COUNT),
    COLUMN_OF(engine_occupancy, mean_waves, "resident between those cycles", AS_REAL, OR_NULL),
};

static const struct table_type occupancy_type = TABLE_TYPE(
    engine_occupancy, "engine_occupancy", occupancy_columns, "the waves on one shader engine");

static const struct column counter_columns[] = {
    COLUMN_OF(counter_total, dispatch, "its number", AS_NUMBER, HEADED("dispatch", 0)),
    NAMED_COLUMN(NULL, counter_total, total, NULL, AS_COUNT, HEADED("total", 0)),
    COLUMN_OF(counter_total, name, "of the counter", AS_TEXT, HEADED("counter", 0)),
    COLUMN_OF(counter_total, samples, "that were taken", AS_COUNT),
    COLUMN_OF(counter_total, total, "of their values", AS_COUNT, OR_NULL),
};

const struct table_type counter_total_type = TABLE_TYPE(
    counter_total, "counter_total", counter_columns, "a hardware counter in one dispatch");

#define DISPATCHES(tag, member)                                                                    \
    NAMED_COLUMN("dispatches", tag, member, "in the order of their files", AS_ARRAY(dispatch_type))

static const struct column engine_columns[] = {
    COLUMN_OF(wave_engines, occupancy, "by dispatch and engine", AS_ARRAY(occupancy_type)),
    COLUMN_OF(wave_engines, counters, "by dispatch", AS_ARRAY(counter_total_type)),
};

static const struct table_type engines_type =
    TABLE_TYPE(wave_engines, "wave_engines", engine_columns, "what whole engines did");

static const struct column overview_columns[] = {
    DISPATCHES(wave_overview, dispatches),
    COLUMNS_OF(wave_overview, engines, AS_RECORD(engines_type)),
};

const struct table_type wave_overview_type =
    TABLE_TYPE(wave_overview, "waves_section", overview_columns, "the totals of a thread trace");

static const struct column result_columns[] = {
    COLUMNS_OF(waves_result, totals, AS_RECORD(totals_type)),
    DISPATCHES(waves_result, overview.dispatches),
    COLUMN_OF(waves_result, rows, "as --group and --sort ask", AS_TABLE(row_type)),
    OMITTED_ROWS_COLUMN(waves_result, rows),
    COLUMN_OF(waves_result, waits, "the costliest, as with --group wait", AS_TABLE(row_type)),
    COLUMNS_OF(waves_result, overview.engines, AS_RECORD(engines_type)),
};

const struct table_type waves_result_type =
    TABLE_TYPE(waves_result, "waves", result_columns, "what a kernel's instructions cost");
