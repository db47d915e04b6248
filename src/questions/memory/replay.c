#include "questions/memory/replay.h"

#include "base/map.h"

struct block_pairing {
    struct memory_replay *memory;
    struct map live;   // the latest live block of a device and address
    index_array older; // by block: the one that it hides in that map
};

bool device_is_chosen(struct text name, const char *text) {
    return !text || text_contains_ignoring_case(name, text_of(text));
}

static uint32_t process_of(const struct trace *trace, const struct allocation *allocation) {
    return trace->tracks.items[allocation->track].process;
}

static bool has_several_processes(const struct trace *trace) {
    for (size_t event = 1; event < trace->allocations.count; event++) {
        if (process_of(trace, &trace->allocations.items[event]) !=
            process_of(trace, trace->allocations.items)) {
            return true;
        }
    }
    return false;
}

static struct memory_device create_device(const struct trace *trace, const struct allocation *first,
                                          bool names_process) {
    struct memory_device device = {.device = trace_text(trace, first->device),
                                   .peak.bytes = UNKNOWN,
                                   .before_bytes = UNKNOWN,
                                   .peak_reserved_bytes = UNKNOWN,
                                   .first_event = NO_INDEX};
    if (names_process) {
        struct text process = trace_text(trace, trace_track_process(trace, first->track)->name);
        device.device = text_printf("%s / %s", process.bytes, device.device.bytes);
    }
    if (first->allocated_bytes != UNKNOWN) {
        device.before_bytes = larger(add_saturating(first->allocated_bytes, -first->bytes), 0);
    }
    return device;
}

static void find_devices(struct memory_replay *memory, const char *chosen) {
    const struct trace *trace = memory->trace;
    bool names_process = has_several_processes(trace);
    struct map indices = {0};
    for (size_t event = 0; event < trace->allocations.count; event++) {
        const struct allocation *allocation = &trace->allocations.items[event];
        size_t known_count = indices.count;
        uint32_t *index = map_at(&indices, process_of(trace, allocation), allocation->device);
        if (indices.count > known_count) {
            struct memory_device device = create_device(trace, allocation, names_process);
            if (device_is_chosen(device.device, chosen)) {
                *index = (uint32_t)memory->devices.count;
                array_push(memory->devices, device);
            }
        }
        memory->steps[event] = (struct memory_step){.device = *index, .block = NO_INDEX};
    }
}

// Without an address, a free is taken for that of the latest block of its size.
static uint32_t *find_live(struct block_pairing *pairing, uint32_t device,
                           const struct allocation *event) {
    uint64_t size = event->bytes < 0 ? -(uint64_t)event->bytes : (uint64_t)event->bytes;
    return map_at(&pairing->live, map_pack(device, event->address == 0),
                  event->address ? event->address : size);
}

static void allocate(struct block_pairing *pairing, uint32_t index, uint32_t *live) {
    struct memory_replay *memory = pairing->memory;
    const struct allocation *event = &memory->trace->allocations.items[index];
    struct memory_step *step = &memory->steps[index];
    struct memory_device *device = &memory->devices.items[step->device];
    uint32_t span = event->span != NO_INDEX
                        ? event->span
                        : trace_span_at(memory->trace, event->track, event->time_ns);
    array_push(pairing->older, event->address ? NO_INDEX : *live);
    *live = step->block = (uint32_t)memory->blocks.count;
    array_push(memory->blocks, (struct allocated_block){.first_event = index,
                                                        .last_event = NO_INDEX,
                                                        .device = step->device,
                                                        .span = span});
    device->allocation_count++;
    device->allocated_bytes = add_saturating(device->allocated_bytes, event->bytes);
    device->never_freed_count++;
    device->never_freed_bytes = add_saturating(device->never_freed_bytes, event->bytes);
}

static void release(struct block_pairing *pairing, uint32_t index, uint32_t *live) {
    struct memory_replay *memory = pairing->memory;
    struct memory_step *step = &memory->steps[index];
    struct memory_device *device = &memory->devices.items[step->device];
    if (*live == NO_INDEX) {
        device->unmatched_free_count++;
        return;
    }
    struct allocated_block *block = &memory->blocks.items[*live];
    block->last_event = index;
    step->block = *live;
    *live = pairing->older.items[*live];
    device->is_paired_by_size |= *live != NO_INDEX;
    device->free_count++;
    device->never_freed_count--;
    device->never_freed_bytes =
        add_saturating(device->never_freed_bytes, -block_allocation(memory, block)->bytes);
}

static void pair_event(struct block_pairing *pairing, uint32_t index) {
    struct memory_replay *memory = pairing->memory;
    const struct allocation *event = &memory->trace->allocations.items[index];
    struct memory_step *step = &memory->steps[index];
    struct memory_device *device = &memory->devices.items[step->device];
    uint32_t *live = find_live(pairing, step->device, event);
    if (event->bytes < 0 || (event->bytes == 0 && *live != NO_INDEX)) {
        release(pairing, index, live);
    } else if (event->bytes > 0 || event->address != 0) {
        allocate(pairing, index, live);
    }
    step->live_bytes =
        event->allocated_bytes >= 0 ? event->allocated_bytes : device->never_freed_bytes;
    device->end_bytes = step->live_bytes;
    if (event->reserved_bytes > 0) {
        device->peak_reserved_bytes = larger(device->peak_reserved_bytes, event->reserved_bytes);
    }
}

static void pair_events(struct memory_replay *memory) {
    struct block_pairing pairing = {.memory = memory};
    for (uint32_t event = 0; event < memory->trace->allocations.count; event++) {
        if (memory->steps[event].device != NO_INDEX) {
            pair_event(&pairing, event);
        }
    }
    map_free(&pairing.live);
    array_free(pairing.older);
}

static void link_steps(struct memory_replay *memory) {
    const struct allocation *events = memory->trace->allocations.items;
    for (uint32_t event = (uint32_t)memory->trace->allocations.count; event-- > 0;) {
        struct memory_step *step = &memory->steps[event];
        if (step->device != NO_INDEX) {
            step->next = memory->devices.items[step->device].first_event;
            memory->devices.items[step->device].first_event = event;
            step->is_settled = events[event].allocated_bytes != UNKNOWN || step->next == NO_INDEX ||
                               events[step->next].time_ns != events[event].time_ns;
        }
    }
}

static void offer(struct peak *peak, int64_t bytes, int64_t at_ns, uint32_t event_count) {
    if (bytes > peak->bytes) {
        *peak = (struct peak){.bytes = bytes, .at_ns = at_ns, .event_count = event_count};
    }
}

// The bytes live on each device, as events are applied.
struct live_totals {
    int64_t *bytes;
    int64_t sum;
};

static void set_total(struct live_totals *totals, uint32_t device, int64_t bytes) {
    totals->sum = add_saturating(add_saturating(totals->sum, -totals->bytes[device]), bytes);
    totals->bytes[device] = bytes;
}

static void find_peaks(struct memory_replay *memory) {
    const struct allocation *events = memory->trace->allocations.items;
    uint32_t count = (uint32_t)memory->trace->allocations.count;
    struct live_totals totals = {.bytes = memory_allocate(memory->devices.count, sizeof(int64_t))};
    for (uint32_t device = 0; device < memory->devices.count; device++) {
        set_total(&totals, device, larger(memory->devices.items[device].before_bytes, 0));
    }
    uint32_t next = 0;
    for (; next < count && events[next].time_ns < memory->window.start_ns; next++) {
        if (memory->steps[next].device != NO_INDEX) {
            set_total(&totals, memory->steps[next].device, memory->steps[next].live_bytes);
        }
    }
    offer(&memory->peak, totals.sum, memory->window.start_ns, next);
    for (uint32_t device = 0; device < memory->devices.count; device++) {
        offer(&memory->devices.items[device].peak, totals.bytes[device], memory->window.start_ns,
              next);
    }
    for (; next < count && events[next].time_ns <= memory->window.end_ns; next++) {
        const struct memory_step *step = &memory->steps[next];
        int64_t time_ns = events[next].time_ns;
        if (step->device != NO_INDEX && step->is_settled) {
            set_total(&totals, step->device, step->live_bytes);
            offer(&memory->devices.items[step->device].peak, step->live_bytes, time_ns, next + 1);
        }
        if (events[next].allocated_bytes != UNKNOWN || next + 1 == count ||
            events[next + 1].time_ns != time_ns) {
            offer(&memory->peak, totals.sum, time_ns, next + 1);
        }
    }
}

static void itemise(const struct memory_replay *memory, const struct allocated_block *block,
                    struct peak *peak) {
    if (block_is_live_at(block, peak)) {
        peak->unitemised_bytes =
            larger(peak->unitemised_bytes - block_allocation(memory, block)->bytes, 0);
    }
}

static void itemise_peaks(struct memory_replay *memory) {
    memory->peak.unitemised_bytes = memory->peak.bytes;
    for (size_t index = 0; index < memory->devices.count; index++) {
        struct peak *peak = &memory->devices.items[index].peak;
        peak->unitemised_bytes = peak->bytes;
    }
    ARRAY_EACH (const struct allocated_block, block, memory->blocks) {
        itemise(memory, block, &memory->peak);
        itemise(memory, block, &memory->devices.items[block->device].peak);
    }
    ARRAY_EACH (struct memory_device, device, memory->devices) {
        if (device->before_bytes == UNKNOWN) {
            memory->peak.unitemised_bytes = device->peak.unitemised_bytes = UNKNOWN;
        }
    }
}

struct memory_replay memory_replay_compute(const struct selection *selection, const char *device) {
    const struct trace *trace = selection->trace;
    struct memory_replay memory = {
        .trace = trace,
        .selection = selection,
        .window = selection_window(selection),
        .steps = memory_allocate(trace->allocations.count, sizeof(struct memory_step)),
        .peak.bytes = UNKNOWN};
    find_devices(&memory, device);
    pair_events(&memory);
    link_steps(&memory);
    find_peaks(&memory);
    itemise_peaks(&memory);
    return memory;
}

struct peak memory_moment(const struct memory_replay *memory, uint32_t device,
                          uint32_t event_count) {
    const struct memory_device *own = &memory->devices.items[device];
    struct peak moment = {.bytes = larger(own->before_bytes, 0), .event_count = event_count};
    int64_t itemised_bytes = 0;
    for (uint32_t event = own->first_event; event < event_count;
         event = memory->steps[event].next) {
        const struct memory_step *step = &memory->steps[event];
        moment.bytes = step->live_bytes;
        moment.at_ns = memory->trace->allocations.items[event].time_ns;
        if (step->block != NO_INDEX &&
            block_is_live_at(&memory->blocks.items[step->block], &moment)) {
            itemised_bytes =
                add_saturating(itemised_bytes, memory->trace->allocations.items[event].bytes);
        }
    }
    moment.unitemised_bytes =
        own->before_bytes == UNKNOWN ? UNKNOWN : larger(moment.bytes - itemised_bytes, 0);
    return moment;
}

void memory_replay_free(struct memory_replay *memory) {
    array_free(memory->blocks);
    memory_free(memory->steps);
}
