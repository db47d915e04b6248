// Hands the records of GPU zones to the model's matcher.
#include <weft/calls.h>

#include "read/weft/recording.h"

static void match(struct recording *recording, const struct gpu_record *record) {
    if (!recording->matcher) {
        recording->matcher = gpu_matcher_create(
            recording->builder, (struct gpu_matcher_options){
                                    recording->process, .is_deferred = true,
                                    .keeps_events = recording->reading->options->keeps_gpu_events});
    }
    gpu_matcher_add(recording->matcher, record);
}

static struct gpu_record take_context(struct entry *entry, enum gpu_event_kind kind) {
    return (struct gpu_record){.event = {entry->time_ns,
                                         .context = (uint32_t)take_unsigned(&entry->fields),
                                         .kind = (uint8_t)kind}};
}

static struct gpu_record take_query(struct recording *recording, struct entry *entry,
                                    enum gpu_event_kind kind) {
    struct gpu_record record = take_context(entry, kind);
    record.event.query = (uint32_t)take_unsigned(&entry->fields);
    record.event.flags = GPU_HAS_QUERY;
    record.event.thread = recording->thread.id;
    return record;
}

// A context without a reading of its clock is dated at the first event, so as not to stretch time.
void read_gpu_context(struct recording *recording, struct entry *entry) {
    struct gpu_record record = take_context(entry, GPU_CONTEXT);
    record.event.name = take_string(recording, entry);
    record.api = take_string(recording, entry);
    record.policy = GPU_CLOCK_INTERPOLATED;
    record.period_ns = bytes_double(&entry->fields);
    record.valid_bits = (unsigned)take_unsigned(&entry->fields);
    record.event.ticks = (int64_t)take_unsigned(&entry->fields);
    int64_t time_ns = take_signed(&entry->fields);
    bool is_anchored = time_ns != UNKNOWN && check_time(recording, entry, time_ns);
    record.event.flags = GPU_HAS_NAME | (is_anchored ? GPU_HAS_TICKS : 0);
    int64_t first_ns = builder_first_time(recording->builder);
    record.event.time_ns = is_anchored ? time_ns : first_ns;
    if (first_ns != UNKNOWN) {
        match(recording, &record);
    }
}

void read_gpu_begin(struct recording *recording, struct entry *entry) {
    struct gpu_record record = take_query(recording, entry, GPU_ZONE_BEGIN);
    uint32_t index = find_site(recording, take_unsigned(&entry->fields));
    const struct zone_site *site = &recording->sites.items[index];
    record.event.name = site->label.name;
    record.event.flags |= GPU_HAS_NAME;
    record.function = site->function;
    record.file = site->file;
    match(recording, &record);
}

void read_gpu_end(struct recording *recording, struct entry *entry) {
    struct gpu_record record = take_query(recording, entry, GPU_ZONE_END);
    match(recording, &record);
}

void read_gpu_result(struct recording *recording, struct entry *entry) {
    struct gpu_record record = take_query(recording, entry, GPU_RESULT);
    record.event.ticks = (int64_t)take_unsigned(&entry->fields);
    record.event.flags |= GPU_HAS_TICKS;
    match(recording, &record);
}

void read_gpu_calibration(struct recording *recording, struct entry *entry) {
    struct gpu_record record = take_context(entry, GPU_CALIBRATION);
    record.event.thread = recording->thread.id;
    record.event.ticks = (int64_t)take_unsigned(&entry->fields);
    record.event.time_ns = take_signed(&entry->fields);
    record.event.flags = GPU_HAS_TICKS;
    record.elapsed_ns = UNKNOWN;
    if (check_time(recording, entry, record.event.time_ns)) {
        match(recording, &record);
    }
}

// The model knows annotations by number, so a name gets one before its first value.
void read_gpu_annotation(struct recording *recording, struct entry *entry) {
    struct gpu_record record = take_context(entry, GPU_ANNOTATION);
    record.event.query = (uint32_t)take_unsigned(&entry->fields);
    record.event.flags = record.event.query == WEFT_NO_QUERY ? 0 : GPU_HAS_QUERY;
    string_id name = take_string(recording, entry);
    record.event.value = bytes_double(&entry->fields);
    uint32_t *number = map_at(&recording->annotation_ids, record.event.context, name);
    if (*number == NO_INDEX) {
        *number = (uint32_t)recording->annotation_ids.count;
        match(recording,
              &(struct gpu_record){.event = {entry->time_ns, .annotation = *number,
                                             .context = record.event.context, .name = name,
                                             .kind = GPU_ANNOTATION_NAME, .flags = GPU_HAS_NAME}});
    }
    record.event.annotation = *number;
    match(recording, &record);
}
