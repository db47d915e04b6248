// The schema of memory, and of measurements.h.
#include "base/sort.h"
#include "model/schema.h"

static const struct column allocations_columns[] = {
    COLUMN_OF(allocation, track, "the thread that asked", AS_ROW(TABLE_TRACKS)),
    COLUMN_OF(allocation, time_ns, "when it happened", AS_TIME),
    COLUMN_OF(allocation, bytes, "negative for a free", AS_BYTES, BETWEEN(-INT64_MAX, INT64_MAX)),
    COLUMN_OF(allocation, allocated_bytes, "the allocator's total afterwards", AS_BYTES, OR_NULL),
    COLUMN_OF(allocation, reserved_bytes, "what it held afterwards", AS_BYTES, OR_NULL),
    COLUMN_OF(allocation, address, "or a number for the block; 0 if unknown", AS_UNSIGNED),
    COLUMN_OF(allocation, device, "such as CPU or GPU 0", AS_STRING),
    COLUMN_OF(allocation, category, "such as activation", AS_STRING),
    COLUMN_OF(allocation, name, "of its tensor or pool", AS_STRING),
    COLUMN_OF(allocation, span, "the span that the file names", AS_ROW(TABLE_SPANS), OR_NULL),
};

ORDER_BY(allocation_precedes, allocation, RISING(time_ns))

static struct cell give_address(const struct table *table, size_t row) {
    const struct allocation *allocation = table_row(table, row);
    return allocation->address ? cell_of_integer((int64_t)allocation->address) : NULL_CELL;
}

static struct cell find_allocating_span(const struct table *table, size_t row) {
    const struct allocation *allocation = table_row(table, row);
    return cell_of_index(
        allocation->span != NO_INDEX
            ? allocation->span
            : trace_span_at(table->context, allocation->track, allocation->time_ns));
}

MODEL_TABLE(allocations, allocation, "blocks taken from an allocator, or returned",
            STORED_IN(allocations), .precedes = allocation_precedes,
            VIEW(SHOWN("time_ns"), SHOWN("bytes"), SHOWN("device"), SHOWN("name"),
                 SHOWN("category"),
                 COMPUTED_COLUMN("address", give_address, "or a number for the block", AS_NUMBER),
                 SHOWN("allocated_bytes"), SHOWN("reserved_bytes"),
                 COMPUTED_COLUMN("span_id", find_allocating_span,
                                 "that the file names, or else the innermost", AS_ROW(TABLE_SPANS)),
                 SHOWN("track")));

static const struct column memory_samples_columns[] = {
    SOURCE_COLUMN(memory_sample),
    COLUMN_OF(memory_sample, time_ns, "when it was asked", AS_TIME),
    COLUMN_OF(memory_sample, device, "such as CPU or GPU 0", AS_STRING),
    COLUMN_OF(memory_sample, used_bytes, "memory in use", AS_BYTES, OR_NULL),
    COLUMN_OF(memory_sample, free_bytes, "memory that is free", AS_BYTES, OR_NULL),
    COLUMN_OF(memory_sample, reserved_bytes, "memory that is set aside", AS_BYTES, OR_NULL),
    COLUMN_OF(memory_sample, capacity_bytes, "all that the device has", AS_BYTES, OR_NULL),
};

ORDER_BY(memory_sample_precedes, memory_sample, RISING(time_ns))

MODEL_TABLE(memory_samples, memory_sample, "what the system or a driver said was in use",
            STORED_IN(measurements.memory_samples), .precedes = memory_sample_precedes);

#define PLACE_COLUMNS(tag)                                                                         \
    NAMED_COLUMN("source", tag, place.source, "the file that it is from", AS_ROW(TABLE_SOURCES)),  \
        NAMED_COLUMN("track", tag, place.track, "its thread", AS_ROW(TABLE_TRACKS), OR_NULL),      \
        NAMED_COLUMN("span", tag, place.span, "the span around it", AS_ROW(TABLE_SPANS), OR_NULL), \
        NAMED_COLUMN("time_ns", tag, place.time_ns, "when it was recorded", AS_TIME, OR_NULL)
#define SHOWN_PLACE SHOWN("time_ns"), SHOWN("span"), SHOWN("track"), SHOWN("source")

static const struct column tensors_columns[] = {
    PLACE_COLUMNS(tensor),
    NAMED_COLUMN("tensor_id", tensor, id, "its id in the file", AS_STRING),
    NAMED_COLUMN("name", tensor, label, "as the program calls it", AS_STRING),
    COLUMN_OF(tensor, shape, "such as [4, 128]", AS_STRING),
    COLUMN_OF(tensor, type, "of its elements", AS_STRING),
    COLUMN_OF(tensor, device, "where it is", AS_STRING),
    COLUMN_OF(tensor, category, "such as activation", AS_STRING),
    COLUMN_OF(tensor, dense_bytes, "the size of its elements", AS_BYTES, NOT_NEGATIVE, OR_NULL),
    COLUMN_OF(tensor, requires_gradient, "a gradient is computed for it", AS_FLAG),
};

MODEL_TABLE(tensors, tensor, "tensors, with their shapes", STORED_IN(measurements.tensors),
            VIEW(SHOWN("name"), SHOWN_AS("key", "tensor_id"), SHOWN("shape"), SHOWN("type"),
                 SHOWN("device"), SHOWN("category"), SHOWN("dense_bytes"),
                 SHOWN("requires_gradient"), SHOWN_PLACE));

static const struct column tensor_uses_columns[] = {
    COLUMN_OF(tensor_use, span, "the operation", AS_ROW(TABLE_SPANS)),
    COLUMN_OF(tensor_use, tensor, "what it read or wrote", AS_ROW(TABLE_TENSORS)),
    COLUMN_OF(tensor_use, is_output, "it was written", AS_FLAG),
};

MODEL_TABLE(tensor_uses, tensor_use, "which span read or wrote which tensor",
            STORED_IN(measurements.tensor_uses),
            VIEW(SHOWN("span"), SHOWN("tensor"), SHOWN("is_output")));

static const struct column tensor_edges_columns[] = {
    NAMED_COLUMN("from_tensor", tensor_edge, from, "the input", AS_ROW(TABLE_TENSORS)),
    NAMED_COLUMN("to_tensor", tensor_edge, to, "the result", AS_ROW(TABLE_TENSORS)),
};

MODEL_TABLE(tensor_edges, tensor_edge, "which tensor was computed from which",
            STORED_IN(measurements.tensor_edges));

static const struct column observations_columns[] = {
    PLACE_COLUMNS(observation),
    NAMED_COLUMN("name", observation, label, "as the program calls it", AS_STRING),
    COLUMN_OF(observation, shape, "such as [4, 128]", AS_STRING),
    COLUMN_OF(observation, type, "of its elements", AS_STRING),
    COLUMN_OF(observation, is_scalar, "its value is its mean", AS_FLAG),
    COLUMN_OF(observation, elements, "how many it has", AS_COUNT, OR_NULL),
    COLUMN_OF(observation, non_finite, "those that are NaN or infinite", AS_COUNT, OR_NULL),
    COLUMN_OF(observation, mean, "of its elements", AS_REAL),
    COLUMN_OF(observation, rms, "their root mean square", AS_REAL),
    COLUMN_OF(observation, abs_max, "their largest magnitude", AS_REAL),
};

MODEL_TABLE(observations, observation, "scalars such as a loss, and tensors' statistics",
            STORED_IN(measurements.observations),
            VIEW(SHOWN("name"), SHOWN("is_scalar"), SHOWN("mean"), SHOWN("rms"), SHOWN("abs_max"),
                 SHOWN("elements"), SHOWN("non_finite"), SHOWN("shape"), SHOWN("type"),
                 SHOWN_PLACE));

static const struct column gradients_columns[] = {
    PLACE_COLUMNS(gradient),
    COLUMN_OF(gradient, root, "the module that holds the parameter", AS_STRING),
    COLUMN_OF(gradient, key, "the parameter", AS_STRING),
    COLUMN_OF(gradient, state, "present, missing, zero or non_finite",
              AS_CHOICE(gradient_state_names)),
    COLUMN_OF(gradient, norm, "the gradient's norm", AS_REAL),
};

MODEL_TABLE(gradients, gradient, "each parameter's gradient", STORED_IN(measurements.gradients),
            VIEW(SHOWN_AS("name", "key"), SHOWN("root"), SHOWN("state"), SHOWN("norm"),
                 SHOWN_PLACE));

static const struct column gradient_families_columns[] = {
    SOURCE_COLUMN(gradient_family),
    COLUMN_OF(gradient_family, name, "as the program calls it", AS_STRING),
    COLUMN_OF(gradient_family, expectation, "whether they should have gradients",
              AS_CHOICE(gradient_expectation_names)),
    COLUMN_OF(gradient_family, min_present, "how many at least", AS_COUNT, OR_NULL),
};

MODEL_TABLE(gradient_families, gradient_family, "parameters that are judged together",
            STORED_IN(measurements.families), .is_internal = true);

static const struct column family_members_columns[] = {
    COLUMN_OF(family_member, family, "the family that it is in", AS_ROW(TABLE_FAMILIES)),
    COLUMN_OF(family_member, root, "the module that holds the parameter", AS_STRING),
    COLUMN_OF(family_member, key, "the parameter", AS_STRING),
};

MODEL_TABLE(family_members, family_member, "the parameters of each family",
            STORED_IN(measurements.family_members), .is_internal = true);

static const struct column calls_columns[] = {
    COLUMN_OF(call, caller, "the span that called", AS_ROW(TABLE_SPANS)),
    COLUMN_OF(call, callee, "the span that was called", AS_ROW(TABLE_SPANS)),
};

MODEL_TABLE(calls, call, "calls from one track to another", STORED_IN(measurements.calls),
            .is_internal = true);

static const char *const total_kinds[] = {
    [TOTAL_OF_KERNELS] = "kernels",
    [TOTAL_OF_CALLS] = "calls",
    [TOTAL_OF_TRANSFERS] = "transfers",
    [TOTAL_OF_RANGE] = "range",
};

static const struct column reported_totals_columns[] = {
    COLUMN_OF(reported_total, kind, "kernels, calls, transfers or range", AS_CHOICE(total_kinds)),
    COLUMN_OF(reported_total, name, "of what was added up", AS_STRING),
    COLUMN_OF(reported_total, count, "how many; of a range, its GPU operations", AS_COUNT, OR_NULL),
    COLUMN_OF(reported_total, total_ns, "their sum", AS_DURATION, OR_NULL),
    COLUMN_OF(reported_total, median_ns, "their median", AS_DURATION, OR_NULL),
    COLUMN_OF(reported_total, min_ns, "the shortest", AS_DURATION, OR_NULL),
    COLUMN_OF(reported_total, max_ns, "the longest", AS_DURATION, OR_NULL),
    COLUMN_OF(reported_total, host_ns, "a range's time on the host", AS_DURATION, OR_NULL),
};

MODEL_TABLE(reported_totals, reported_total, "what another profiler added up",
            STORED_IN(measurements.totals), .matched_column = "name", .has_totals = true,
            VIEW(SHOWN("name"), SHOWN("kind"), SHOWN("count"), SHOWN("total_ns"),
                 SHOWN("median_ns"), SHOWN("min_ns"), SHOWN("max_ns"), SHOWN("host_ns")));
