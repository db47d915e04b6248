#include "model/schema_tables.h"

static struct any_array array_of(const struct trace *trace, const struct model_table *table) {
    struct any_array array;
    memcpy(&array, (const char *)trace + table->array_offset, sizeof array);
    return array;
}

static const struct model_table *model_table(enum table_id table) {
    return table < TABLE_FACTS               ? &timeline_schema[table]
           : table < TABLE_GPU_CONTEXTS      ? &measurement_schema[table]
           : table < TABLE_WAVE_INSTRUCTIONS ? &gpu_schema[table]
                                             : &wave_schema[table];
}

const struct table_type *schema_table(enum table_id table) {
    return &model_table(table)->type;
}

bool schema_has_array(enum table_id table) {
    return model_table(table)->array_offset != 0;
}

static size_t list_issues(const struct health *health, struct health_row rows[ISSUE_COUNT]) {
    size_t count = 0;
    for (enum issue issue = 0; issue < ISSUE_COUNT; issue++) {
        if (health->issues[issue].count > 0) {
            rows[count++] = (struct health_row){issue_types[issue].code,
                                                issue_types[issue].severity, health->issues[issue]};
        }
    }
    return count;
}

size_t schema_count_rows(const struct trace *trace, enum table_id table) {
    struct health_row issues[ISSUE_COUNT];
    switch (table) {
    case TABLE_TRACE:
        return 1;
    case TABLE_HEALTH:
        return list_issues(&trace->health, issues);
    case TABLE_SPANS:
        return trace->spans.count;
    case TABLE_SAMPLES:
        return trace->samples.count;
    case TABLE_GPU_EVENTS:
        return trace->gpu.events.count;
    case TABLE_WAVE_INSTRUCTIONS:
        return trace->waves.instructions.count;
    default:
        return array_of(trace, model_table(table)).count;
    }
}

static void make_spans(const struct trace *trace, uint32_t first, size_t count,
                       struct span_row *rows) {
    const struct spans *spans = &trace->spans;
    const struct track *tracks = trace->tracks.items;
    uint32_t track = trace_span_track(trace, first);
    for (uint32_t span = first; span < first + count; span++) {
        while (span >= tracks[track].first_span + tracks[track].span_count) {
            track++;
        }
        *rows++ = (struct span_row){spans->start_ns[span],
                                    spans->duration_ns[span],
                                    track,
                                    spans->label[span],
                                    spans->launch[span],
                                    spans->arguments ? spans->arguments[span] : NO_ARGUMENTS,
                                    spans->flags[span]};
    }
}

static struct sample_row make_sample(const struct trace *trace, size_t sample) {
    size_t low = 0;
    for (size_t high = trace->counters.count - 1; low < high;) {
        size_t middle = (low + high + 1) / 2;
        bool is_later = trace->counters.items[middle].first_sample > sample;
        low = is_later ? low : middle;
        high = is_later ? middle - 1 : high;
    }
    return (struct sample_row){trace->samples.items[sample], (uint32_t)low};
}

static struct gpu_event_row make_gpu_event(struct gpu_event event) {
    if (event.kind == GPU_ANNOTATION || event.kind == GPU_ANNOTATION_NAME) {
        return (struct gpu_event_row){event, UNKNOWN, UNKNOWN, event.annotation, event.value};
    }
    return (struct gpu_event_row){event, event.ticks, event.converted_ns, UNKNOWN, NAN};
}

static void make_row(const struct trace *trace, enum table_id table, size_t index, void *row) {
    if (table == TABLE_TRACE) {
        *(struct trace_row *)row = (struct trace_row){
            trace->origin_ns, trace->duration_ns, trace->counts_instructions, trace->gpu.faults};
    } else if (table == TABLE_HEALTH) {
        struct health_row issues[ISSUE_COUNT];
        list_issues(&trace->health, issues);
        *(struct health_row *)row = issues[index];
    } else if (table == TABLE_SAMPLES) {
        *(struct sample_row *)row = make_sample(trace, index);
    } else if (table == TABLE_GPU_EVENTS) {
        *(struct gpu_event_row *)row = make_gpu_event(trace->gpu.events.items[index]);
    } else {
        *(struct instruction_row *)row = (struct instruction_row){
            trace->waves.instructions.items[index], trace->waves.types.items[index]};
    }
}

const void *schema_rows(const struct trace *trace, enum table_id table, size_t first, size_t count,
                        struct buffer *scratch) {
    const struct model_table *schema = model_table(table);
    if (schema->array_offset != 0) {
        return array_of(trace, schema).items + first * schema->type.row_size;
    }
    char *rows = buffer_reserve(scratch, count * schema->type.row_size);
    if (table == TABLE_SPANS) {
        make_spans(trace, (uint32_t)first, count, (void *)rows);
        return rows;
    }
    for (size_t index = 0; index < count; index++) {
        make_row(trace, table, first + index, rows + index * schema->type.row_size);
    }
    return rows;
}

void schema_append(struct trace *trace, enum table_id table, const void *rows, size_t count) {
    const struct model_table *schema = model_table(table);
    struct any_array array = array_of(trace, schema);
    if (array.count + count > array.capacity) {
        array.items =
            array_grow(array.items, &array.capacity, array.count + count, schema->type.row_size);
    }
    memcpy(array.items + array.count * schema->type.row_size, rows, count * schema->type.row_size);
    array.count += count;
    memcpy((char *)trace + schema->array_offset, &array, sizeof array);
}

struct text schema_text(const struct trace *trace, const struct column *column, int64_t value) {
    if (column->type == COLUMN_STRING) {
        return trace_text(trace, (string_id)value);
    }
    const char *word = NULL;
    if (column->type == COLUMN_WORD) {
        memcpy(&word, &value, sizeof word);
    } else if ((uint64_t)value < column->choice_count) {
        word = column->choices[value];
    }
    return text_of(word ? word : "");
}
