#include "model/capture.h"

#include "build/builder.h"

#define RECAPTURE "capture_complete_trace_lifecycle"

const struct capture_verdict capture_verdicts[CAPTURE_COMPLETE + 1] = {
    [CAPTURE_NO_EVENTS] = {"no_events", "capture_trace_events",
                           "The file has no events, so there is nothing to report.", .gravity = 9},
    [CAPTURE_NON_MONOTONIC_SEQUENCE] = {"non_monotonic_sequence", "inspect_trace_transport",
                                        "Sequence numbers repeat or go back, so events may be "
                                        "paired wrongly.",
                                        .gravity = 8},
    [CAPTURE_SEQUENCE_GAPS] = {"sequence_gaps", "inspect_loss_counters_or_increase_capacity",
                               "Sequence numbers are skipped, so the figures are lower bounds.",
                               .gravity = 7},
    [CAPTURE_MISSING_SEQUENCE_METADATA] = {"missing_sequence_metadata",
                                           "recapture_with_sequence_metadata",
                                           "Events lack sequence numbers, so a loss would go "
                                           "unseen.",
                                           .gravity = 6},
    [CAPTURE_MULTIPLE_SESSIONS] = {"multiple_trace_sessions", "capture_one_trace_session",
                                   "The file has several starts or stops, so the figures mix "
                                   "runs.",
                                   .gravity = 5},
    [CAPTURE_MISSING_START] = {"missing_start_event", RECAPTURE,
                               "There is no start event, so the beginning may be missing.",
                               .gravity = 4},
    [CAPTURE_MISSING_STOP] = {"missing_stop_event", RECAPTURE,
                              "There is no stop event, so the end may be missing.", .gravity = 3},
    [CAPTURE_NOT_BOUNDED] = {"lifecycle_not_bounded", RECAPTURE,
                             "Events lie outside the start and the stop, so the run has no clear "
                             "bounds.",
                             .gravity = 2},
    [CAPTURE_UNBALANCED] = {"unbalanced_events", "inspect_trace_lifecycles",
                            "Some zones, ends or results lack their partners, and are in no "
                            "duration.",
                            .gravity = 1},
    [CAPTURE_COMPLETE] = {"complete", "none"},
};

static void add_sequence(struct capture *capture, uint64_t sequence) {
    if (sequence <= capture->last_sequence) {
        capture->regressions++;
    } else if (sequence - capture->last_sequence > 1) {
        capture->gaps++;
        capture->missing =
            add_unsigned_saturating(capture->missing, sequence - capture->last_sequence - 1);
    }
    capture->first_sequence = capture->first_sequence ? capture->first_sequence : sequence;
    capture->last_sequence = sequence;
}

void capture_add(struct capture *capture, enum capture_event kind, uint64_t sequence,
                 int64_t time_ns) {
    capture->events++;
    if (sequence == 0) {
        capture->unsequenced++;
    } else {
        add_sequence(capture, sequence);
    }
    if (kind == CAPTURE_START_EVENT && capture->starts++ == 0) {
        capture->start_sequence = sequence;
    } else if (kind == CAPTURE_STOP_EVENT) {
        capture->stops++;
        capture->stop_sequence = sequence;
    }
    if (time_ns != 0) {
        bool is_start = kind == CAPTURE_START_EVENT || capture->start_ns == 0;
        capture->start_ns = is_start ? time_ns : capture->start_ns;
        capture->last_ns = time_ns;
    }
}

static bool has_several_sessions(const struct capture *capture) {
    return capture->starts > 1 || capture->stops > 1;
}

static bool has_stray_events(const struct capture *capture) {
    return (capture->starts > 0 && capture->start_sequence != capture->first_sequence) ||
           (capture->stops > 0 && capture->stop_sequence != capture->last_sequence);
}

enum capture_status capture_status(const struct capture *capture) {
    const bool applies[] = {
        [CAPTURE_NO_EVENTS] = capture->events == 0,
        [CAPTURE_NON_MONOTONIC_SEQUENCE] = capture->regressions > 0,
        [CAPTURE_SEQUENCE_GAPS] = capture->missing > 0,
        [CAPTURE_MISSING_SEQUENCE_METADATA] = capture->unsequenced > 0,
        [CAPTURE_MULTIPLE_SESSIONS] = has_several_sessions(capture),
        [CAPTURE_MISSING_START] = capture->starts == 0,
        [CAPTURE_MISSING_STOP] = capture->stops == 0,
        [CAPTURE_NOT_BOUNDED] = has_stray_events(capture),
        [CAPTURE_UNBALANCED] = capture->unbalanced > 0,
        [CAPTURE_COMPLETE] = true,
    };
    enum capture_status status = 0;
    while (!applies[status]) {
        status++;
    }
    return status;
}

bool flight_report_is_valid(const struct flight_report *report) {
    uint64_t refused = add_unsigned_saturating(report->dropped, report->oversized);
    bool are_sizes_valid = report->capacity_bytes > 0 && report->event_capacity_bytes > 0 &&
                           report->writer_capacity_bytes > 0 &&
                           report->retained_bytes <= report->capacity_bytes &&
                           report->partial_event_bytes <= report->event_capacity_bytes &&
                           (!report->is_discarding || report->partial_event_bytes == 0);
    bool do_counts_add_up =
        add_unsigned_saturating(report->retained, report->overwritten) == report->stored &&
        add_unsigned_saturating(report->stored, refused) == report->observed;
    bool follows_policy = report->stops_when_full ? report->overwritten == 0
                                                  : report->dropped == 0 && !report->is_full;
    return are_sizes_valid && do_counts_add_up && follows_policy;
}

static void report(struct builder *builder, enum issue issue, uint64_t count) {
    builder_report(builder, issue, count > INT64_MAX ? INT64_MAX : (int64_t)count, UNKNOWN);
}

void builder_report_capture(struct builder *builder) {
    struct capture capture = builder_source(builder)->capture;
    report(builder, ISSUE_SEQUENCE_REGRESSION, capture.regressions);
    report(builder, ISSUE_SEQUENCE_GAP, capture.missing);
    report(builder, ISSUE_UNSEQUENCED_EVENT, capture.unsequenced);
    report(builder, ISSUE_MISSING_START, capture.starts == 0);
    report(builder, ISSUE_UNFINISHED_RECORDING, capture.stops == 0);
    report(builder, ISSUE_IRREGULAR_LIFECYCLE,
           has_several_sessions(&capture) || (!capture.unsequenced && has_stray_events(&capture)));
    report(builder, ISSUE_OVERWRITTEN_EVENT, capture.flight.overwritten);
    report(builder, ISSUE_DROPPED_EVENT,
           add_unsigned_saturating(capture.flight.dropped, capture.flight.oversized));
}
