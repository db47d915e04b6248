// The allocator's events, which give memory over time.
#include <inttypes.h>

#include "base/sort.h"
#include "read/texts.h"
#include "read/xplane/state.h"

// "GPU_0_bfc" is GPU 0's allocator. A TPU's has no name, but an index.
static string_id name_device(struct xplane_reader *reader, const struct stats *stats) {
    string_id allocator = stats_text(stats, KNOWN_ALLOCATOR);
    int64_t index = allocator ? 0 : stats->values[KNOWN_DEVICE_INDEX];
    uint32_t *device = map_at(&reader->device_of_allocator, allocator, (uint64_t)index);
    if (*device != NO_INDEX) {
        return *device;
    }
    struct text name = builder_text(reader->builder, allocator);
    if (text_starts_with(name, TEXT("GPU_"))) {
        index = parse_count(leading_digits(text_from(name, strlen("GPU_"))));
    } else if (allocator) {
        index = UNKNOWN;
    }
    return *device = index == UNKNOWN ? allocator
                                      : builder_printf(reader->builder, "%s %" PRId64,
                                                       allocator ? "GPU" : "TPU", index);
}

void xplane_see_allocation(struct xplane_reader *reader, const struct xplane_event *event) {
    const struct stats *stats = &event->stats;
    if (!stats_have(stats, KNOWN_TOTAL_BYTES) || !stats_have(stats, KNOWN_ADDRESS) ||
        !(stats_have(stats, KNOWN_ALLOCATOR) || stats_have(stats, KNOWN_DEVICE_INDEX))) {
        return;
    }
    struct text name = builder_text(reader->builder, event->name);
    bool is_free = text_is(name, "MemoryDeallocation");
    int64_t bytes = stats->values[KNOWN_BLOCK_BYTES], total = stats->values[KNOWN_TOTAL_BYTES];
    if (!is_free && !text_is(name, "MemoryAllocation")) {
        return;
    }
    if (bytes < 0 || total < 0 || (!is_free && bytes == 0)) {
        builder_report(reader->builder, ISSUE_MALFORMED_EVENT, bytes < 0 || total < 0,
                       reader->offset);
        return;
    }
    struct allocation allocation = {.time_ns = event->start_ns,
                                    .bytes = is_free ? -bytes : bytes,
                                    .allocated_bytes = total,
                                    .reserved_bytes = UNKNOWN,
                                    .address = (uint64_t)stats->values[KNOWN_ADDRESS],
                                    .track = event->track,
                                    .device = name_device(reader, stats),
                                    .span = NO_HANDLE};
    array_push(reader->allocations, allocation);
}

ORDER_BY(allocation_precedes, allocation, RISING(time_ns))

// A TPU's frees have no size. It is that of the block at their address, or if that is older than
// the recording, the fall in the device's total.
void xplane_add_allocations(struct xplane_reader *reader) {
    array_sort(reader->allocations, allocation_precedes);
    struct allocation *all = reader->allocations.items;
    struct map latest_at_address = {0}, latest_of_device = {0};
    for (uint32_t index = 0; index < reader->allocations.count; index++) {
        struct allocation *row = &all[index];
        uint32_t *block = map_at(&latest_at_address, row->device, row->address);
        uint32_t *before = map_at(&latest_of_device, row->device, 0);
        if (row->bytes == 0 && *block != NO_INDEX && all[*block].bytes > 0) {
            row->bytes = -all[*block].bytes;
        } else if (row->bytes == 0 && *before != NO_INDEX) {
            row->bytes = smaller(row->allocated_bytes - all[*before].allocated_bytes, 0);
        }
        *block = *before = index;
        if (row->bytes != 0) {
            builder_add_row(reader->builder, TABLE_ALLOCATIONS, row);
        }
    }
    map_free(&latest_at_address);
    map_free(&latest_of_device);
    array_free(reader->allocations);
}
