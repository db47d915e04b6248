#include "questions/memory/rows.h"

void find_memory_peak(struct finding_writer *writer) {
    struct memory_replay memory = memory_replay_compute(writer->selection, NULL);
    const struct memory_device *highest = memory.devices.items;
    for (size_t index = 1; index < memory.devices.count; index++) {
        const struct memory_device *device = &memory.devices.items[index];
        highest = device->peak.bytes > highest->peak.bytes ? device : highest;
    }
    if (highest && highest->peak.bytes > 0) {
        buffer_append(&writer->message, TEXT("Logical memory on "));
        finding_say_name(writer, highest->device);
        buffer_printf(&writer->message, " peaked at %s", units_bytes(highest->peak.bytes).text);
        if (highest->before_bytes > 0) {
            buffer_printf(&writer->message, "; %s had been allocated before the recording began",
                          units_bytes(highest->before_bytes).text);
        }
        buffer_append_byte(&writer->message, '.');
        finding_begin_command(writer, "memory");
        finding_repeat_times(writer);
        finding_add(writer, "memory_peak", RESTS_ON(EVIDENCE_LOGICAL_MEMORY));
    }
    memory_replay_free(&memory);
}
