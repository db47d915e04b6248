// The views of thread traces. The model refers to lines and counters within a dispatch, and these
// views by ids that hold across dispatches.
#include "sql/views.h"

// A row of one of these views, with its place in the model's table.
struct wave_place {
    const struct wave_tables *tables;
    uint32_t stored, owner;
};

static struct wave_place find_place(struct sql_model *model, enum table_id table, size_t row) {
    struct sql_rows *rows = &model->tables[table];
    return (struct wave_place){.tables = &model->trace->waves,
                               .stored = sql_rows_find_stored(rows, (uint32_t)row),
                               .owner = sql_rows_find_owner(rows, (uint32_t)row)};
}

static struct cell cell_of_type(enum instruction_type type) {
    return type == INSTRUCTION_NONE ? NULL_CELL : cell_of_word(instruction_type_names[type]);
}

static struct cell give_line_type(const struct table *table, size_t row) {
    struct wave_place line = find_place(sql_model_of(table), TABLE_WAVE_LINES, row);
    return cell_of_type(line.tables->lines.items[line.stored].type);
}

static struct wave_cost find_cost(const struct table *table, size_t row) {
    struct sql_model *model = sql_model_of(table);
    if (!model->waves.trace) {
        model->waves = wave_profile_compute(model->trace, NO_WAVE_FILTER);
    }
    struct wave_place line = find_place(model, TABLE_WAVE_LINES, row);
    uint32_t first = line.tables->dispatches.items[line.owner].lines.first;
    return model->waves.dispatches.items[line.owner].line_costs[line.stored - first];
}

static struct cell give_hits(const struct table *table, size_t row) {
    return cell_of_figure(find_cost(table, row).hits);
}

static struct cell give_line_latency(const struct table *table, size_t row) {
    return cell_of_figure(find_cost(table, row).latency_cycles);
}

static struct cell give_line_stall(const struct table *table, size_t row) {
    return cell_of_figure(find_cost(table, row).stall_cycles);
}

static struct cell give_line_idle(const struct table *table, size_t row) {
    return cell_of_figure(find_cost(table, row).idle_cycles);
}

static const struct column lines[] = {
    SHOWN_AS("line", "number"),
    SHOWN("text"),
    COMPUTED_COLUMN("type", give_line_type, "the unit that runs it", AS_WORD),
    SHOWN("location"),
    SHOWN("address"),
    COMPUTED_COLUMN("hits", give_hits, "how often it ran", AS_COUNT),
    COMPUTED_COLUMN("latency_cycles", give_line_latency, "its total latency", AS_CYCLES),
    COMPUTED_COLUMN("stall_cycles", give_line_stall, "the stalled part of that", AS_CYCLES),
    COMPUTED_COLUMN("idle_cycles", give_line_idle, "the gaps before it", AS_CYCLES),
    OWNER_COLUMN("dispatch_id", TABLE_WAVE_DISPATCHES, wave_dispatch, lines),
};

const struct table_type wave_lines_view = {.columns = lines, .column_count = COUNT_OF(lines)};

struct found_instruction {
    const struct wave_instruction *instruction;
    enum instruction_type type;
    const struct wave *wave;
    const struct wave_dispatch *dispatch;
    uint32_t first_line; // its dispatch's first row of wave_lines
};

static struct found_instruction find_instruction(const struct table *table, size_t row) {
    struct sql_model *model = sql_model_of(table);
    const struct wave_tables *tables = &model->trace->waves;
    struct wave_place instruction = find_place(model, TABLE_WAVE_INSTRUCTIONS, row);
    struct wave_place wave = find_place(model, TABLE_WAVES, instruction.owner);
    return (struct found_instruction){
        .instruction = &tables->instructions.items[instruction.stored],
        .type = tables->types.items[instruction.stored],
        .wave = &tables->waves.items[wave.stored],
        .dispatch = &tables->dispatches.items[wave.owner],
        .first_line = sql_model_rows(model, TABLE_WAVE_LINES)->starts.items[wave.owner],
    };
}

static struct cell give_text(const struct table *table, size_t row) {
    const struct trace *trace = table->context;
    struct found_instruction found = find_instruction(table, row);
    if (found.instruction->line == NO_INDEX) {
        return NULL_CELL;
    }
    uint32_t line = found.dispatch->lines.first + found.instruction->line;
    return cell_of_known_text(trace_text(trace, trace->waves.lines.items[line].text));
}

static struct cell give_type(const struct table *table, size_t row) {
    return cell_of_type(find_instruction(table, row).type);
}

static struct cell give_start(const struct table *table, size_t row) {
    struct found_instruction found = find_instruction(table, row);
    return cell_of_integer(found.wave->origin_cycle + found.instruction->start);
}

static struct cell give_stall(const struct table *table, size_t row) {
    struct found_instruction found = find_instruction(table, row);
    return wave_records_stalls(found.dispatch) ? cell_of_integer(found.instruction->stall)
                                               : NULL_CELL;
}

static struct cell give_line(const struct table *table, size_t row) {
    struct found_instruction found = find_instruction(table, row);
    uint32_t line = found.instruction->line;
    return line == NO_INDEX ? NULL_CELL : cell_of_integer(found.first_line + line);
}

static const struct column instructions[] = {
    COMPUTED_COLUMN("text", give_text, "of its line", AS_TEXT),
    COMPUTED_COLUMN("type", give_type, "the unit that ran it", AS_WORD),
    COMPUTED_COLUMN("start_cycle", give_start, "when it began", AS_CYCLES),
    SHOWN_AS("latency_cycles", "duration_cycles"),
    COMPUTED_COLUMN("stall_cycles", give_stall, "the stalled part of that", AS_CYCLES),
    COMPUTED_COLUMN("line_id", give_line, "in the listing", AS_ROW(TABLE_WAVE_LINES)),
    OWNER_COLUMN("wave_id", TABLE_WAVES, wave, instructions),
};

const struct table_type wave_instructions_view = {.columns = instructions,
                                                  .column_count = COUNT_OF(instructions)};

// A wave's states lie end to end from its beginning.
static struct cell give_state_start(const struct table *table, size_t row) {
    struct sql_model *model = sql_model_of(table);
    const struct wave_tables *tables = &model->trace->waves;
    if (!model->state_cycles) {
        int64_t *next = model->state_cycles =
            memory_allocate(model->tables[TABLE_WAVE_SEGMENTS].count, sizeof *next);
        for (uint32_t index = 0; index < model->tables[TABLE_WAVES].count; index++) {
            const struct wave *wave =
                &tables->waves.items[find_place(model, TABLE_WAVES, index).stored];
            int64_t cycle = wave->begin_cycle;
            for (uint32_t place = 0; place < wave->segments.count; place++) {
                *next++ = cycle;
                cycle += tables->segments.items[wave->segments.first + place].cycles;
            }
        }
    }
    return cell_of_integer(model->state_cycles[row]);
}

static const struct column states[] = {
    SHOWN("state"),
    COMPUTED_COLUMN("start_cycle", give_state_start, "when it began", AS_CYCLES,
                    .is_ordered = true),
    SHOWN("cycles"),
    OWNER_COLUMN("wave_id", TABLE_WAVES, wave, segments),
};

const struct table_type wave_states_view = {
    .name = "wave_states", .columns = states, .column_count = COUNT_OF(states)};

static struct cell give_counter_name(const struct table *table, size_t row) {
    struct wave_place sample = find_place(sql_model_of(table), TABLE_WAVE_SAMPLES, row);
    const struct wave_tables *tables = sample.tables;
    uint32_t counter = tables->dispatches.items[sample.owner].counters.first +
                       tables->samples.items[sample.stored].counter;
    return cell_of_known_text(trace_text(table->context, tables->counters.items[counter]));
}

static const struct column samples[] = {
    COMPUTED_COLUMN("name", give_counter_name, "of the counter", AS_TEXT),
    SHOWN("engine"),
    SHOWN("unit"),
    SHOWN_AS("end_cycle", "cycle"),
    SHOWN("value"),
    OWNER_COLUMN("dispatch_id", TABLE_WAVE_DISPATCHES, wave_dispatch, samples),
};

const struct table_type wave_samples_view = {
    .name = "wave_counters", .columns = samples, .column_count = COUNT_OF(samples)};
