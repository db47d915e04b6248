// A capture's integrity, in the formats logfmt and jsonl.
#include "questions/gpu/gpu.h"

static void write_sequence(struct fields *fields, const char *key, uint64_t sequence) {
    if (sequence == 0) {
        fields_word(fields, key, NULL);
    } else {
        fields_unsigned(fields, key, sequence);
    }
}

static void write_flight(struct fields *fields, const struct flight_report *report) {
    fields_word(fields, "policy", report->stops_when_full ? "stop_when_full" : "overwrite_oldest");
    fields_word(fields, "state", report->is_full ? "full" : "accepting");
    fields_unsigned(fields, "capacity_bytes", report->capacity_bytes);
    fields_unsigned(fields, "retained_bytes", report->retained_bytes);
    fields_unsigned(fields, "event_capacity_bytes", report->event_capacity_bytes);
    fields_unsigned(fields, "writer_capacity_bytes", report->writer_capacity_bytes);
    fields_unsigned(fields, "observed_events", report->observed);
    fields_unsigned(fields, "stored_events", report->stored);
    fields_unsigned(fields, "retained_events", report->retained);
    fields_unsigned(fields, "overwritten_events", report->overwritten);
    fields_unsigned(fields, "dropped_events", report->dropped);
    fields_unsigned(fields, "oversized_events", report->oversized);
    fields_unsigned(fields, "partial_event_bytes", report->partial_event_bytes);
    fields_boolean(fields, "discarding_oversized_event", report->is_discarding);
}

static void write_text(struct buffer *out, const struct capture *capture) {
    const struct capture_verdict *verdict = &capture_verdicts[capture_status(capture)];
    struct fields fields = fields_begin(out, false, "tracy");
    fields_word(&fields, "capture_integrity", verdict->status);
    fields_unsigned(&fields, "events", capture->events);
    fields_unsigned(&fields, "sequenced_events", capture->events - capture->unsequenced);
    fields_unsigned(&fields, "unsequenced_events", capture->unsequenced);
    fields_unsigned(&fields, "sequence_gaps", capture->gaps);
    fields_unsigned(&fields, "missing_sequence_events", capture->missing);
    fields_unsigned(&fields, "sequence_regressions", capture->regressions);
    fields_unsigned(&fields, "start_events", capture->starts);
    fields_unsigned(&fields, "stop_events", capture->stops);
    fields_unsigned(&fields, "unbalanced_events", capture->unbalanced);
    write_sequence(&fields, "first_sequence", capture->first_sequence);
    write_sequence(&fields, "last_sequence", capture->last_sequence);
    write_sequence(&fields, "start_sequence", capture->start_sequence);
    write_sequence(&fields, "stop_sequence", capture->stop_sequence);
    fields_end(&fields);
    if (capture->flight.is_present) {
        fields = fields_begin(out, false, "tracy flight");
        write_flight(&fields, &capture->flight);
        fields_end(&fields);
    }
    if (verdict->message) {
        fields = fields_begin(out, false, "tracy capture");
        fields_word(&fields, "caveat", verdict->status);
        fields_word(&fields, "action", verdict->action);
        fields_text(&fields, "message", text_of(verdict->message));
        fields_end(&fields);
    }
}

static void write_json(struct fields *fields, const struct capture *capture) {
    const struct capture_verdict *verdict = &capture_verdicts[capture_status(capture)];
    json_open_object(&fields->json, "capture_integrity");
    fields_word(fields, "method", "tracy_event_sequence_and_lifecycle_v1");
    fields_word(fields, "status", verdict->status);
    fields_word(fields, "action", verdict->action);
    fields_word(fields, "message", verdict->message);
    fields_unsigned(fields, "event_count", capture->events);
    fields_unsigned(fields, "sequenced_event_count", capture->events - capture->unsequenced);
    fields_unsigned(fields, "unsequenced_event_count", capture->unsequenced);
    write_sequence(fields, "first_sequence", capture->first_sequence);
    write_sequence(fields, "last_sequence", capture->last_sequence);
    fields_unsigned(fields, "sequence_gap_count", capture->gaps);
    fields_unsigned(fields, "missing_sequence_event_count", capture->missing);
    fields_unsigned(fields, "sequence_regression_count", capture->regressions);
    fields_unsigned(fields, "start_event_count", capture->starts);
    fields_unsigned(fields, "stop_event_count", capture->stops);
    fields_unsigned(fields, "unbalanced_event_count", capture->unbalanced);
    write_sequence(fields, "start_sequence", capture->start_sequence);
    write_sequence(fields, "stop_sequence", capture->stop_sequence);
    if (capture->flight.is_present) {
        json_open_object(&fields->json, "flight_report");
        fields_word(fields, "schema", "tracy.flight/v0");
        write_flight(fields, &capture->flight);
        json_close_object(&fields->json);
    } else {
        fields_word(fields, "flight_report", NULL);
    }
    json_open_array(&fields->json, "limits");
    fields_word(fields, NULL, "Gaps in the sequence give only the least that was lost.");
    fields_word(fields, NULL,
                "A complete capture says nothing of its overhead, or of how typical the run was.");
    json_close_array(&fields->json);
    json_close_object(&fields->json);
}

void capture_finish_line(struct fields *fields, const struct capture *capture) {
    if (fields->is_json) {
        write_json(fields, capture);
        fields_end(fields);
    } else {
        fields_end(fields);
        write_text(fields->json.out, capture);
    }
}
