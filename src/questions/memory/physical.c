#include "questions/memory/physical.h"

#include "base/map.h"
#include "io/folder.h"
#include "questions/memory/replay.h"

static struct physical_device create_device(const struct trace *trace,
                                            const struct memory_sample *sample) {
    struct text name = trace_text(trace, sample->device);
    if (trace->sources.count > 1) {
        struct text path = trace_text(trace, trace->sources.items[sample->source].path);
        name = text_printf("%s: %s", path_base_name(path.bytes), name.bytes);
    }
    return (struct physical_device){.device = name,
                                    .peak_bytes = UNKNOWN,
                                    .peak_at_ns = UNKNOWN,
                                    .peak_reserved_bytes = UNKNOWN,
                                    .peak_reserved_at_ns = UNKNOWN,
                                    .min_free_bytes = UNKNOWN,
                                    .min_free_at_ns = UNKNOWN,
                                    .capacity_bytes = UNKNOWN,
                                    .source = sample->source,
                                    .id = sample->device};
}

static void keep_highest(int64_t *highest, int64_t *at_ns, int64_t bytes, int64_t time_ns) {
    if (bytes > *highest) {
        *highest = bytes;
        *at_ns = time_ns;
    }
}

static void add_sample(struct physical_device *device, const struct memory_sample *sample) {
    device->sample_count++;
    keep_highest(&device->peak_bytes, &device->peak_at_ns, sample->used_bytes, sample->time_ns);
    keep_highest(&device->peak_reserved_bytes, &device->peak_reserved_at_ns, sample->reserved_bytes,
                 sample->time_ns);
    device->capacity_bytes = larger(device->capacity_bytes, sample->capacity_bytes);
    if (sample->free_bytes != UNKNOWN &&
        (device->min_free_bytes == UNKNOWN || sample->free_bytes < device->min_free_bytes)) {
        device->min_free_bytes = sample->free_bytes;
        device->min_free_at_ns = sample->time_ns;
    }
}

struct physical_memory physical_compute(const struct selection *selection, const char *device) {
    const struct trace *trace = selection->trace;
    struct physical_memory physical = {.peak_bytes = UNKNOWN, .peak_at_ns = UNKNOWN};
    struct interval window = selection_window(selection);
    struct map indices = {0};
    ARRAY_EACH (const struct memory_sample, sample, trace->measurements.memory_samples) {
        if (sample->time_ns < window.start_ns || sample->time_ns > window.end_ns) {
            continue;
        }
        size_t known_count = indices.count;
        uint32_t *index = map_at(&indices, sample->source, sample->device);
        if (indices.count > known_count) {
            struct physical_device created = create_device(trace, sample);
            if (device_is_chosen(created.device, device)) {
                *index = (uint32_t)physical.devices.count;
                array_push(physical.devices, created);
            }
        }
        if (*index != NO_INDEX) {
            add_sample(&physical.devices.items[*index], sample);
            keep_highest(&physical.peak_bytes, &physical.peak_at_ns, sample->used_bytes,
                         sample->time_ns);
        }
    }
    return physical;
}
