// Turns one TrackEvent into events, taking from its sequence all that a later packet could change.
#include "read/perfetto/decoding.h"
#include "read/vocabulary/vocabulary.h"

// Old events carry their own time, in microseconds of the monotonic clock.
static bool read_time(struct decoding *decoding) {
    struct sequence *sequence = decoding->sequence;
    int64_t time_us = (int64_t)get(&decoding->fields, EVENT_ABSOLUTE_US);
    if (has(&decoding->fields, EVENT_DELTA_US)) {
        if (sequence->old_time_us == UNKNOWN) {
            return drop(decoding, ISSUE_LOST_CONTEXT);
        }
        int64_t delta_us = (int64_t)get(&decoding->fields, EVENT_DELTA_US);
        time_us = sequence->old_time_us = add_saturating(sequence->old_time_us, delta_us);
    } else if (time_us == 0) {
        return decoding->event.time_ns != UNKNOWN || drop(decoding, ISSUE_MALFORMED_EVENT);
    }
    decoding->event.time_ns = clocks_scale((uint64_t)time_us, MICROSECOND);
    decoding->event.clock = clocks_find(&decoding->reader->clocks, MONOTONIC_TIME, sequence->id);
    return true;
}

static uint32_t find_track(const struct decoding *decoding) {
    struct perfetto_reader *reader = decoding->reader;
    const struct sequence *sequence = decoding->sequence;
    const struct numbers *legacy = &decoding->legacy;
    uint32_t track = has(&decoding->fields, EVENT_TRACK)
                         ? track_find(reader, get(&decoding->fields, EVENT_TRACK))
                     : sequence->default_track != NO_INDEX ? sequence->default_track
                     : sequence->old_thread != NO_INDEX    ? sequence->old_thread
                                                           : track_find(reader, GLOBAL_TRACK);
    if (!has(legacy, LEGACY_PROCESS) && !has(legacy, LEGACY_THREAD)) {
        return track;
    }
    uint64_t process = has(legacy, LEGACY_PROCESS) ? get(legacy, LEGACY_PROCESS)
                                                   : reader->tracks.items[track].process_id;
    return track_of_thread(reader, process,
                           has(legacy, LEGACY_THREAD) ? get(legacy, LEGACY_THREAD) : process);
}

static string_id look_up(const struct decoding *decoding, unsigned table, uint64_t id) {
    return id == 0 ? EMPTY_STRING
                   : sequence_look_up(decoding->reader, decoding->sequence, table, id);
}

// Several are joined with commas, as in JSON.
static string_id find_category(const struct decoding *decoding) {
    struct perfetto_reader *reader = decoding->reader;
    const number_array *ids = &reader->repeated.category_ids;
    size_t count = ids->count + reader->repeated.categories.count;
    if (count == ids->count && count <= 1) {
        return count == 0 ? EMPTY_STRING : look_up(decoding, INTERNED_CATEGORY, ids->items[0]);
    }
    reader->scratch.length = 0;
    for (size_t index = 0; index < count; index++) {
        buffer_append(&reader->scratch, text_of(index > 0 ? "," : ""));
        buffer_append(&reader->scratch,
                      index < ids->count
                          ? local_text(&reader->strings,
                                       look_up(decoding, INTERNED_CATEGORY, ids->items[index]))
                          : reader->repeated.categories.items[index - ids->count]);
    }
    return intern_text(reader, buffer_text(&reader->scratch));
}

void decoding_read_names(struct decoding *decoding) {
    uint64_t id = get(&decoding->fields, EVENT_NAME_ID);
    decoding->name =
        decoding->name_text.length > 0
            ? intern_text(decoding->reader, decoding->name_text)
            : look_up(decoding, INTERNED_NAME, id ? id : get(&decoding->legacy, LEGACY_NAME_ID));
    decoding->category = find_category(decoding);
    decoding->event.name = commit_string(decoding->reader, decoding->name);
    decoding->event.category = commit_string(decoding->reader, decoding->category);
}

static uint32_t create_label(struct builder *builder, const struct packet_event *event,
                             struct label_words words) {
    struct label label = {event->name, event->category,
                          vocabulary_kind_of_category(builder_text(builder, event->name),
                                                      builder_text(builder, event->category))};
    return event_label(builder, exchange_restate(label, words));
}

uint32_t decoding_find_label(struct perfetto_reader *reader, const struct packet_event *event,
                             struct label_words words) {
    uint64_t restated = 0;
    if (words.kind.length > 0 || words.role.length > 0 || words.cache.length > 0) {
        struct label stated = exchange_restate((struct label){.kind = SPAN_KIND_COUNT}, words);
        restated = map_pack(stated.kind + 1, stated.role << 8 | stated.cache);
    }
    uint32_t *label = map_at(&reader->labels, map_pack(event->name, event->category), restated);
    if (*label == NO_INDEX) {
        *label = create_label(reader->builder, event, words);
    }
    return *label;
}

static struct text look_up_location(const struct decoding *decoding, uint64_t id) {
    return local_text(&decoding->reader->strings, look_up(decoding, INTERNED_LOCATION, id));
}

static struct annotated read_arguments(struct decoding *decoding) {
    struct perfetto_reader *reader = decoding->reader;
    struct annotated annotated = annotations_decode(reader, decoding->sequence);
    uint64_t location = get(&decoding->fields, EVENT_LOCATION_ID);
    if (location != 0 || decoding->location.length > 0) {
        location_decode(reader, "source",
                        location ? look_up_location(decoding, location) : decoding->location);
    }
    if (decoding->task.length > 0) {
        location = protobuf_find(decoding->task, TASK_LOCATION_ID).value;
        location_decode(reader, "task.posted_from", look_up_location(decoding, location));
    }
    decoding->event.arguments = builder_end_arguments(reader->builder);
    return annotated;
}

static bool starts_span(enum action action) {
    return action == ADD_SPAN || action == BEGIN_SPAN;
}

// These flows go by their ids alone, so they share a label.
static void submit_flow_point(const struct decoding *decoding, uint64_t id, enum flow_phase phase) {
    struct perfetto_reader *reader = decoding->reader;
    struct packet_event point = decoding->event;
    point.action = ADD_FLOW_POINT;
    point.label = decoding_find_label(reader, &(struct packet_event){0}, NO_LABEL_WORDS);
    point.flow.id = id_of(decoding, id);
    point.flow.phase = (uint8_t)phase;
    point.flow.binds_to_next = starts_span(decoding->event.action);
    point.flow.frees_id = phase == FLOW_END;
    point.flow.is_local = false;
    event_submit(reader, &point);
}

static void drop_launch_arrows(const struct perfetto_reader *reader, number_array *flows) {
    ARRAY_KEEP(uint64_t, flow, *flows, *flow == 0 || *flow > reader->launch_arrows);
}

// Spans often start in the same microsecond, so a flow's is named by a handle and not by its time.
static void submit_with_flows(struct decoding *decoding) {
    struct perfetto_reader *reader = decoding->reader;
    number_array *flows = &reader->repeated.flows, *ended = &reader->repeated.ended_flows;
    uint64_t direction = get(&decoding->legacy, LEGACY_FLOW_DIRECTION);
    drop_launch_arrows(reader, flows);
    drop_launch_arrows(reader, ended);
    if (flows->count + ended->count + (direction != 0) > 0 && starts_span(decoding->event.action) &&
        decoding->event.correlation == NO_ID) {
        decoding->event.correlation = handle_as_correlation(builder_span_handle(reader->builder));
    }
    event_submit(reader, &decoding->event);
    for (size_t index = 0; index < flows->count; index++) {
        submit_flow_point(decoding, flows->items[index], FLOW_STEP);
    }
    for (size_t index = 0; index < ended->count; index++) {
        submit_flow_point(decoding, ended->items[index], FLOW_END);
    }
    if (direction != 0) {
        submit_flow_point(decoding, get(&decoding->legacy, LEGACY_BIND_ID),
                          direction == LEGACY_FLOW_OUT  ? FLOW_START
                          : direction == LEGACY_FLOW_IN ? FLOW_END
                                                        : FLOW_STEP);
    }
}

void decoding_submit_slice(struct decoding *decoding, enum action action) {
    struct packet_event *event = &decoding->event;
    decoding_read_names(decoding);
    struct annotated annotated = read_arguments(decoding);
    event->action = action;
    event->correlation = starts_span(action) ? annotated.correlation : NO_ID;
    if (action != END_SPAN) {
        event->label = decoding_find_label(decoding->reader, event, annotated.words);
    }
    if (action == BEGIN_SPAN && annotated.is_unfinished) {
        report(decoding->reader, ISSUE_UNCLOSED_SPAN);
        event->duration_ns = DURATION_AT_LEAST(0);
    } else if (action == ADD_INSTANT && annotated.hit_count != UNKNOWN) {
        event->action = ADD_HITS;
        event->hit_count = annotated.hit_count;
    }
    submit_with_flows(decoding);
}

void decoding_submit_sample(const struct decoding *decoding, uint32_t track, double value) {
    event_submit(decoding->reader,
                 &(struct packet_event){decoding->event.time_ns, decoding->event.clock, track,
                                        ADD_SAMPLE, .id = decoding->sequence->generation,
                                        .value = value});
}

static void submit_extra_samples(const struct decoding *decoding, bool are_doubles) {
    struct perfetto_reader *reader = decoding->reader;
    const struct extra_counters *sets[] = {&reader->repeated.counter_values,
                                           &reader->repeated.counter_tracks,
                                           &decoding->sequence->default_counters};
    const number_array *values = are_doubles ? &sets[0]->doubles : &sets[0]->integers;
    const number_array *tracks = are_doubles ? &sets[1]->doubles : &sets[1]->integers;
    if (tracks->count == 0) {
        tracks = are_doubles ? &sets[2]->doubles : &sets[2]->integers;
    }
    if (values->count > tracks->count) {
        report(reader, ISSUE_DANGLING_REFERENCE);
    }
    for (size_t index = 0; index < values->count && index < tracks->count; index++) {
        uint64_t bits = values->items[index];
        decoding_submit_sample(decoding, track_find(reader, tracks->items[index]),
                               are_doubles ? protobuf_double(bits) : (double)(int64_t)bits);
    }
}

static void decode_counter(const struct decoding *decoding) {
    const struct numbers *fields = &decoding->fields;
    decoding_submit_sample(decoding, decoding->event.track,
                           has(fields, EVENT_DOUBLE_VALUE)
                               ? protobuf_double(get(fields, EVENT_DOUBLE_VALUE))
                               : (double)(int64_t)get(fields, EVENT_VALUE));
}

void event_decode(struct perfetto_reader *reader, struct sequence *sequence, struct text message,
                  int64_t time_ns, uint32_t clock) {
    static const enum action actions[] = {
        [SLICE_BEGIN] = BEGIN_SPAN, [SLICE_END] = END_SPAN, [SLICE_INSTANT] = ADD_INSTANT};
    struct decoding decoding; // too large to clear for each event
    decoding.reader = reader;
    decoding.sequence = sequence;
    decoding.event = (struct packet_event){time_ns, clock, .correlation = NO_ID};
    if (!(decoding_take_fields(&decoding, message) || drop(&decoding, ISSUE_MALFORMED_EVENT)) ||
        !read_time(&decoding)) {
        return;
    }
    decoding.event.track = find_track(&decoding);
    if (reader->repeated.counter_values.integers.count > 0) {
        submit_extra_samples(&decoding, false);
    }
    if (reader->repeated.counter_values.doubles.count > 0) {
        submit_extra_samples(&decoding, true);
    }
    uint64_t type = get(&decoding.fields, EVENT_TYPE);
    if (type == COUNTER_SAMPLE) {
        decode_counter(&decoding);
    } else if (type >= SLICE_BEGIN && type <= SLICE_INSTANT) {
        decoding_submit_slice(&decoding, actions[type]);
    } else {
        decoding_submit_legacy(&decoding, type == 0 ? get(&decoding.legacy, LEGACY_PHASE) : 0);
    }
}
