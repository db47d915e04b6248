// Sorts the fields of a TrackEvent, and counts those that weft has no use for.
#include "read/perfetto/decoding.h"

#define BIT(field) (UINT64_C(1) << (field))

static const uint64_t used_event_numbers =
    BIT(EVENT_DELTA_US) | BIT(EVENT_TYPE) | BIT(EVENT_NAME_ID) | BIT(EVENT_TRACK) |
    BIT(EVENT_ABSOLUTE_US) | BIT(EVENT_VALUE) | BIT(EVENT_LOCATION_ID) | BIT(EVENT_DOUBLE_VALUE);

static const uint64_t used_legacy_numbers =
    BIT(LEGACY_NAME_ID) | BIT(LEGACY_PHASE) | BIT(LEGACY_DURATION_US) | BIT(LEGACY_UNSCOPED_ID) |
    BIT(LEGACY_BIND_ID) | BIT(LEGACY_LOCAL_ID) | BIT(LEGACY_GLOBAL_ID) |
    BIT(LEGACY_BINDS_ENCLOSING) | BIT(LEGACY_FLOW_DIRECTION) | BIT(LEGACY_SCOPE) |
    BIT(LEGACY_PROCESS) | BIT(LEGACY_THREAD);

// Takes the field if it is among those that are used, and otherwise counts it.
static inline void set(const struct decoding *decoding, struct numbers *numbers, uint64_t used,
                       const struct protobuf_field *field) {
    if (field->number < COUNT_OF(numbers->values) && used & BIT(field->number)) {
        numbers->present |= BIT(field->number);
        numbers->values[field->number] = field->value;
    } else {
        report(decoding->reader, ISSUE_UNUSED_FIELD);
    }
}

static inline void take_field(struct decoding *decoding, const struct protobuf_field *field) {
    struct repeated_fields *repeated = &decoding->reader->repeated;
    switch (field->number) {
    case EVENT_ANNOTATION:
        array_push(repeated->annotations, field->text);
        break;
    case EVENT_CATEGORY:
        array_push(repeated->categories, field->text);
        break;
    case EVENT_CATEGORY_ID:
        numbers_add(&repeated->category_ids, field, WIRE_VARINT);
        break;
    case EVENT_FLOW:
    case EVENT_OLD_FLOW:
        numbers_add(&repeated->flows, field,
                    field->number == EVENT_FLOW ? WIRE_FIXED64 : WIRE_VARINT);
        break;
    case EVENT_ENDED_FLOW:
    case EVENT_OLD_ENDED_FLOW:
        numbers_add(&repeated->ended_flows, field,
                    field->number == EVENT_ENDED_FLOW ? WIRE_FIXED64 : WIRE_VARINT);
        break;
    case EVENT_EXTRA_TRACK:
        numbers_add(&repeated->counter_tracks.integers, field, WIRE_VARINT);
        break;
    case EVENT_EXTRA_DOUBLE_TRACK:
        numbers_add(&repeated->counter_tracks.doubles, field, WIRE_VARINT);
        break;
    case EVENT_EXTRA_VALUE:
        numbers_add(&repeated->counter_values.integers, field, WIRE_VARINT);
        break;
    case EVENT_EXTRA_DOUBLE_VALUE:
        numbers_add(&repeated->counter_values.doubles, field, WIRE_FIXED64);
        break;
    case EVENT_NAME:
        decoding->name_text = field->text;
        break;
    case EVENT_LEGACY:
        decoding->legacy_message = field->text;
        break;
    case EVENT_LOCATION:
        decoding->location = field->text;
        check_location(decoding->reader, field->text);
        break;
    case EVENT_TASK:
        decoding->task = field->text;
        break;
    default:
        set(decoding, &decoding->fields, used_event_numbers, field);
    }
}

bool decoding_take_fields(struct decoding *decoding, struct text message) {
    struct repeated_fields *repeated = &decoding->reader->repeated;
    repeated->annotations.count = repeated->categories.count = repeated->category_ids.count = 0;
    repeated->flows.count = repeated->ended_flows.count = 0;
    repeated->counter_tracks.integers.count = repeated->counter_tracks.doubles.count = 0;
    repeated->counter_values.integers.count = repeated->counter_values.doubles.count = 0;
    decoding->fields.present = decoding->legacy.present = 0;
    decoding->name_text = decoding->legacy_message = decoding->location = decoding->task = TEXT("");
    struct byte_reader bytes = bytes_of(message);
    for (struct protobuf_field field; protobuf_next(&bytes, &field);) {
        take_field(decoding, &field);
    }
    struct byte_reader legacy = bytes_of(decoding->legacy_message);
    for (struct protobuf_field field; protobuf_next(&legacy, &field);) {
        set(decoding, &decoding->legacy, used_legacy_numbers, &field);
    }
    return !bytes.has_failed && !legacy.has_failed;
}
