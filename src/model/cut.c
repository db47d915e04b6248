// Copies the rows that a cut keeps, rewriting their indices and strings, and then moves them in
// time.
#include "model/cut.h"

#include "model/merge.h"
#include "model/nesting.h"
#include "model/schema.h"
#include "model/shift.h"

struct cutting {
    const struct trace *whole;
    struct trace part;
    uint32_t *rows[TABLE_COUNT];
    string_id *strings; // by the whole's id; 0 until first needed
    struct buffer scratch;
};

static string_id copy_string(struct cutting *cutting, string_id id) {
    if (cutting->strings[id] == EMPTY_STRING) {
        cutting->strings[id] =
            strings_intern(&cutting->part.strings, trace_text(cutting->whole, id));
    }
    return cutting->strings[id];
}

static uint32_t copy_arguments(struct cutting *cutting, uint32_t list) {
    struct trace *part = &cutting->part;
    struct argument_list arguments = trace_arguments(cutting->whole, list);
    if (arguments.count == 0) {
        return NO_ARGUMENTS;
    }
    for (size_t index = 0; index < arguments.count; index++) {
        struct argument argument = arguments.items[index];
        argument.key = copy_string(cutting, argument.key);
        if (argument.type != ARGUMENT_INTEGER) {
            argument.value = copy_string(cutting, (string_id)argument.value);
        }
        array_push(part->arguments, argument);
    }
    array_push(part->argument_list_ends, (uint32_t)part->arguments.count);
    return (uint32_t)part->argument_list_ends.count - 1;
}

static int64_t copy_value(struct cutting *cutting, const struct column *column, int64_t value) {
    switch (column_is_none(column, value) ? COLUMN_INTEGER : column->type) {
    case COLUMN_STRING:
        return copy_string(cutting, (string_id)value);
    case COLUMN_WORD: // it may lie among the whole's strings
        return (intptr_t)arena_copy(&cutting->part.strings.arena,
                                    schema_text(cutting->whole, column, value))
            .bytes;
    case COLUMN_ROW:
        return cutting->rows[column->target][value];
    case COLUMN_ARGUMENTS:
        return copy_arguments(cutting, (uint32_t)value);
    default:
        return value;
    }
}

// What the schema leaves out of a row, such as a track's range of spans, starts as 0.
static void copy_table(struct cutting *cutting, enum table_id id) {
    const struct table_type *table = schema_table(id);
    size_t count = id == TABLE_SPANS ? 0 : schema_count_rows(cutting->whole, id);
    void *copy = memory_allocate(1, table->row_size);
    for (size_t index = 0; index < count; index++) {
        if (cutting->rows[id][index] == NO_INDEX) {
            continue;
        }
        const void *row = schema_rows(cutting->whole, id, index, 1, &cutting->scratch);
        memset(copy, 0, table->row_size);
        for (const struct column *column = table->columns;
             column < table->columns + table->column_count; column++) {
            column_set(column, copy, copy_value(cutting, column, column_get(column, row)));
        }
        schema_append(&cutting->part, id, copy);
    }
}

static void copy_span(struct cutting *cutting, uint32_t span) {
    const struct spans *from = &cutting->whole->spans;
    struct spans *to = &cutting->part.spans;
    uint32_t copy = to->count++;
    to->start_ns[copy] = from->start_ns[span];
    to->duration_ns[copy] = from->duration_ns[span];
    to->label[copy] = cutting->rows[TABLE_LABELS][from->label[span]];
    to->launch[copy] =
        from->launch[span] == NO_INDEX ? NO_INDEX : cutting->rows[TABLE_SPANS][from->launch[span]];
    to->flags[copy] = from->flags[span];
    to->arguments[copy] = copy_arguments(cutting, trace_span_argument_list(cutting->whole, span));
}

static void copy_spans(struct cutting *cutting) {
    const struct trace *whole = cutting->whole;
    struct trace *part = &cutting->part;
    for (uint32_t span = 0; span < whole->spans.count; span++) {
        part->spans.count += cutting->rows[TABLE_SPANS][span] != NO_INDEX;
    }
    spans_allocate(&part->spans, true);
    part->spans.count = 0;
    for (uint32_t index = 0; index < whole->tracks.count; index++) {
        if (cutting->rows[TABLE_TRACKS][index] == NO_INDEX) {
            continue;
        }
        const struct track *from = &whole->tracks.items[index];
        struct track *to = &part->tracks.items[cutting->rows[TABLE_TRACKS][index]];
        to->first_span = part->spans.count;
        for (uint32_t span = from->first_span; span < from->first_span + from->span_count; span++) {
            if (cutting->rows[TABLE_SPANS][span] != NO_INDEX) {
                copy_span(cutting, span);
            }
        }
        to->span_count = part->spans.count - to->first_span;
        nest_track(part, to);
    }
}

static void find_ranges(struct trace *part) {
    for (size_t index = 0; index < part->instants.count; index++) {
        part->tracks.items[part->instants.items[index].track].instant_count++;
    }
    for (size_t index = 0; index < part->tracks.count; index++) {
        part->processes.items[part->tracks.items[index].process].track_count++;
    }
    trace_find_first_rows(part);
}

struct trace trace_cut(const struct trace *trace, const struct cut_choice *choice) {
    struct cutting cutting = {
        .whole = trace,
        .part = {.origin_ns = trace->origin_ns,
                 .counts_instructions = trace->counts_instructions,
                 .gpu.faults = trace->gpu.faults},
        .strings = memory_allocate(strings_count(&trace->strings), sizeof(string_id))};
    struct trace *part = &cutting.part;
    array_push(part->argument_list_ends, 0);
    cut_choose_rows(trace, choice, cutting.rows);
    for (enum table_id table = 0; table < TABLE_COUNT; table++) {
        copy_table(&cutting, table);
    }
    copy_spans(&cutting);
    find_ranges(part);
    health_import(&part->health, &part->strings, &trace->health, &trace->strings);
    // A shift by nothing makes the trace start at its earliest event.
    trace_shift(part, memory_allocate(part->sources.count, sizeof(int64_t)));
    for (enum table_id table = 0; table < TABLE_COUNT; table++) {
        memory_free(cutting.rows[table]);
    }
    memory_free(cutting.strings);
    return cutting.part;
}
