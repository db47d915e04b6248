// The state that a writer's packets share: interned strings and defaults.
#include "base/unicode.h"
#include "read/perfetto/state.h"

string_id intern_text(struct perfetto_reader *reader, struct text bytes) {
    if (unicode_is_valid(bytes)) {
        return local_intern(&reader->strings, bytes);
    }
    report(reader, ISSUE_INVALID_UTF8);
    struct buffer repaired = {0};
    unicode_append_repaired(&repaired, bytes);
    string_id id = local_intern(&reader->strings, buffer_text(&repaired));
    buffer_free(&repaired);
    return id;
}

void check_text(struct perfetto_reader *reader, struct text bytes) {
    if (!unicode_is_valid(bytes)) {
        report(reader, ISSUE_INVALID_UTF8);
    }
}

void check_location(struct perfetto_reader *reader, struct text location) {
    check_text(reader, protobuf_find(location, LOCATION_FILE).text);
    check_text(reader, protobuf_find(location, LOCATION_FUNCTION).text);
}

void numbers_add(number_array *numbers, const struct protobuf_field *field, enum wire_type type) {
    if (field->type != WIRE_TEXT) {
        array_push(*numbers, field->value);
    }
    for (struct byte_reader packed = bytes_of(field->text); bytes_left(&packed) > 0;) {
        uint64_t value =
            type == WIRE_FIXED64 ? bytes_fixed(&packed, sizeof value) : bytes_varint(&packed);
        array_push(*numbers, value);
    }
}

static void forget_defaults(struct sequence *sequence) {
    sequence->default_clock = sequence->default_track = NO_INDEX;
    sequence->default_counters.integers.count = sequence->default_counters.doubles.count = 0;
}

void sequence_clear(struct perfetto_reader *reader, struct sequence *sequence) {
    map_free(&sequence->interned);
    forget_defaults(sequence);
    sequence->generation = ++reader->generations;
    sequence->old_time_us = UNKNOWN;
}

struct sequence *sequence_find(struct perfetto_reader *reader, uint64_t id) {
    uint32_t *index = map_at(&reader->sequence_indices, id, 0);
    if (*index == NO_INDEX) {
        *index = (uint32_t)reader->sequences.count;
        array_push(reader->sequences, (struct sequence){id, .old_thread = NO_INDEX});
        sequence_clear(reader, &array_last(reader->sequences));
    }
    return &reader->sequences.items[*index];
}

void sequence_set_defaults(struct perfetto_reader *reader, struct sequence *sequence,
                           struct text defaults) {
    forget_defaults(sequence);
    uint64_t clock = protobuf_find(defaults, PACKET_CLOCK).value;
    if (clock != 0) {
        sequence->default_clock = clocks_find(&reader->clocks, clock, sequence->id);
    }
    struct byte_reader bytes = bytes_of(protobuf_find(defaults, PACKET_EVENT).text);
    for (struct protobuf_field field; protobuf_next(&bytes, &field);) {
        if (field.number == EVENT_TRACK) {
            sequence->default_track = track_find(reader, field.value);
        } else if (field.number == EVENT_EXTRA_TRACK) {
            numbers_add(&sequence->default_counters.integers, &field, WIRE_VARINT);
        } else if (field.number == EVENT_EXTRA_DOUBLE_TRACK) {
            numbers_add(&sequence->default_counters.doubles, &field, WIRE_VARINT);
        }
    }
    if (bytes.has_failed || !protobuf_is_sound(defaults)) {
        report(reader, ISSUE_DAMAGED_PACKET);
    }
}

// A location has several parts, so its whole message is kept, to be decoded if it is ever shown.
void sequence_intern(struct perfetto_reader *reader, struct sequence *sequence, struct text data) {
    struct byte_reader bytes = bytes_of(data);
    for (struct protobuf_field entry; protobuf_next(&bytes, &entry);) {
        if (entry.number == INTERNED_LOCATION) {
            check_location(reader, entry.text);
        }
        if (entry.number <= INTERNED_LOCATION || entry.number == INTERNED_TEXT) {
            string_id text = entry.number == INTERNED_LOCATION
                                 ? local_intern(&reader->strings, entry.text)
                                 : intern_text(reader, protobuf_find(entry.text, ENTRY_TEXT).text);
            uint64_t id = protobuf_find(entry.text, ENTRY_ID).value;
            *map_at(&sequence->interned, id, entry.number) = text;
        }
    }
    if (bytes.has_failed) {
        report(reader, ISSUE_DAMAGED_PACKET);
    }
}
