// The schema of waves.h.
#include "model/schema_tables.h"

#define CYCLE BETWEEN(-2 * LATEST_CYCLE, 2 * LATEST_CYCLE)
#define RUN_OF(table) COLUMN_RUN, .target = TABLE_##table

static const char *const layouts[] = {
    [WAVE_LAYOUT_ROCPROFV3] = "rocprofv3",
    [WAVE_LAYOUT_ROCPROFV2] = "rocprofv2",
    [WAVE_LAYOUT_LEGACY] = "legacy",
    [WAVE_LAYOUT_STATS] = "stats",
};

static const char *const types[] = {
    [INSTRUCTION_NONE] = "none",       [INSTRUCTION_SMEM] = "smem",
    [INSTRUCTION_SALU] = "salu",       [INSTRUCTION_VMEM] = "vmem",
    [INSTRUCTION_FLAT] = "flat",       [INSTRUCTION_LDS] = "lds",
    [INSTRUCTION_VALU] = "valu",       [INSTRUCTION_JUMP] = "jump",
    [INSTRUCTION_NEXT] = "next",       [INSTRUCTION_IMMED] = "immed",
    [INSTRUCTION_CONTEXT] = "context", [INSTRUCTION_MESSAGE] = "message",
    [INSTRUCTION_BVH] = "bvh",         [INSTRUCTION_BRANCH] = "branch",
};

const char *const schema_wave_states[] = {
    [WAVE_EMPTY] = "empty", [WAVE_IDLE] = "idle",   [WAVE_EXEC] = "exec",
    [WAVE_WAIT] = "wait",   [WAVE_STALL] = "stall",
};

static const char *const roles[] = {
    [LINE_PLAIN] = "plain", [LINE_FUNCTION] = "function", [LINE_LABEL] = "label",
    [LINE_WAIT] = "wait",   [LINE_BARRIER] = "barrier",   [LINE_MATRIX] = "matrix",
    [LINE_LOAD] = "load",   [LINE_STORE] = "store",
};

static const struct column instructions[] = {
    {"start_cycles", AT(instruction_row, instruction.start), INTEGER},
    {"duration_cycles", AT(instruction_row, instruction.duration), UNSIGNED},
    {"stall_cycles", AT(instruction_row, instruction.stall), UNSIGNED},
    {"line", AT(instruction_row, instruction.line), UNSIGNED, OR_NONE},
    {"type", AT(instruction_row, type), ONE_OF(types)},
};

static const struct column segments[] = {
    {"state", AT(wave_segment, state), ONE_OF(schema_wave_states)},
    {"cycles", AT(wave_segment, cycles), UNSIGNED},
};

static const struct column dependencies[] = {
    {"wait_line", AT(wave_dependency, wait_line), UNSIGNED},
    {"memory_line", AT(wave_dependency, memory_line), UNSIGNED},
};

static const struct column waves[] = {
    {"engine", AT(wave, engine), UNSIGNED},
    {"simd", AT(wave, simd), UNSIGNED},
    {"slot", AT(wave, slot), UNSIGNED},
    {"number", AT(wave, number), UNSIGNED},
    {"unit", AT(wave, unit), UNSIGNED, OR_NONE},
    {"notes", AT(wave, notes), STRING},
    {"begin_cycle", AT(wave, begin_cycle), CYCLE},
    {"end_cycle", AT(wave, end_cycle), CYCLE},
    {"origin_cycle", AT(wave, origin_cycle), CYCLE},
    {"first_instruction", AT(wave, instructions.first), RUN_OF(WAVE_INSTRUCTIONS)},
    {"instruction_count", AT(wave, instructions.count), UNSIGNED},
    {"first_segment", AT(wave, segments.first), RUN_OF(WAVE_SEGMENTS)},
    {"segment_count", AT(wave, segments.count), UNSIGNED},
    {"first_dependency", AT(wave, dependencies.first), RUN_OF(WAVE_DEPENDENCIES)},
    {"dependency_count", AT(wave, dependencies.count), UNSIGNED},
    {"wait_records", AT(wave, wait_records), UNSIGNED},
};

static const struct column files[] = {
    {"path", AT(wave_source_file, path), STRING},
    {"text", AT(wave_source_file, text), STRING, OR_NONE},
};

static const struct column lines[] = {
    {"number", AT(wave_line, id), INTEGER},
    {"text", AT(wave_line, text), STRING},
    {"location", AT(wave_line, location), STRING},
    {"file", AT(wave_line, file), UNSIGNED, OR_NONE},
    {"file_line", AT(wave_line, file_line), UNSIGNED},
    {"address", AT(wave_line, address), FIGURE},
    {"type", AT(wave_line, type), ONE_OF(types)},
    {"role", AT(wave_line, role), ONE_OF(roles)},
    {"hits", AT(wave_line, listed.hits), FIGURE},
    {"latency_cycles", AT(wave_line, listed.latency_cycles), FIGURE},
    {"stall_cycles", AT(wave_line, listed.stall_cycles), FIGURE},
    {"idle_cycles", AT(wave_line, listed.idle_cycles), FIGURE},
};

static const struct column residencies[] = {
    {"engine", AT(wave_residency, engine), UNSIGNED},
    {"unit", AT(wave_residency, unit), UNSIGNED},
    {"simd", AT(wave_residency, simd), UNSIGNED},
    {"slot", AT(wave_residency, slot), UNSIGNED},
    {"begin_cycle", AT(wave_residency, begin_cycle), CYCLE},
    {"end_cycle", AT(wave_residency, end_cycle), CYCLE},
};

static const struct column counters[] = {
    {"name", 0, sizeof(string_id), STRING},
};

static const struct column samples[] = {
    {"engine", AT(wave_sample, engine), UNSIGNED},   {"unit", AT(wave_sample, unit), UNSIGNED},
    {"counter", AT(wave_sample, counter), UNSIGNED}, {"cycle", AT(wave_sample, cycle), CYCLE},
    {"value", AT(wave_sample, value), INTEGER},
};

static const struct column dispatches[] = {
    {"source", AT(wave_dispatch, source), ROW_OF(SOURCES)},
    {"layout", AT(wave_dispatch, layout), ONE_OF(layouts)},
    {"kernel", AT(wave_dispatch, kernel), STRING},
    {"generation", AT(wave_dispatch, generation), UNSIGNED},
    {"number", AT(wave_dispatch, id), FIGURE},
    {"clock_hz", AT(wave_dispatch, clock_hz), FIGURE},
    {"first_line", AT(wave_dispatch, lines.first), RUN_OF(WAVE_LINES)},
    {"line_count", AT(wave_dispatch, lines.count), UNSIGNED},
    {"first_wave", AT(wave_dispatch, waves.first), RUN_OF(WAVES)},
    {"wave_count", AT(wave_dispatch, waves.count), UNSIGNED},
    {"first_file", AT(wave_dispatch, files.first), RUN_OF(WAVE_FILES)},
    {"file_count", AT(wave_dispatch, files.count), UNSIGNED},
    {"first_residency", AT(wave_dispatch, residencies.first), RUN_OF(WAVE_RESIDENCIES)},
    {"residency_count", AT(wave_dispatch, residencies.count), UNSIGNED},
    {"first_counter", AT(wave_dispatch, counters.first), RUN_OF(WAVE_COUNTERS)},
    {"counter_count", AT(wave_dispatch, counters.count), UNSIGNED},
    {"first_sample", AT(wave_dispatch, samples.first), RUN_OF(WAVE_SAMPLES)},
    {"sample_count", AT(wave_dispatch, samples.count), UNSIGNED},
};

const struct model_table wave_schema[TABLE_COUNT] = {
    [TABLE_WAVE_INSTRUCTIONS] = MADE("wave_instructions", instructions, instruction_row),
    [TABLE_WAVE_SEGMENTS] = KEPT("wave_segments", segments, waves.segments),
    [TABLE_WAVE_DEPENDENCIES] = KEPT("wave_dependencies", dependencies, waves.dependencies),
    [TABLE_WAVES] = KEPT("waves", waves, waves.waves),
    [TABLE_WAVE_FILES] = KEPT("wave_files", files, waves.files),
    [TABLE_WAVE_LINES] = KEPT("wave_lines", lines, waves.lines),
    [TABLE_WAVE_RESIDENCIES] = KEPT("wave_residencies", residencies, waves.residencies),
    [TABLE_WAVE_COUNTERS] = KEPT("wave_counters", counters, waves.counters),
    [TABLE_WAVE_SAMPLES] = KEPT("wave_samples", samples, waves.samples),
    [TABLE_WAVE_DISPATCHES] = KEPT("wave_dispatches", dispatches, waves.dispatches),
};
