#include "build/builder_measurements.h"

#include <inttypes.h>

#include "build/draft.h"

void builder_add_fact(struct builder *builder, struct text key, struct text value) {
    struct fact fact = {.key = builder_string(builder, key)};
    fact.value = builder_string(builder, value);
    array_push(builder->trace.measurements.facts, fact);
}

static void fill_in(string_id *known, string_id learnt) {
    *known = *known == EMPTY_STRING ? learnt : *known;
}

uint32_t builder_tensor(struct builder *builder, struct tensor tensor) {
    struct measurement_tables *tables = &builder->trace.measurements;
    builder_keep_source(builder);
    if (tensor.place.time_ns != UNKNOWN) {
        builder_cover_time(builder, tensor.place.time_ns);
    }
    uint32_t index = map_intern(&builder->tensor_ids, tensor.id, 0, tables->tensors.count);
    array_extend(tables->tensors, index + 1, tensor);
    struct tensor *known = &tables->tensors.items[index];
    if (known->place.span == NO_HANDLE && known->place.track == NO_INDEX) {
        known->place = tensor.place;
    }
    fill_in(&known->label, tensor.label);
    fill_in(&known->shape, tensor.shape);
    fill_in(&known->type, tensor.type);
    fill_in(&known->device, tensor.device);
    fill_in(&known->category, tensor.category);
    known->dense_bytes = known->dense_bytes == UNKNOWN ? tensor.dense_bytes : known->dense_bytes;
    known->requires_gradient |= tensor.requires_gradient;
    return index;
}

uint32_t builder_gradient_family(struct builder *builder, struct gradient_family family) {
    struct measurement_tables *tables = &builder->trace.measurements;
    builder_keep_source(builder);
    uint32_t index = map_intern(&builder->family_names, family.name, 0, tables->families.count);
    array_extend(tables->families, index + 1, family);
    return index;
}

void builder_add_memory_sample(struct builder *builder, uint32_t process,
                               struct memory_sample sample) {
    builder_add_row(builder, TABLE_MEMORY_SAMPLES, &sample);
    if (sample.used_bytes != UNKNOWN) {
        string_id name = builder_printf(builder, "%s physically used",
                                        builder_text(builder, sample.device).bytes);
        builder_add_sample(
            builder, builder_counter(builder, process, name, UNIT_BYTES),
            (struct sample){.time_ns = sample.time_ns, .value = (double)sample.used_bytes});
    }
}

string_id builder_shape(struct builder *builder, const int64_t *sizes, size_t count) {
    buffer_append_byte(&builder->spelling, '[');
    for (size_t index = 0; index < count; index++) {
        buffer_printf(&builder->spelling, "%s%" PRId64, index > 0 ? ", " : "", sizes[index]);
    }
    return builder_printf(builder, "]");
}

static void find_span(const struct trace *trace, struct place *place) {
    if (place->span == NO_INDEX && place->track != NO_INDEX && place->time_ns != UNKNOWN) {
        place->span = trace_span_at(trace, place->track, place->time_ns);
    }
}

// Work on a device gets its caller as its launch.
static void turn_calls_into_launches(struct trace *trace) {
    size_t kept = 0;
    ARRAY_EACH (const struct call, call, trace->measurements.calls) {
        if (span_kind_side(trace_span_label(trace, call->callee)->kind) == SIDE_DEVICE) {
            trace->spans.launch[call->callee] = call->caller;
        } else {
            trace->measurements.calls.items[kept++] = *call;
        }
    }
    trace->measurements.calls.count = kept;
}

void link_measurements(struct builder *builder) {
    struct measurement_tables *tables = &builder->trace.measurements;
    for (size_t index = 0; index < tables->tensors.count; index++) {
        find_span(&builder->trace, &tables->tensors.items[index].place);
    }
    for (size_t index = 0; index < tables->observations.count; index++) {
        find_span(&builder->trace, &tables->observations.items[index].place);
    }
    for (size_t index = 0; index < tables->gradients.count; index++) {
        find_span(&builder->trace, &tables->gradients.items[index].place);
    }
    // A use whose operation was dropped goes with it.
    ARRAY_KEEP(struct tensor_use, use, tables->tensor_uses, use->span != NO_INDEX);
    turn_calls_into_launches(&builder->trace);
}
