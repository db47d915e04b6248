// Puts everything but spans on the trace's tracks and clock, and in order.
#include "base/sort.h"
#include "build/draft.h"

static int64_t place_value(const void *context, const struct column *column, int64_t value) {
    const struct builder *builder = context;
    if (column->type != COLUMN_ROW) {
        return column->unit == UNIT_TIME ? value - builder->first_ns : value;
    }
    return column->target == TABLE_SPANS       ? draft_span_of_handle(builder, (uint32_t)value)
           : column->target == TABLE_TRACKS    ? builder->tracks.items[value].final_index
           : column->target == TABLE_PROCESSES ? builder->processes.items[value].final_index
                                               : value;
}

ORDER_BY(instant_precedes, instant, RISING(track) RISING(time_ns))

void place_rows(struct builder *builder) {
    for (enum table_id table = 0; table < TABLE_COUNT; table++) {
        if (schema_has_array(table) && !model_table(table)->is_derived) {
            schema_rewrite(&builder->trace, table, place_value, builder);
            schema_sort(&builder->trace, table);
        }
    }
    struct trace *trace = &builder->trace;
    array_sort(trace->instants, instant_precedes);
    for (size_t index = 0; index < trace->instants.count; index++) {
        trace->tracks.items[trace->instants.items[index].track].instant_count++;
    }
    trace_find_first_rows(trace);
}

ORDER_BY(counter_precedes, counter_draft, RISING(counter.process) ALPHABETICAL(name))

ORDER_BY(sample_precedes, sample, RISING(time_ns))

static void place_counter(struct builder *builder, struct counter_draft draft) {
    struct trace *trace = &builder->trace;
    draft.counter.first_sample = (uint32_t)trace->samples.count;
    draft.counter.sample_count = (uint32_t)draft.samples.count;
    array_push(trace->counters, draft.counter);
    array_sort(draft.samples, sample_precedes);
    for (size_t index = 0; index < draft.samples.count; index++) {
        draft.samples.items[index].time_ns -= builder->first_ns;
    }
    array_append(trace->samples, draft.samples.items, draft.samples.count);
    array_free(draft.samples);
}

void place_counters(struct builder *builder) {
    ARRAY_EACH (struct counter_draft, draft, builder->counters) {
        draft->counter.process = builder->processes.items[draft->counter.process].final_index;
        draft->name = builder_text(builder, draft->counter.name);
    }
    array_sort(builder->counters, counter_precedes);
    for (size_t index = 0; index < builder->counters.count; index++) {
        if (builder->counters.items[index].samples.count > 0) {
            place_counter(builder, builder->counters.items[index]);
        }
    }
}
