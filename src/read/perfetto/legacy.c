// The legacy part of a TrackEvent, in which Chrome keeps the phases of its JSON.
#include "read/perfetto/decoding.h"

// Each argument is a series, named "name.key".
static void decode_legacy_counter(struct decoding *decoding) {
    struct perfetto_reader *reader = decoding->reader;
    decoding_read_names(decoding);
    ARRAY_EACH (const struct text, annotation, reader->repeated.annotations) {
        string_id key;
        double value;
        if (annotation_number(reader, decoding->sequence, *annotation, &key, &value)) {
            decoding_submit_sample(
                decoding, track_of_series(reader, decoding->event.track, decoding->name, key),
                value);
        } else {
            report(reader, ISSUE_UNUSED_VALUE);
        }
    }
}

static event_id legacy_id(const struct decoding *decoding) {
    const struct numbers *legacy = &decoding->legacy;
    return id_of(decoding, get(legacy, LEGACY_UNSCOPED_ID) | get(legacy, LEGACY_LOCAL_ID) |
                               get(legacy, LEGACY_GLOBAL_ID));
}

static void decode_legacy_async(struct decoding *decoding, enum action action) {
    if (!has(&decoding->fields, EVENT_TRACK)) {
        decoding->event.id = legacy_id(decoding);
        decoding->event.placement =
            has(&decoding->legacy, LEGACY_LOCAL_ID) ? ON_LOCAL_LANE : ON_GLOBAL_LANE;
    }
    decoding_submit_slice(decoding, action);
}

static void decode_legacy_flow(struct decoding *decoding, enum flow_phase phase) {
    struct packet_event *event = &decoding->event;
    decoding_read_names(decoding);
    event->action = ADD_FLOW_POINT;
    event->label = decoding_find_label(decoding->reader, event, NO_LABEL_WORDS);
    event->flow.id = legacy_id(decoding);
    event->flow.phase = (uint8_t)phase;
    event->flow.frees_id = false;
    event->flow.is_local = has(&decoding->legacy, LEGACY_LOCAL_ID);
    event->flow.binds_to_next =
        phase == FLOW_END && !get(&decoding->legacy, LEGACY_BINDS_ENCLOSING);
    event_submit(decoding->reader, event);
}

static void decode_legacy_complete(struct decoding *decoding) {
    int64_t duration_ns = clocks_scale(get(&decoding->legacy, LEGACY_DURATION_US), MICROSECOND);
    if (duration_ns < 0 || duration_ns > LONGEST_DURATION_NS) {
        drop(decoding, duration_ns < 0 ? ISSUE_NEGATIVE_DURATION : ISSUE_DURATION_OUT_OF_RANGE);
        return;
    }
    decoding->event.duration_ns =
        has(&decoding->legacy, LEGACY_DURATION_US) ? duration_ns : DURATION_OPEN;
    decoding_submit_slice(decoding, ADD_SPAN);
}

static void decode_legacy_instant(struct decoding *decoding) {
    uint64_t scope = get(&decoding->legacy, LEGACY_SCOPE);
    decoding->event.placement = scope == LEGACY_GLOBAL_SCOPE    ? ON_WHOLE_TRACE
                                : scope == LEGACY_PROCESS_SCOPE ? ON_ITS_PROCESS
                                                                : ON_ITS_TRACK;
    decoding_submit_slice(decoding, ADD_INSTANT);
}

void decoding_submit_legacy(struct decoding *decoding, uint64_t phase) {
    switch (phase) {
    case 'B':
    case 'E':
        decoding_submit_slice(decoding, phase == 'B' ? BEGIN_SPAN : END_SPAN);
        break;
    case 'X':
        decode_legacy_complete(decoding);
        break;
    case 'i':
    case 'I':
    case 'R':
        decode_legacy_instant(decoding);
        break;
    case 'b':
    case 'S':
        decode_legacy_async(decoding, BEGIN_SPAN);
        break;
    case 'e':
    case 'F':
        decode_legacy_async(decoding, END_SPAN);
        break;
    case 'n':
    case 'T':
    case 'p':
        decode_legacy_async(decoding, ADD_INSTANT);
        break;
    case 's':
    case 't':
    case 'f':
        decode_legacy_flow(decoding, phase == 's'   ? FLOW_START
                                     : phase == 't' ? FLOW_STEP
                                                    : FLOW_END);
        break;
    case 'C':
        decode_legacy_counter(decoding);
        break;
    default:
        drop(decoding, ISSUE_UNUSED_EVENT_KIND);
    }
}
