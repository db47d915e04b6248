// Memory, tensors, measurements and gradients.
#include <inttypes.h>
#include <stdio.h>

#include <weft/calls.h>

#include "build/builder_measurements.h"
#include "read/vocabulary/vocabulary.h"
#include "read/weft/recording.h"

static struct place place_of(const struct entry *entry) {
    return (struct place){.time_ns = entry->time_ns, .track = entry->track, .span = NO_HANDLE};
}

void read_promise(struct recording *recording, struct entry *entry) {
    static const unsigned bits[EVIDENCE_COUNT] = {[EVIDENCE_DEVICE_TIME] = WEFT_ALL_GPU_WORK,
                                                  [EVIDENCE_OPERATIONS] = WEFT_ALL_OPERATIONS,
                                                  [EVIDENCE_TENSORS] = WEFT_ALL_TENSORS,
                                                  [EVIDENCE_LOGICAL_MEMORY] = WEFT_ALL_ALLOCATIONS,
                                                  [EVIDENCE_PHYSICAL_MEMORY] =
                                                      WEFT_ALL_PHYSICAL_MEMORY,
                                                  [EVIDENCE_GRADIENTS] = WEFT_ALL_GRADIENTS};
    uint64_t promised = take_unsigned(&entry->fields);
    for (enum evidence kind = 0; kind < EVIDENCE_COUNT; kind++) {
        if (promised & bits[kind]) {
            builder_source(recording->builder)->promises[kind] = PROMISE_COMPLETE;
        }
    }
}

void read_gradient_family(struct recording *recording, struct entry *entry) {
    struct gradient_family family = {.name = take_string(recording, entry)};
    uint64_t expectation = take_unsigned(&entry->fields);
    family.expectation = expectation == WEFT_ACTIVE     ? EXPECT_ACTIVE
                         : expectation == WEFT_INACTIVE ? EXPECT_INACTIVE
                                                        : EXPECT_DATA_CONDITIONAL;
    family.min_present = (uint32_t)take_unsigned(&entry->fields);
    *map_at(&recording->family_ids, family.name, 0) =
        builder_gradient_family(recording->builder, family);
}

void read_family_member(struct recording *recording, struct entry *entry) {
    uint32_t family = map_get(&recording->family_ids, take_string(recording, entry), 0);
    if (family == NO_INDEX) {
        report_entry(recording, entry, ISSUE_DANGLING_REFERENCE);
        return;
    }
    builder_add_row(recording->builder, TABLE_FAMILY_MEMBERS,
                    &(struct family_member){family, .key = take_string(recording, entry)});
}

static struct allocation take_block(struct recording *recording, struct entry *entry) {
    struct allocation block = {entry->time_ns, .reserved_bytes = UNKNOWN, .track = entry->track};
    block.device = take_string(recording, entry);
    block.address = take_unsigned(&entry->fields);
    return block;
}

// The allocator's total is known only if the program promised every block and none was lost.
static void add_allocation(struct recording *recording, struct allocation block) {
    const struct source *source = builder_source(recording->builder);
    array_extend(recording->live_bytes, (size_t)block.device + 1, 0);
    int64_t *live_bytes = &recording->live_bytes.items[block.device];
    *live_bytes = add_saturating(*live_bytes, block.bytes);
    bool is_known = source->promises[EVIDENCE_LOGICAL_MEMORY] == PROMISE_COMPLETE &&
                    recording->events_skipped == 0 && recording->status.overwritten == 0 &&
                    recording->status.dropped == 0;
    block.allocated_bytes = is_known ? *live_bytes : UNKNOWN;
    builder_add_row(recording->builder, TABLE_ALLOCATIONS, &block);
}

void read_allocation(struct recording *recording, struct entry *entry) {
    struct allocation block = take_block(recording, entry);
    block.category = take_string(recording, entry);
    uint64_t bytes = take_unsigned(&entry->fields);
    if (bytes > INT64_MAX) {
        report_entry(recording, entry, ISSUE_MALFORMED_EVENT);
        return;
    }
    block.bytes = (int64_t)bytes;
    uint32_t *index = map_at(&recording->block_ids, block.address, block.device);
    if (*index == NO_INDEX) {
        *index = (uint32_t)recording->live_blocks.count;
        array_push(recording->live_blocks, block);
    }
    recording->live_blocks.items[*index] = block;
    add_allocation(recording, block);
}

// A free has no size of its own. A block that was freed already has an unknown one.
void read_free(struct recording *recording, struct entry *entry) {
    struct allocation block = take_block(recording, entry);
    uint32_t index = map_get(&recording->block_ids, block.address, block.device);
    struct allocation *live = index == NO_INDEX ? NULL : &recording->live_blocks.items[index];
    if (!live || live->bytes == UNKNOWN) {
        report_entry(recording, entry, ISSUE_DANGLING_REFERENCE);
        return;
    }
    block.bytes = -live->bytes;
    block.category = live->category;
    live->bytes = UNKNOWN;
    add_allocation(recording, block);
}

static int64_t take_size(struct entry *entry) {
    int64_t size = take_signed(&entry->fields);
    return size >= 0 ? size : UNKNOWN;
}

void read_physical_memory(struct recording *recording, struct entry *entry) {
    struct memory_sample sample = {entry->time_ns, .device = take_string(recording, entry)};
    sample.used_bytes = take_size(entry);
    sample.free_bytes = take_size(entry);
    sample.reserved_bytes = take_size(entry);
    sample.capacity_bytes = take_size(entry);
    builder_add_memory_sample(recording->builder, recording->process, sample);
}

static bool take_tensor(struct recording *recording, struct entry *entry, struct tensor *tensor,
                        int64_t *elements) {
    struct builder *builder = recording->builder;
    char id[32];
    snprintf(id, sizeof id, "%" PRIu64, take_unsigned(&entry->fields));
    *tensor = (struct tensor){place_of(entry), builder_string(builder, text_of(id))};
    tensor->label = take_string(recording, entry);
    tensor->category = take_string(recording, entry);
    tensor->type = take_string(recording, entry);
    tensor->device = take_string(recording, entry);
    uint64_t rank = take_unsigned(&entry->fields);
    int64_t sizes[WEFT_MAX_RANK];
    for (size_t axis = 0; axis < rank && axis < WEFT_MAX_RANK; axis++) {
        sizes[axis] = take_signed(&entry->fields);
    }
    if (rank > WEFT_MAX_RANK || entry->fields.has_failed) {
        report_entry(recording, entry, ISSUE_MALFORMED_EVENT);
        return false;
    }
    tensor->shape = builder_shape(builder, sizes, rank);
    tensor->dense_bytes = tensor_dense_bytes(sizes, rank, builder_text(builder, tensor->type));
    *elements = tensor_dense_bytes(sizes, rank, TEXT("u8"));
    return true;
}

void read_tensor(struct recording *recording, struct entry *entry) {
    struct builder *builder = recording->builder;
    uint64_t use = take_unsigned(&entry->fields);
    struct tensor tensor;
    int64_t elements;
    if (!take_tensor(recording, entry, &tensor, &elements)) {
        return;
    }
    builder_source(builder)->has_tensor_shapes = true;
    uint32_t index = builder_tensor(builder, tensor);
    struct zone *zone = use == WEFT_TENSOR_SEEN ? NULL : innermost_zone(recording, entry);
    if (zone) {
        if (zone->span.correlation == NO_ID) {
            zone->span.correlation = handle_as_correlation(builder_span_handle(builder));
        }
        builder_add_row(builder, TABLE_TENSOR_USES,
                        &(struct tensor_use){.span = (uint32_t)zone->span.correlation,
                                             .tensor = index,
                                             .is_output = use == WEFT_TENSOR_WRITTEN});
    }
}

void read_scalar(struct recording *recording, struct entry *entry) {
    struct builder *builder = recording->builder;
    struct observation scalar = {place_of(entry), take_string(recording, entry), .is_scalar = true,
                                 .elements = 1};
    scalar.shape = builder_shape(builder, NULL, 0);
    scalar.type = builder_string(builder, TEXT("f64"));
    double value = bytes_double(&entry->fields);
    scalar.non_finite = !isfinite(value);
    scalar.mean = isfinite(value) ? value : NAN;
    scalar.rms = scalar.abs_max = fabs(scalar.mean);
    builder_add_row(builder, TABLE_OBSERVATIONS, &scalar);
}

static double take_finite(struct entry *entry) {
    double value = bytes_double(&entry->fields);
    return isfinite(value) ? value : NAN;
}

void read_statistics(struct recording *recording, struct entry *entry) {
    struct observation statistics = {place_of(entry), .non_finite = take_size(entry)};
    statistics.mean = take_finite(entry);
    statistics.rms = take_finite(entry);
    statistics.abs_max = take_finite(entry);
    struct tensor tensor;
    if (take_tensor(recording, entry, &tensor, &statistics.elements)) {
        statistics.label = tensor.label ? tensor.label : tensor.id;
        statistics.shape = tensor.shape;
        statistics.type = tensor.type;
        builder_add_row(recording->builder, TABLE_OBSERVATIONS, &statistics);
    }
}

void read_gradient(struct recording *recording, struct entry *entry) {
    struct gradient gradient = {place_of(entry), .key = take_string(recording, entry)};
    bool is_there = take_unsigned(&entry->fields);
    double norm = fabs(take_finite(entry));
    gradient.state = !is_there     ? GRADIENT_MISSING
                     : isnan(norm) ? GRADIENT_NON_FINITE
                     : norm == 0   ? GRADIENT_ZERO
                                   : GRADIENT_PRESENT;
    gradient.norm = is_there ? norm : NAN;
    builder_add_row(recording->builder, TABLE_GRADIENTS, &gradient);
}
