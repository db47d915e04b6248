// Draws a source's allocations as counters of bytes, one or two for each process and device.
#include "build/draft.h"
#include "model/schema.h"

static uint32_t find_counter(struct builder *builder, const struct allocation *allocation,
                             const char *quantity, struct buffer *name) {
    name->length = 0;
    buffer_printf(name, "%s %s", builder_text(builder, allocation->device).bytes, quantity);
    return builder_counter(builder, builder->tracks.items[allocation->track].process,
                           builder_string(builder, buffer_text(name)), UNIT_BYTES);
}

static void count_allocation(struct builder *builder, const struct allocation *allocation,
                             struct buffer *name) {
    int64_t time_ns = allocation->time_ns;
    if (allocation->allocated_bytes != UNKNOWN) {
        builder_add_sample(builder, find_counter(builder, allocation, "allocated", name),
                           (struct sample){time_ns, (double)allocation->allocated_bytes});
    } else {
        // Without the allocator's own total, only the change since the start is known.
        uint32_t counter = find_counter(builder, allocation, "allocated since the start", name);
        const struct counter_draft *draft = &builder->counters.items[counter];
        double before = draft->samples.count > 0 ? array_last(draft->samples).value : 0;
        builder_add_sample(builder, counter,
                           (struct sample){time_ns, before + (double)allocation->bytes});
    }
    if (allocation->reserved_bytes > 0) {
        builder_add_sample(builder, find_counter(builder, allocation, "reserved", name),
                           (struct sample){time_ns, (double)allocation->reserved_bytes});
    }
}

void count_allocations(struct builder *builder) {
    schema_sort(&builder->trace, TABLE_ALLOCATIONS);
    struct buffer name = {0};
    for (size_t index = 0; index < builder->trace.allocations.count; index++) {
        count_allocation(builder, &builder->trace.allocations.items[index], &name);
    }
    buffer_free(&name);
}
