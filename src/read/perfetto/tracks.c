// Perfetto's tree of tracks, as weft's processes, threads, lanes and counters.
#include <inttypes.h>

#include "read/perfetto/state.h"

// Ends a search through parents that lead in a circle.
#define DEEPEST_TRACK 64

// What a track's key is. Old events name a process or thread in place of a track.
enum {
    BY_UUID,
    BY_PROCESS_ID,
    BY_THREAD_ID,
    BY_SERIES
};

static uint32_t find(struct perfetto_reader *reader, uint64_t key, unsigned by,
                     uint64_t process_id) {
    uint64_t scope = map_pack(reader->machine << 2 | by, (uint32_t)process_id);
    uint32_t *index = map_at(&reader->track_indices, key, scope);
    if (*index == NO_INDEX) {
        *index = (uint32_t)reader->tracks.count;
        bool is_global = key == GLOBAL_TRACK && by == BY_UUID;
        array_push(reader->tracks,
                   (struct described_track){key, is_global ? PLAIN_TRACK : UNDESCRIBED_TRACK,
                                            NO_INDEX, .machine = reader->machine,
                                            .counter.multiplier = 1, .in_trace = NO_INDEX});
    }
    return *index;
}

uint32_t track_find(struct perfetto_reader *reader, uint64_t uuid) {
    return find(reader, uuid, BY_UUID, 0);
}

static void set_ids(struct described_track *track, enum track_type type, uint64_t process_id,
                    uint64_t own_id) {
    track->type = type;
    track->has_process_id = true;
    track->process_id = (uint32_t)process_id;
    track->own_id = own_id;
}

uint32_t track_of_thread(struct perfetto_reader *reader, uint64_t process_id, uint64_t thread_id) {
    uint32_t index = find(reader, thread_id, BY_THREAD_ID, process_id);
    set_ids(&reader->tracks.items[index], THREAD_TRACK, process_id, thread_id);
    return index;
}

uint32_t track_of_series(struct perfetto_reader *reader, uint32_t track, string_id name,
                         string_id key) {
    uint64_t process_id = reader->tracks.items[track].process_id;
    uint32_t index = find(reader, map_pack(name, key), BY_SERIES, process_id);
    struct described_track *series = &reader->tracks.items[index];
    if (series->type == UNDESCRIBED_TRACK) {
        set_ids(series, PLAIN_TRACK, process_id, 0);
        struct text spelt =
            text_printf("%s%s%s", local_text(&reader->strings, name).bytes,
                        key == EMPTY_STRING ? "" : ".", local_text(&reader->strings, key).bytes);
        series->name = local_intern(&reader->strings, spelt);
    }
    return index;
}

// Chrome repeats descriptors, and not always with their names.
static void set_text(struct perfetto_reader *reader, string_id *member, struct text text) {
    *member = text.length > 0 ? intern_text(reader, text) : *member;
}

static void describe_process(struct perfetto_reader *reader, struct described_track *track,
                             struct text process) {
    set_ids(track, PROCESS_TRACK, protobuf_find(process, PROCESS_ID).value, 0);
    set_text(reader, &track->name, protobuf_find(process, PROCESS_NAME).text);
    struct buffer *labels = &reader->scratch;
    labels->length = 0;
    struct byte_reader bytes = bytes_of(process);
    for (struct protobuf_field field; protobuf_next(&bytes, &field);) {
        if (field.number == PROCESS_LABELS) {
            buffer_append(labels, text_of(labels->length > 0 ? ", " : ""));
            buffer_append(labels, field.text);
        }
    }
    set_text(reader, &track->detail, buffer_text(labels));
}

static void describe_thread(struct perfetto_reader *reader, struct described_track *track,
                            struct text thread) {
    set_ids(track, THREAD_TRACK, protobuf_find(thread, THREAD_PROCESS).value,
            protobuf_find(thread, THREAD_ID).value);
    set_text(reader, &track->name, protobuf_find(thread, THREAD_NAME).text);
}

static void describe_counter(struct perfetto_reader *reader, struct described_track *track,
                             struct text counter) {
    int64_t multiplier = (int64_t)protobuf_find(counter, COUNTER_MULTIPLIER).value;
    bool is_bytes = protobuf_find(counter, COUNTER_UNIT).value == COUNTS_BYTES;
    track->counter.multiplier = (double)larger(multiplier, 1);
    track->counter.unit = is_bytes ? UNIT_BYTES : UNIT_NUMBER;
    track->counter.is_incremental = protobuf_find(counter, COUNTER_IS_INCREMENTAL).value != 0;
    uint64_t type = protobuf_find(counter, COUNTER_TYPE).value;
    if (type == COUNTS_THREAD_TIME && track->name == EMPTY_STRING) {
        set_text(reader, &track->name, TEXT("thread_time"));
    } else if (type == COUNTS_THREAD_INSTRUCTIONS && track->name == EMPTY_STRING) {
        set_text(reader, &track->name, TEXT("thread_instruction_count"));
    }
}

static void apply_notes(struct described_track *track, struct text notes) {
    uint64_t kind = protobuf_find(notes, NOTE_KIND).value;
    uint64_t number = protobuf_find(notes, NOTE_NUMBER).value;
    track->is_noted = true;
    if (kind == NOTED_PROCESS) {
        set_ids(track, PROCESS_TRACK, number, 0);
        track->has_own_clock = protobuf_find(notes, NOTE_OWN_CLOCK).value != 0;
        track->part = (uint32_t)protobuf_find(notes, NOTE_PART).value;
    } else if (kind == NOTED_THREAD || kind == NOTED_MARKS) {
        track->type = kind == NOTED_THREAD ? THREAD_TRACK : MARKS_TRACK;
        track->own_id = number;
        track->has_process_id = false; // its parent knows about the clock too
    }
}

static void apply_field(struct perfetto_reader *reader, struct described_track *track,
                        const struct protobuf_field *field) {
    switch (field->number) {
    case DESCRIPTOR_NAME:
    case DESCRIPTOR_STATIC_NAME:
    case DESCRIPTOR_ATRACE_NAME:
        set_text(reader, &track->name, field->text);
        break;
    case DESCRIPTOR_DESCRIPTION:
        set_text(reader, &track->detail, field->text);
        break;
    case DESCRIPTOR_PROCESS:
        describe_process(reader, track, field->text);
        break;
    case DESCRIPTOR_THREAD:
        describe_thread(reader, track, field->text);
        break;
    case DESCRIPTOR_COUNTER:
        describe_counter(reader, track, field->text);
        break;
    case WEFT_NOTES:
        apply_notes(track, field->text);
        break;
    default:
        break;
    }
}

void track_describe(struct perfetto_reader *reader, struct text descriptor) {
    if (!protobuf_is_sound(descriptor)) {
        report(reader, ISSUE_DAMAGED_PACKET);
        return;
    }
    uint64_t parent_uuid = protobuf_find(descriptor, DESCRIPTOR_PARENT).value;
    uint32_t parent = parent_uuid == GLOBAL_TRACK ? NO_INDEX : track_find(reader, parent_uuid);
    uint32_t index = track_find(reader, protobuf_find(descriptor, DESCRIPTOR_UUID).value);
    struct described_track *track = &reader->tracks.items[index];
    track->parent = parent == NO_INDEX ? track->parent : parent;
    track->type = track->type == UNDESCRIBED_TRACK ? PLAIN_TRACK : track->type;
    struct byte_reader bytes = bytes_of(descriptor);
    for (struct protobuf_field field; protobuf_next(&bytes, &field);) {
        apply_field(reader, track, &field);
    }
}

void track_describe_old_process(struct perfetto_reader *reader, struct text descriptor) {
    uint32_t index = find(reader, protobuf_find(descriptor, PROCESS_ID).value, BY_PROCESS_ID, 0);
    describe_process(reader, &reader->tracks.items[index], descriptor);
}

uint32_t track_describe_old_thread(struct perfetto_reader *reader, struct text descriptor) {
    uint32_t index = track_of_thread(reader, protobuf_find(descriptor, THREAD_PROCESS).value,
                                     protobuf_find(descriptor, THREAD_ID).value);
    describe_thread(reader, &reader->tracks.items[index], descriptor);
    return index;
}

// The nearest that names a process, starting with the track itself, or else the root of its tree.
static const struct described_track *find_owner(const struct perfetto_reader *reader,
                                                uint32_t track) {
    const struct described_track *owner = &reader->tracks.items[track];
    for (int depth = 0;
         depth < DEEPEST_TRACK && !owner->has_process_id && owner->parent != NO_INDEX; depth++) {
        owner = &reader->tracks.items[owner->parent];
    }
    return owner;
}

bool track_is_known(const struct perfetto_reader *reader, uint32_t track) {
    return reader->tracks.items[track].in_trace != NO_INDEX ||
           find_owner(reader, track)->type != UNDESCRIBED_TRACK;
}

static event_id id_of(struct perfetto_reader *reader, uint64_t number) {
    return id_of_number(builder_id_texts(reader->builder), number);
}

static uint32_t find_process(struct builder *builder, event_id id, uint32_t machine) {
    if (machine == 0) {
        return builder_process(builder, id);
    }
    struct buffer name = {0};
    if (id != NO_ID) {
        buffer_append(&name, id_is_text(id) ? TEXT("") : TEXT("process "));
        id_append(builder_id_texts(builder), id, &name);
        buffer_append(&name, TEXT(" on "));
    }
    buffer_printf(&name, "machine %" PRIu32, machine);
    id = id_of_text(builder_id_texts(builder), buffer_text(&name));
    buffer_free(&name);
    return builder_process(builder, id);
}

// A named tree outside any process, such as "GPU 0" with its streams, is shown as a process.
static uint32_t place_process(struct perfetto_reader *reader, uint32_t track) {
    struct builder *builder = reader->builder;
    const struct described_track *owner = find_owner(reader, track);
    if (owner->has_process_id) {
        uint32_t process = find_process(builder, owner->process_id, owner->machine);
        builder_process_naming(builder, process)->has_own_clock |= owner->has_own_clock;
        return process;
    }
    if (owner == &reader->tracks.items[track] || owner->name == EMPTY_STRING) {
        return find_process(builder, NO_ID, owner->machine);
    }
    struct text name = local_text(&reader->strings, owner->name);
    return find_process(builder, ID_TEXT_BIT | strings_intern(builder_id_texts(builder), name),
                        owner->machine);
}

// A track without a name takes that of its first event, as in Perfetto.
static uint32_t create_track(struct perfetto_reader *reader, const struct packet_event *event) {
    const struct described_track *track = &reader->tracks.items[event->track];
    uint32_t process = place_process(reader, event->track);
    if (track->type == THREAD_TRACK) {
        return builder_thread(reader->builder, process, id_of(reader, track->own_id));
    }
    if (track->type == MARKS_TRACK) {
        return builder_marks(reader->builder, process);
    }
    bool is_named = track->name != EMPTY_STRING && track->type != PROCESS_TRACK;
    return builder_async_lane(reader->builder, process,
                              is_named ? commit_string(reader, track->name) : event->name,
                              id_of(reader, track->uuid), true);
}

uint32_t track_place(struct perfetto_reader *reader, const struct packet_event *event) {
    struct builder *builder = reader->builder;
    struct described_track *track = &reader->tracks.items[event->track];
    if (event->placement == ON_LOCAL_LANE || event->placement == ON_GLOBAL_LANE) {
        return builder_async_lane(builder, place_process(reader, event->track), event->category,
                                  event->id, event->placement == ON_LOCAL_LANE);
    }
    if (event->placement == ON_WHOLE_TRACE) {
        return builder_marks(builder, builder_process(builder, NO_ID));
    }
    bool is_shared =
        track->type == PROCESS_TRACK || (track->type == PLAIN_TRACK && track->uuid == GLOBAL_TRACK);
    if (event->placement == ON_ITS_PROCESS || (is_shared && event->action == ADD_INSTANT)) {
        return builder_marks(builder, place_process(reader, event->track));
    }
    if (track->in_trace == NO_INDEX) {
        track->in_trace = create_track(reader, event);
    }
    return track->in_trace;
}

static void name_process(struct perfetto_reader *reader, uint32_t index) {
    const struct described_track *track = &reader->tracks.items[index];
    struct naming *naming = builder_process_naming(reader->builder, place_process(reader, index));
    if (track->name != EMPTY_STRING) {
        naming->name = commit_string(reader, track->name);
    }
    if (track->detail != EMPTY_STRING) {
        naming->detail = commit_string(reader, track->detail);
    }
    if (track->is_noted) {
        naming->device_name = naming->name;
        naming->device_model = naming->detail;
        naming->sort_index = index;
        naming->part = track->part;
        naming->names_source = reader->parts.count > 1;
    }
}

// A thread may be named by one descriptor and have its events under another.
static void name_track(struct perfetto_reader *reader, uint32_t index) {
    const struct described_track *track = &reader->tracks.items[index];
    uint32_t in_trace = track->in_trace == NO_INDEX && track->type == THREAD_TRACK
                            ? create_track(reader, &(struct packet_event){.track = index})
                            : track->in_trace;
    if (in_trace != NO_INDEX && track->name != EMPTY_STRING) {
        struct naming *naming = builder_track_naming(reader->builder, in_trace);
        naming->name = commit_string(reader, track->name);
        naming->sort_index = track->is_noted ? index : 0;
    }
}

// Counters belong to processes, so one of a thread says which.
static void spell_counter(const struct perfetto_reader *reader, uint32_t index,
                          struct buffer *name) {
    const struct described_track *owner = find_owner(reader, index);
    struct text own = local_text(&reader->strings, reader->tracks.items[index].name);
    buffer_append(name, own.length > 0 ? own : TEXT("counter"));
    if (owner->type == THREAD_TRACK) {
        struct text thread = local_text(&reader->strings, owner->name);
        buffer_printf(name, " (%s %" PRIu64 ")", thread.length > 0 ? thread.bytes : "thread",
                      owner->own_id);
    }
}

// Tracks that share a process and a name are still different series, so they are numbered.
static void add_counter(struct perfetto_reader *reader, uint32_t index, struct map *repeats) {
    struct builder *builder = reader->builder;
    const struct counter_state *state = &reader->tracks.items[index].counter;
    uint32_t process = place_process(reader, index);
    struct buffer *name = &reader->scratch;
    name->length = 0;
    spell_counter(reader, index, name);
    uint32_t *count = map_at(repeats, process, builder_string(builder, buffer_text(name)));
    *count = *count == NO_INDEX ? 1 : *count + 1;
    if (*count > 1) {
        buffer_printf(name, " #%" PRIu32, *count);
    }
    uint32_t counter =
        builder_counter(builder, process, builder_string(builder, buffer_text(name)), state->unit);
    for (size_t sample = 0; sample < state->samples.count; sample++) {
        builder_add_sample(builder, counter, state->samples.items[sample]);
    }
}

void tracks_finish(struct perfetto_reader *reader) {
    struct map repeats = {0};
    for (uint32_t index = 0; index < reader->tracks.count; index++) {
        struct described_track *track = &reader->tracks.items[index];
        (track->type == PROCESS_TRACK ? name_process : name_track)(reader, index);
        if (track->counter.samples.count > 0) {
            add_counter(reader, index, &repeats);
            array_free(track->counter.samples);
        }
    }
}
