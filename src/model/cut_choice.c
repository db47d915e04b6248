// Decides which rows of each table a cut keeps. It goes by the schema, so a new table is cut too.
#include "model/cut.h"
#include "model/schema.h"

// What marks a kept row, until those rows are numbered.
#define KEPT 0

struct choosing {
    const struct trace *trace;
    const struct cut_choice *choice;
    uint32_t **rows;
};

static bool has_name(const struct choosing *choosing, string_id name) {
    return choosing->choice->has_name(choosing->choice->context, trace_text(choosing->trace, name));
}

// The column holds a name, or refers to a label.
static string_id name_in(const struct trace *trace, const struct column *column, const void *row) {
    int64_t value = column_get(column, row);
    return column->type == COLUMN_ROW ? trace->labels.items[value].name : (string_id)value;
}

static bool has_time(const struct choosing *choosing, uint32_t source, int64_t time_ns) {
    return choosing->choice->has_time(choosing->choice->context, source, time_ns);
}

// Everything that the row refers to must be kept, and its first time must be in the cut.
static bool has_row(const struct choosing *choosing, const struct model_table *table,
                    const void *row) {
    const struct cut_choice *choice = choosing->choice;
    uint32_t source = 0;
    int64_t time_ns = UNKNOWN;
    for (size_t index = 0; index < table->type.column_count; index++) {
        const struct column *column = &table->type.columns[index];
        int64_t value = column_get(column, row);
        time_ns = column->unit == UNIT_TIME && time_ns == UNKNOWN ? value : time_ns;
        if (column->type != COLUMN_ROW || column_is_none(column, value)) {
            continue;
        }
        if (column->target == TABLE_SOURCES) {
            source = (uint32_t)value;
        } else if (column->target == TABLE_TRACKS && !table->has_weak_references) {
            source = trace_track_process(choosing->trace, (uint32_t)value)->source;
            if (!choice->has_track[value]) {
                return false;
            }
        } else if (model_table(column->target)->cut_rule != CUT_IF_USED &&
                   choosing->rows[column->target][value] != KEPT) {
            return false;
        }
    }
    return time_ns != UNKNOWN ? has_time(choosing, source, time_ns)
                              : !table->has_totals || (!choice->is_timed && choice->has_all_tracks);
}

static void keep_used_rows(const struct choosing *choosing, const struct model_table *table,
                           const void *row) {
    for (size_t index = 0; index < table->type.column_count && !table->has_weak_references;
         index++) {
        const struct column *column = &table->type.columns[index];
        int64_t value = column_get(column, row);
        if (column->type == COLUMN_ROW && model_table(column->target)->cut_rule == CUT_IF_USED &&
            !column_is_none(column, value)) {
            choosing->rows[column->target][value] = KEPT;
        }
    }
}

static void choose_table(const struct choosing *choosing, enum table_id id) {
    const struct model_table *table = model_table(id);
    const struct column *name =
        table->matched_column ? schema_column(id, text_of(table->matched_column)) : NULL;
    struct buffer scratch = {0};
    size_t count = schema_count_rows(choosing->trace, id);
    for (size_t index = 0; index < count; index++) {
        const void *row = schema_rows(choosing->trace, id, index, 1, &scratch);
        bool is_chosen = table->is_in_cut ? table->is_in_cut(choosing->trace, choosing->choice, row)
                                          : has_row(choosing, table, row);
        if (is_chosen && (!name || has_name(choosing, name_in(choosing->trace, name, row)))) {
            choosing->rows[id][index] = KEPT;
            keep_used_rows(choosing, table, row);
        }
    }
}

static void choose_spans(const struct choosing *choosing) {
    const struct trace *trace = choosing->trace;
    for (uint32_t index = 0; index < trace->tracks.count; index++) {
        const struct track *track = &trace->tracks.items[index];
        for (uint32_t span = track->first_span; span < track->first_span + track->span_count;
             span++) {
            if (choosing->choice->has_span[span]) {
                choosing->rows[TABLE_SPANS][span] = choosing->rows[TABLE_TRACKS][index] = KEPT;
                choosing->rows[TABLE_LABELS][trace->spans.label[span]] = KEPT;
            }
        }
    }
}

// A counter goes with its process's tracks.
static void choose_samples(const struct choosing *choosing, uint32_t index) {
    const struct trace *trace = choosing->trace;
    const struct counter *counter = &trace->counters.items[index];
    const struct process *process = &trace->processes.items[counter->process];
    bool is_chosen = choosing->choice->has_all_tracks;
    for (uint32_t track = 0; track < process->track_count && !is_chosen; track++) {
        is_chosen = choosing->choice->has_track[process->first_track + track];
    }
    is_chosen &= has_name(choosing, counter->name);
    for (uint32_t offset = 0; offset < counter->sample_count && is_chosen; offset++) {
        uint32_t sample = counter->first_sample + offset;
        if (has_time(choosing, process->source, trace->samples.items[sample].time_ns)) {
            choosing->rows[TABLE_SAMPLES][sample] = choosing->rows[TABLE_COUNTERS][index] = KEPT;
            choosing->rows[TABLE_PROCESSES][counter->process] = KEPT;
        }
    }
}

void cut_choose_rows(const struct trace *trace, const struct cut_choice *choice, uint32_t **rows) {
    struct choosing choosing = {.trace = trace, .choice = choice, .rows = rows};
    for (enum table_id table = 0; table < TABLE_COUNT; table++) {
        size_t count = schema_count_rows(trace, table);
        rows[table] = memory_resize(NULL, count, sizeof(uint32_t));
        memset(rows[table], 0xFF, count * sizeof(uint32_t));
    }
    choose_spans(&choosing);
    for (uint32_t counter = 0; counter < trace->counters.count; counter++) {
        choose_samples(&choosing, counter);
    }
    for (enum table_id table = 0; table < TABLE_COUNT; table++) {
        if (model_table(table)->cut_rule == CUT_BY_ROW && table != TABLE_SPANS &&
            table != TABLE_SAMPLES) {
            choose_table(&choosing, table);
        }
    }
    for (size_t track = 0; track < trace->tracks.count; track++) {
        if (rows[TABLE_TRACKS][track] == KEPT) {
            rows[TABLE_PROCESSES][trace->tracks.items[track].process] = KEPT;
        }
    }
    for (enum table_id table = 0; table < TABLE_COUNT; table++) {
        size_t count = schema_count_rows(trace, table);
        for (uint32_t index = 0, kept = 0; index < count; index++) {
            rows[table][index] = rows[table][index] == KEPT ? kept++ : NO_INDEX;
        }
    }
}
