#include "build/builder_measurements.h"

#include <inttypes.h>
#include <strings.h>

#include "build/draft.h"

static void cover_place(struct builder *builder, const struct place *place) {
    builder_keep_source(builder);
    if (place->time_ns != UNKNOWN) {
        builder_cover_time(builder, place->time_ns);
    }
}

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
    cover_place(builder, &tensor.place);
    uint32_t *index = map_at(&builder->tensor_ids, tensor.id, 0);
    if (*index == NO_INDEX) {
        *index = (uint32_t)tables->tensors.count;
        array_push(tables->tensors, tensor);
    }
    struct tensor *known = &tables->tensors.items[*index];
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
    return *index;
}

void builder_add_tensor_use(struct builder *builder, struct tensor_use use) {
    array_push(builder->trace.measurements.tensor_uses, use);
}

void builder_add_tensor_edge(struct builder *builder, struct tensor_edge edge) {
    array_push(builder->trace.measurements.tensor_edges, edge);
}

void builder_add_observation(struct builder *builder, struct observation observation) {
    cover_place(builder, &observation.place);
    array_push(builder->trace.measurements.observations, observation);
}

void builder_add_gradient(struct builder *builder, struct gradient gradient) {
    cover_place(builder, &gradient.place);
    array_push(builder->trace.measurements.gradients, gradient);
}

uint32_t builder_gradient_family(struct builder *builder, struct gradient_family family) {
    struct measurement_tables *tables = &builder->trace.measurements;
    builder_keep_source(builder);
    uint32_t *index = map_at(&builder->family_names, family.name, 0);
    if (*index == NO_INDEX) {
        *index = (uint32_t)tables->families.count;
        array_push(tables->families, family);
    }
    return *index;
}

void builder_add_family_member(struct builder *builder, struct family_member member) {
    array_push(builder->trace.measurements.family_members, member);
}

void builder_add_memory_sample(struct builder *builder, uint32_t process,
                               struct memory_sample sample) {
    builder_cover_event(builder, sample.time_ns);
    array_push(builder->trace.measurements.memory_samples, sample);
    if (sample.used_bytes != UNKNOWN) {
        struct buffer name = {0};
        buffer_printf(&name, "%s physically used", builder_text(builder, sample.device).bytes);
        uint32_t counter = builder_counter(builder, process,
                                           builder_string(builder, buffer_text(&name)), UNIT_BYTES);
        builder_add_sample(builder, counter,
                           (struct sample){sample.time_ns, (double)sample.used_bytes});
        buffer_free(&name);
    }
}

void builder_add_call(struct builder *builder, struct call call) {
    array_push(builder->trace.measurements.calls, call);
}

void builder_add_total(struct builder *builder, struct reported_total total) {
    builder_keep_source(builder);
    array_push(builder->trace.measurements.totals, total);
}

string_id builder_shape(struct builder *builder, const int64_t *sizes, size_t count) {
    struct buffer shape = {0};
    buffer_append_byte(&shape, '[');
    for (size_t index = 0; index < count; index++) {
        buffer_printf(&shape, "%s%" PRId64, index > 0 ? ", " : "", sizes[index]);
    }
    buffer_append_byte(&shape, ']');
    string_id id = builder_string(builder, buffer_text(&shape));
    buffer_free(&shape);
    return id;
}

static int64_t element_bytes(struct text type) {
    static const struct {
        int64_t bytes;
        const char *names[10];
    } sizes[] = {
        {1, {"u8", "i8", "bool", "f8", "signed char", "unsigned char"}},
        {2, {"u16", "i16", "f16", "bf16", "short int", "c10::Half", "c10::BFloat16"}},
        {4, {"u32", "i32", "f32", "int", "float"}},
        {8, {"u64", "i64", "f64", "long", "long int", "double"}},
    };
    type = text_trim(type);
    for (size_t size = 0; size < COUNT_OF(sizes); size++) {
        for (const char *const *name = sizes[size].names; *name; name++) {
            if (strlen(*name) == type.length && strncasecmp(*name, type.bytes, type.length) == 0) {
                return sizes[size].bytes;
            }
        }
    }
    return UNKNOWN;
}

int64_t tensor_dense_bytes(const int64_t *sizes, size_t count, struct text type) {
    int64_t bytes = element_bytes(type);
    for (size_t index = 0; index < count && bytes != UNKNOWN; index++) {
        if (sizes[index] < 0 || __builtin_mul_overflow(bytes, sizes[index], &bytes)) {
            return UNKNOWN;
        }
    }
    return bytes;
}

static void find_span(const struct trace *trace, struct place *place) {
    if (place->span == NO_INDEX && place->track != NO_INDEX && place->time_ns != UNKNOWN) {
        place->span = trace_span_at(trace, place->track, place->time_ns);
    }
}

// A use whose operation was dropped goes with it.
static void drop_unowned_uses(struct measurement_tables *tables) {
    size_t kept = 0;
    for (size_t index = 0; index < tables->tensor_uses.count; index++) {
        if (tables->tensor_uses.items[index].span != NO_INDEX) {
            tables->tensor_uses.items[kept++] = tables->tensor_uses.items[index];
        }
    }
    tables->tensor_uses.count = kept;
}

static void turn_calls_into_launches(struct trace *trace) {
    size_t kept = 0;
    for (size_t index = 0; index < trace->measurements.calls.count; index++) {
        struct call call = trace->measurements.calls.items[index];
        if (span_kind_side(trace_span_label(trace, call.callee)->kind) == SIDE_DEVICE) {
            trace->spans.launch[call.callee] = call.caller;
        } else {
            trace->measurements.calls.items[kept++] = call;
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
    drop_unowned_uses(tables);
    turn_calls_into_launches(&builder->trace);
}
