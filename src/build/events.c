// Puts everything but spans on the trace's tracks and clock, and in order.
#include "base/sort.h"
#include "build/draft.h"
#include "model/schema.h"

static bool needs_placing(const struct column *column) {
    return column->type == COLUMN_ROW
               ? column->target == TABLE_PROCESSES || column->target == TABLE_TRACKS ||
                     column->target == TABLE_SPANS
               : column->unit == UNIT_TIME;
}

static int64_t place_value(const struct builder *builder, const struct column *column,
                           int64_t value) {
    if (column->type != COLUMN_ROW) {
        return value - builder->first_ns;
    }
    return column->target == TABLE_SPANS    ? draft_span_of_handle(builder, (uint32_t)value)
           : column->target == TABLE_TRACKS ? builder->tracks.items[value].final_index
                                            : builder->processes.items[value].final_index;
}

static void place_table(struct builder *builder, enum table_id table) {
    const struct table_type *type = schema_table(table);
    struct any_array rows = schema_array(&builder->trace, table);
    for (size_t index = 0; index < type->column_count; index++) {
        const struct column column = type->columns[index]; // which no store to a row can change
        for (size_t row = 0; row < rows.count && needs_placing(&column); row++) {
            char *item = rows.items + row * type->row_size;
            int64_t value = column_get(&column, item);
            if (!column_is_none(&column, value)) {
                column_set(&column, item, place_value(builder, &column, value));
            }
        }
    }
    schema_sort(&builder->trace, table);
}

static bool instant_precedes(const void *left_item, const void *right_item) {
    const struct instant *left = left_item;
    const struct instant *right = right_item;
    return left->track != right->track ? left->track < right->track
                                       : left->time_ns < right->time_ns;
}

void place_rows(struct builder *builder) {
    for (enum table_id table = 0; table < TABLE_COUNT; table++) {
        if (schema_has_array(table) && !model_table(table)->is_derived) {
            place_table(builder, table);
        }
    }
    struct trace *trace = &builder->trace;
    array_sort(trace->instants, instant_precedes);
    for (size_t index = 0; index < trace->instants.count; index++) {
        trace->tracks.items[trace->instants.items[index].track].instant_count++;
    }
    for (uint32_t track = 0, first = 0; track < trace->tracks.count; track++) {
        trace->tracks.items[track].first_instant = first;
        first += trace->tracks.items[track].instant_count;
    }
}

struct named_counter {
    struct counter_draft draft;
    struct text name;
};

static bool counter_precedes(const void *left_item, const void *right_item) {
    const struct named_counter *left = left_item;
    const struct named_counter *right = right_item;
    int order = COMPARE(left->draft.counter.process, right->draft.counter.process);
    return (order != 0 ? order : text_compare(left->name, right->name)) < 0;
}

static bool sample_precedes(const void *left, const void *right) {
    return ((const struct sample *)left)->time_ns < ((const struct sample *)right)->time_ns;
}

static void place_counter(struct builder *builder, struct counter_draft draft) {
    struct trace *trace = &builder->trace;
    draft.counter.first_sample = (uint32_t)trace->samples.count;
    draft.counter.sample_count = (uint32_t)draft.samples.count;
    array_push(trace->counters, draft.counter);
    array_sort(draft.samples, sample_precedes);
    for (size_t index = 0; index < draft.samples.count; index++) {
        struct sample sample = draft.samples.items[index];
        sample.time_ns -= builder->first_ns;
        array_push(trace->samples, sample);
    }
    array_free(draft.samples);
}

void place_counters(struct builder *builder) {
    ARRAY(struct named_counter) order = {0};
    for (size_t index = 0; index < builder->counters.count; index++) {
        struct counter_draft draft = builder->counters.items[index];
        if (draft.samples.count > 0) {
            draft.counter.process = builder->processes.items[draft.counter.process].final_index;
            array_push(order,
                       (struct named_counter){draft, builder_text(builder, draft.counter.name)});
        }
    }
    array_sort(order, counter_precedes);
    for (size_t index = 0; index < order.count; index++) {
        place_counter(builder, order.items[index].draft);
    }
    array_free(order);
}
