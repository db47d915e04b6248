// Draws a source's allocations as counters of bytes, one or two for each process and device.
#include "build/draft.h"
#include "model/exchange.h"

static uint32_t find_counter(struct builder *builder, const struct allocation *allocation,
                             enum allocation_quantity quantity) {
    exchange_name_counter(builder_text(builder, allocation->device), quantity, &builder->spelling);
    string_id name = builder_take_spelling(builder);
    return builder_counter(builder, builder->tracks.items[allocation->track].process, name,
                           UNIT_BYTES);
}

static void count_allocation(struct builder *builder, const struct allocation *allocation) {
    struct sample sample = {.time_ns = allocation->time_ns,
                            .value = (double)allocation->allocated_bytes};
    bool has_total = allocation->allocated_bytes != UNKNOWN;
    uint32_t counter =
        find_counter(builder, allocation, has_total ? QUANTITY_ALLOCATED : QUANTITY_SINCE_START);
    if (!has_total) {
        const struct counter_draft *draft = &builder->counters.items[counter];
        double before = draft->samples.count > 0 ? array_last(draft->samples).value : 0;
        sample.value = before + (double)allocation->bytes;
    }
    builder_add_sample(builder, counter, sample);
    if (allocation->reserved_bytes > 0) {
        sample.value = (double)allocation->reserved_bytes;
        builder_add_sample(builder, find_counter(builder, allocation, QUANTITY_RESERVED), sample);
    }
}

void count_allocations(struct builder *builder) {
    schema_sort(&builder->trace, TABLE_ALLOCATIONS);
    for (size_t index = 0; index < builder->trace.allocations.count; index++) {
        count_allocation(builder, &builder->trace.allocations.items[index]);
    }
}
