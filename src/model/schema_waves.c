// The schema of waves.h. A cut is in time, and these count cycles, so it keeps none of them. The
// views of lines, instructions, states and samples need their owners' rows, and are in sql/.
#include "model/schema.h"

#define AS_CYCLE AS_CYCLES, BETWEEN(-2 * LATEST_CYCLE, 2 * LATEST_CYCLE)
#define AS_FEW_CYCLES AS_UNSIGNED, .unit = UNIT_CYCLES
#define IN_CYCLES .cut_rule = CUT_NOTHING

// A struct wave_run. `word` is what one of its rows is called.
// NOLINTBEGIN(bugprone-macro-parentheses): a path of members cannot be in parentheses.
#define RUN_COLUMNS(word, tag, run, table)                                                         \
    NAMED_COLUMN("first_" word, tag, run.first, "the row of its first " word, .type = COLUMN_RUN,  \
                 .target = (table)),                                                               \
        NAMED_COLUMN(word "_count", tag, run.count, "how many such rows it has", AS_UNSIGNED)
// NOLINTEND(bugprone-macro-parentheses)

const char *const instruction_type_names[INSTRUCTION_TYPE_COUNT] = {
    "NONE", "SMEM", "SALU",  "VMEM",    "FLAT",    "LDS", "VALU",
    "JUMP", "NEXT", "IMMED", "CONTEXT", "MESSAGE", "BVH", "BRANCH"};

static const char *const types[] = {
    [INSTRUCTION_NONE] = "none",       [INSTRUCTION_SMEM] = "smem",
    [INSTRUCTION_SALU] = "salu",       [INSTRUCTION_VMEM] = "vmem",
    [INSTRUCTION_FLAT] = "flat",       [INSTRUCTION_LDS] = "lds",
    [INSTRUCTION_VALU] = "valu",       [INSTRUCTION_JUMP] = "jump",
    [INSTRUCTION_NEXT] = "next",       [INSTRUCTION_IMMED] = "immed",
    [INSTRUCTION_CONTEXT] = "context", [INSTRUCTION_MESSAGE] = "message",
    [INSTRUCTION_BVH] = "bvh",         [INSTRUCTION_BRANCH] = "branch",
};

static const struct column wave_instructions_columns[] = {
    NAMED_COLUMN("start_cycles", instruction_row, instruction.start, "from its wave's origin",
                 AS_CYCLES),
    NAMED_COLUMN("duration_cycles", instruction_row, instruction.duration, "its latency",
                 AS_FEW_CYCLES),
    NAMED_COLUMN("stall_cycles", instruction_row, instruction.stall, "the stalled part",
                 AS_FEW_CYCLES),
    NAMED_COLUMN("line", instruction_row, instruction.line, "among its dispatch's", AS_UNSIGNED,
                 OR_NULL),
    COLUMN_OF(instruction_row, type, "the unit that ran it", AS_CHOICE(types)),
};

static void make_instructions(const struct trace *trace, size_t first, size_t count, void *rows) {
    for (size_t index = 0; index < count; index++) {
        ((struct instruction_row *)rows)[index] =
            (struct instruction_row){.instruction = trace->waves.instructions.items[first + index],
                                     .type = trace->waves.types.items[first + index]};
    }
}

static void append_instruction(struct trace *trace, const void *row) {
    const struct instruction_row *added = row;
    array_push(trace->waves.instructions, added->instruction);
    array_push(trace->waves.types, added->type);
}

MODEL_TABLE(wave_instructions, instruction_row, "every instruction that a wave ran",
            STORED_IN(waves.instructions), .make_rows = make_instructions,
            .append_row = append_instruction, IN_CYCLES);

static const char *const wave_states[] = {
    [WAVE_EMPTY] = "empty", [WAVE_IDLE] = "idle",   [WAVE_EXEC] = "exec",
    [WAVE_WAIT] = "wait",   [WAVE_STALL] = "stall",
};

static const struct column wave_segments_columns[] = {
    COLUMN_OF(wave_segment, state, "idle, exec, wait, stall or empty", AS_CHOICE(wave_states)),
    COLUMN_OF(wave_segment, cycles, "how long it lasted", AS_FEW_CYCLES),
};

MODEL_TABLE(wave_segments, wave_segment, "when each wave ran, waited, stalled or idled",
            STORED_IN(waves.segments), IN_CYCLES);

static const struct column wave_dependencies_columns[] = {
    COLUMN_OF(wave_dependency, wait_line, "the line that waited", AS_UNSIGNED),
    COLUMN_OF(wave_dependency, memory_line, "the line that it waited for", AS_UNSIGNED),
};

MODEL_TABLE(wave_dependencies, wave_dependency, "which wait was for which access",
            STORED_IN(waves.dependencies), IN_CYCLES, .is_internal = true);

static const struct column waves_columns[] = {
    COLUMN_OF(wave, engine, "its shader engine", AS_UNSIGNED),
    COLUMN_OF(wave, simd, "its SIMD in the compute unit", AS_UNSIGNED),
    COLUMN_OF(wave, slot, "its slot in the SIMD", AS_UNSIGNED),
    COLUMN_OF(wave, number, "among the waves that used the slot", AS_UNSIGNED),
    COLUMN_OF(wave, unit, "its compute unit", AS_UNSIGNED, OR_NULL),
    COLUMN_OF(wave, notes, "the profiler's own figures, a line each", AS_STRING),
    COLUMN_OF(wave, begin_cycle, "when it began", AS_CYCLE),
    COLUMN_OF(wave, end_cycle, "when it ended", AS_CYCLE),
    COLUMN_OF(wave, origin_cycle, "what its instructions' starts count from", AS_CYCLE),
    RUN_COLUMNS("instruction", wave, instructions, TABLE_WAVE_INSTRUCTIONS),
    RUN_COLUMNS("segment", wave, segments, TABLE_WAVE_SEGMENTS),
    RUN_COLUMNS("dependency", wave, dependencies, TABLE_WAVE_DEPENDENCIES),
    COLUMN_OF(wave, wait_records, "how many the file had", AS_UNSIGNED),
};

MODEL_TABLE(waves, wave, "the waves that were traced", STORED_IN(waves.waves), IN_CYCLES,
            VIEW(SHOWN("engine"), SHOWN("unit"), SHOWN("simd"), SHOWN("slot"), SHOWN("number"),
                 SHOWN_AS("start_cycle", "begin_cycle"), SHOWN("end_cycle"),
                 OWNER_COLUMN("dispatch_id", TABLE_WAVE_DISPATCHES, wave_dispatch, waves)));

static const struct column wave_files_columns[] = {
    COLUMN_OF(wave_source_file, path, "as the listing gives it", AS_STRING),
    COLUMN_OF(wave_source_file, text, "null if it was not found", AS_STRING, OR_NULL),
};

MODEL_TABLE(wave_files, wave_source_file, "a kernel's source files", STORED_IN(waves.files),
            IN_CYCLES, .is_internal = true);

static const char *const roles[] = {
    [LINE_PLAIN] = "plain", [LINE_FUNCTION] = "function", [LINE_LABEL] = "label",
    [LINE_WAIT] = "wait",   [LINE_BARRIER] = "barrier",   [LINE_MATRIX] = "matrix",
    [LINE_LOAD] = "load",   [LINE_STORE] = "store",
};

#define LISTED_COLUMN(member, ...)                                                                 \
    NAMED_COLUMN(#member, wave_line, listed.member, __VA_ARGS__, OR_NULL)

static const struct column wave_lines_columns[] = {
    NAMED_COLUMN("number", wave_line, id, "as the files call it", AS_NUMBER),
    COLUMN_OF(wave_line, text, "the instruction", AS_STRING),
    COLUMN_OF(wave_line, location, "in the source", AS_STRING),
    COLUMN_OF(wave_line, file, "among its dispatch's", AS_UNSIGNED, OR_NULL),
    COLUMN_OF(wave_line, file_line, "the line in that file", AS_UNSIGNED),
    COLUMN_OF(wave_line, address, "in the code object", AS_NUMBER, OR_NULL),
    COLUMN_OF(wave_line, type, "the unit that runs it", AS_CHOICE(types)),
    COLUMN_OF(wave_line, role, "what it is for", AS_CHOICE(roles)),
    LISTED_COLUMN(hits, "how often the listing says that it ran", AS_COUNT),
    LISTED_COLUMN(latency_cycles, "the listing's total latency", AS_CYCLES),
    LISTED_COLUMN(stall_cycles, "the stalled part of that", AS_CYCLES),
    LISTED_COLUMN(idle_cycles, "the listing's total of the gaps before it", AS_CYCLES),
};

MODEL_TABLE(wave_lines, wave_line, "a kernel's listing, with what each line cost",
            STORED_IN(waves.lines), IN_CYCLES);

static const struct column wave_residencies_columns[] = {
    COLUMN_OF(wave_residency, engine, "its shader engine", AS_UNSIGNED),
    COLUMN_OF(wave_residency, unit, "its compute unit", AS_UNSIGNED),
    COLUMN_OF(wave_residency, simd, "its SIMD in the compute unit", AS_UNSIGNED),
    COLUMN_OF(wave_residency, slot, "its slot in the SIMD", AS_UNSIGNED),
    COLUMN_OF(wave_residency, begin_cycle, "when it came", AS_CYCLE),
    COLUMN_OF(wave_residency, end_cycle, "when it left", AS_CYCLE),
};

MODEL_TABLE(wave_residencies, wave_residency, "the stays of all waves, traced or not",
            STORED_IN(waves.residencies), IN_CYCLES, .is_internal = true);

// The model keeps each of these as a bare string id.
struct counter_name {
    string_id name;
};

static const struct column wave_counters_columns[] = {
    COLUMN_OF(counter_name, name, "as the profiler gives it", AS_STRING),
};

MODEL_TABLE(wave_counters, counter_name, "the names of hardware counters",
            STORED_IN(waves.counters), IN_CYCLES, .is_internal = true);

static const struct column wave_samples_columns[] = {
    COLUMN_OF(wave_sample, engine, "its shader engine", AS_UNSIGNED),
    COLUMN_OF(wave_sample, unit, "its compute unit", AS_UNSIGNED),
    COLUMN_OF(wave_sample, counter, "among its dispatch's", AS_UNSIGNED),
    COLUMN_OF(wave_sample, cycle, "the end of its interval", AS_CYCLE),
    COLUMN_OF(wave_sample, value, "what was counted in the interval", AS_NUMBER),
};

MODEL_TABLE(wave_samples, wave_sample, "hardware counters of a thread trace",
            STORED_IN(waves.samples), IN_CYCLES);

const char *const wave_layout_names[] = {
    [WAVE_LAYOUT_ROCPROFV3] = "rocprofv3",
    [WAVE_LAYOUT_ROCPROFV2] = "rocprofv2",
    [WAVE_LAYOUT_LEGACY] = "legacy",
    [WAVE_LAYOUT_STATS] = "stats",
};

static const struct column wave_dispatches_columns[] = {
    SOURCE_COLUMN(wave_dispatch),
    COLUMN_OF(wave_dispatch, layout, "how its files were laid out", AS_CHOICE(wave_layout_names)),
    COLUMN_OF(wave_dispatch, kernel, "the kernel's name", AS_STRING),
    COLUMN_OF(wave_dispatch, generation, "9 for gfx9; 0 if unknown", AS_UNSIGNED),
    NAMED_COLUMN("number", wave_dispatch, id, "from the capture's name", AS_NUMBER, OR_NULL),
    COLUMN_OF(wave_dispatch, clock_hz, "cycles a second", AS_NUMBER, OR_NULL),
    RUN_COLUMNS("line", wave_dispatch, lines, TABLE_WAVE_LINES),
    RUN_COLUMNS("wave", wave_dispatch, waves, TABLE_WAVES),
    RUN_COLUMNS("file", wave_dispatch, files, TABLE_WAVE_FILES),
    RUN_COLUMNS("residency", wave_dispatch, residencies, TABLE_WAVE_RESIDENCIES),
    RUN_COLUMNS("counter", wave_dispatch, counters, TABLE_WAVE_COUNTERS),
    RUN_COLUMNS("sample", wave_dispatch, samples, TABLE_WAVE_SAMPLES),
};

MODEL_TABLE(wave_dispatches, wave_dispatch, "the kernels of a thread trace",
            STORED_IN(waves.dispatches), IN_CYCLES, .view.name = "dispatches",
            VIEW(SHOWN("kernel"), SHOWN("number"), SHOWN("clock_hz"), SHOWN("source")));
