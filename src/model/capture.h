// Whether a recording is whole, judged from its sequence numbers and its start and stop events.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// A flight recorder's account of itself.
struct flight_report {
    bool is_present;
    bool stops_when_full, is_full, is_discarding;
    uint64_t capacity_bytes, retained_bytes, event_capacity_bytes, writer_capacity_bytes;
    uint64_t observed, stored, retained, overwritten, dropped, oversized; // events
    uint64_t partial_event_bytes;
};

// Zeroed for a format that does not number its events. A sequence number of 0 is none.
struct capture {
    uint64_t events, unsequenced;
    uint64_t gaps, missing, regressions;
    uint64_t starts, stops;
    uint64_t first_sequence, last_sequence, start_sequence, stop_sequence;
    uint64_t unbalanced;       // GPU zones, ends and results without their partners
    int64_t start_ns, last_ns; // on the file's clock; 0 if no event has a time
    struct flight_report flight;
};

// The first that applies is a capture's status.
enum capture_status {
    CAPTURE_NO_EVENTS,
    CAPTURE_NON_MONOTONIC_SEQUENCE,
    CAPTURE_SEQUENCE_GAPS,
    CAPTURE_MISSING_SEQUENCE_METADATA,
    CAPTURE_MULTIPLE_SESSIONS,
    CAPTURE_MISSING_START,
    CAPTURE_MISSING_STOP,
    CAPTURE_NOT_BOUNDED,
    CAPTURE_UNBALANCED,
    CAPTURE_COMPLETE,
};

struct capture_verdict {
    const char *status, *action;
    const char *message; // NULL for a complete capture
    unsigned gravity;    // of several captures, the gravest is reported
};

extern const struct capture_verdict capture_verdicts[CAPTURE_COMPLETE + 1];

enum capture_event {
    CAPTURE_ORDINARY_EVENT,
    CAPTURE_START_EVENT,
    CAPTURE_STOP_EVENT,
};

// Takes every event, in the order of the file.
void capture_add(struct capture *capture, enum capture_event kind, uint64_t sequence,
                 int64_t time_ns);

enum capture_status capture_status(const struct capture *capture);

// Whether its figures agree with one another.
bool flight_report_is_valid(const struct flight_report *report);

struct builder;

// Counts the issues of the current source's capture.
void builder_report_capture(struct builder *builder);
