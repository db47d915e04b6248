// The schema of what is drawn on a timeline, and of where it came from.
#include "model/schema_tables.h"

static const char *const promises[] = {
    [PROMISE_UNSTATED] = "unstated",
    [PROMISE_PARTIAL] = "partial",
    [PROMISE_COMPLETE] = "complete",
};

static const char *const severities[] = {
    [SEVERITY_NOTE] = "note",
    [SEVERITY_LOSS] = "loss",
    [SEVERITY_ERROR] = "error",
};

static const char *const track_kinds[] = {
    [TRACK_THREAD] = "thread",
    [TRACK_STREAM] = "stream",
    [TRACK_ASYNC] = "async",
    [TRACK_MARKS] = "marks",
};

const char *const schema_span_kinds[] = {
    [SPAN_PLAIN] = "plain",
    [SPAN_OPERATOR] = "operator",
    [SPAN_ANNOTATION] = "annotation",
    [SPAN_RUNTIME_CALL] = "runtime_call",
    [SPAN_KERNEL] = "kernel",
    [SPAN_COPY] = "copy",
    [SPAN_MEMSET] = "memset",
    [SPAN_DEVICE_ZONE] = "device_zone",
    [SPAN_DEVICE_MARKER] = "device_marker",
};

static const char *const outcomes[] = {
    [CACHE_UNRECORDED] = "unrecorded",
    [CACHE_HIT] = "hit",
    [CACHE_MISS] = "miss",
};

const char *const schema_span_roles[] = {
    [ROLE_ORDINARY] = "ordinary", [ROLE_BLOCKED] = "blocked", [ROLE_CACHE_LOAD] = "cache_load",
    [ROLE_HASHING] = "hashing",   [ROLE_REPEAT] = "repeat",
};

static const char *const units[] = {
    [UNIT_NUMBER] = "number",
    [UNIT_BYTES] = "bytes",
};

static const char *const changes[] = {
    [FRAME_CHANGE_UNKNOWN] = "unknown",
    [FRAME_CHANGED] = "changed",
    [FRAME_UNCHANGED] = "unchanged",
};

static const char *const note_kinds[] = {
    [FRAME_CAUSE] = "cause",
    [FRAME_HOLDER] = "holder",
    [FRAME_COUNTER] = "counter",
};

static const char *const loop_kinds[] = {
    [LOOP_INPUT] = "input",
    [LOOP_SLEEP] = "sleep",
    [LOOP_WAKE] = "wake",
    [LOOP_OTHER] = "other",
};

static const struct column whole[] = {
    {"origin_ns", AT(trace_row, origin_ns), BETWEEN(EARLIEST_TIME_NS, LATEST_TIME_NS)},
    {"duration_ns", AT(trace_row, duration_ns), DURATION},
    {"counts_instructions", AT(trace_row, counts_instructions), BOOLEAN},
    {"gpu_unmatched_ends", AT(trace_row, gpu_faults.unmatched_ends), COUNT},
    {"gpu_unmatched_results", AT(trace_row, gpu_faults.unmatched_results), COUNT},
    {"gpu_duplicate_queries", AT(trace_row, gpu_faults.duplicate_queries), COUNT},
    {"gpu_duplicate_results", AT(trace_row, gpu_faults.duplicate_results), COUNT},
};

static const struct column sources[] = {
    {"path", AT(source, path), STRING},
    {"format", AT(source, format), COLUMN_WORD},
    {"bytes", AT(source, bytes), COUNT},
    {"rank", AT(source, rank), FIGURE},
    {"world_size", AT(source, world_size), FIGURE},
    {"origin_ns", AT(source, origin_ns), INTEGER},
    {"has_tensor_shapes", AT(source, has_tensor_shapes), BOOLEAN},
    {"is_build_unit", AT(source, is_build_unit), BOOLEAN},
    {"has_toolkit_phases", AT(source, has_toolkit_phases), BOOLEAN},
    {"promised_host_time", AT(source, promises[EVIDENCE_HOST_TIME]), ONE_OF(promises)},
    {"promised_device_time", AT(source, promises[EVIDENCE_DEVICE_TIME]), ONE_OF(promises)},
    {"promised_operations", AT(source, promises[EVIDENCE_OPERATIONS]), ONE_OF(promises)},
    {"promised_tensors", AT(source, promises[EVIDENCE_TENSORS]), ONE_OF(promises)},
    {"promised_logical_memory", AT(source, promises[EVIDENCE_LOGICAL_MEMORY]), ONE_OF(promises)},
    {"promised_physical_memory", AT(source, promises[EVIDENCE_PHYSICAL_MEMORY]), ONE_OF(promises)},
    {"promised_gradients", AT(source, promises[EVIDENCE_GRADIENTS]), ONE_OF(promises)},
    {"promised_frames", AT(source, promises[EVIDENCE_FRAMES]), ONE_OF(promises)},
    {"capture_events", AT(source, capture.events), UNSIGNED},
    {"capture_unsequenced", AT(source, capture.unsequenced), UNSIGNED},
    {"capture_gaps", AT(source, capture.gaps), UNSIGNED},
    {"capture_missing", AT(source, capture.missing), UNSIGNED},
    {"capture_regressions", AT(source, capture.regressions), UNSIGNED},
    {"capture_starts", AT(source, capture.starts), UNSIGNED},
    {"capture_stops", AT(source, capture.stops), UNSIGNED},
    {"capture_first_sequence", AT(source, capture.first_sequence), UNSIGNED},
    {"capture_last_sequence", AT(source, capture.last_sequence), UNSIGNED},
    {"capture_start_sequence", AT(source, capture.start_sequence), UNSIGNED},
    {"capture_stop_sequence", AT(source, capture.stop_sequence), UNSIGNED},
    {"capture_unbalanced", AT(source, capture.unbalanced), UNSIGNED},
    {"capture_start_ns", AT(source, capture.start_ns), INTEGER},
    {"capture_last_ns", AT(source, capture.last_ns), INTEGER},
    {"flight_is_present", AT(source, capture.flight.is_present), BOOLEAN},
    {"flight_stops_when_full", AT(source, capture.flight.stops_when_full), BOOLEAN},
    {"flight_is_full", AT(source, capture.flight.is_full), BOOLEAN},
    {"flight_is_discarding", AT(source, capture.flight.is_discarding), BOOLEAN},
    {"flight_capacity_bytes", AT(source, capture.flight.capacity_bytes), UNSIGNED},
    {"flight_retained_bytes", AT(source, capture.flight.retained_bytes), UNSIGNED},
    {"flight_event_capacity_bytes", AT(source, capture.flight.event_capacity_bytes), UNSIGNED},
    {"flight_writer_capacity_bytes", AT(source, capture.flight.writer_capacity_bytes), UNSIGNED},
    {"flight_observed", AT(source, capture.flight.observed), UNSIGNED},
    {"flight_stored", AT(source, capture.flight.stored), UNSIGNED},
    {"flight_retained", AT(source, capture.flight.retained), UNSIGNED},
    {"flight_overwritten", AT(source, capture.flight.overwritten), UNSIGNED},
    {"flight_dropped", AT(source, capture.flight.dropped), UNSIGNED},
    {"flight_oversized", AT(source, capture.flight.oversized), UNSIGNED},
    {"flight_partial_event_bytes", AT(source, capture.flight.partial_event_bytes), UNSIGNED},
};

static const struct column health[] = {
    {"code", AT(health_row, code), COLUMN_WORD},
    {"severity", AT(health_row, severity), ONE_OF(severities)},
    {"count", AT(health_row, tally.count), COUNT},
    {"file", AT(health_row, tally.file), STRING},
    {"first_offset", AT(health_row, tally.first_offset), FIGURE},
};

static const struct column processes[] = {
    {"source", AT(process, source), ROW_OF(SOURCES)},
    {"side", AT(process, side), AS_SIDE},
    {"pid", AT(process, id), STRING},
    {"name", AT(process, name), STRING},
    {"detail", AT(process, detail), STRING},
    {"has_own_clock", AT(process, has_own_clock), BOOLEAN},
};

static const struct column tracks[] = {
    {"process", AT(track, process), ROW_OF(PROCESSES)},
    {"kind", AT(track, kind), ONE_OF(track_kinds)},
    {"name", AT(track, name), STRING},
    {"tid", AT(track, id), STRING},
};

static const struct column labels[] = {
    {"name", AT(label, name), STRING},
    {"category", AT(label, category), STRING},
    {"kind", AT(label, kind), ONE_OF(schema_span_kinds)},
    {"role", AT(label, role), ONE_OF(schema_span_roles)},
    {"cache", AT(label, cache), ONE_OF(outcomes)},
};

static const struct column spans[] = {
    {"track", AT(span_row, track), ROW_OF(TRACKS)},
    {"label", AT(span_row, label), ROW_OF(LABELS)},
    {"start_ns", AT(span_row, start_ns), INTEGER},
    {"duration_ns", AT(span_row, duration_ns), DURATION},
    {"is_unfinished", AT(span_row, flags), BIT(SPAN_UNFINISHED)},
    {"launch", AT(span_row, launch), ROW_OF(SPANS), OR_NONE},
    {"arguments", AT(span_row, arguments), COLUMN_ARGUMENTS},
};

static const struct column steps[] = {
    {"source", AT(step, source), ROW_OF(SOURCES)},
    {"number", AT(step, number), INTEGER},
    {"span", AT(step, span), ROW_OF(SPANS)},
};

static const struct column instants[] = {
    {"track", AT(instant, track), ROW_OF(TRACKS)},
    {"label", AT(instant, label), ROW_OF(LABELS)},
    {"time_ns", AT(instant, time_ns), TIME},
    {"arguments", AT(instant, arguments), COLUMN_ARGUMENTS},
};

static const struct column hits[] = {
    {"track", AT(cache_hits, track), ROW_OF(TRACKS), OR_NONE},
    {"label", AT(cache_hits, label), ROW_OF(LABELS)},
    {"time_ns", AT(cache_hits, time_ns), TIME, OR_NONE},
    {"count", AT(cache_hits, count), COUNT},
    {"arguments", AT(cache_hits, arguments), COLUMN_ARGUMENTS},
};

static const struct column flows[] = {
    {"label", AT(flow, label), ROW_OF(LABELS)},
    {"from_track", AT(flow, from.track), ROW_OF(TRACKS)},
    {"from_span", AT(flow, from.span), ROW_OF(SPANS), OR_NONE},
    {"from_ns", AT(flow, from.time_ns), TIME},
    {"to_track", AT(flow, to.track), ROW_OF(TRACKS)},
    {"to_span", AT(flow, to.span), ROW_OF(SPANS), OR_NONE},
    {"to_ns", AT(flow, to.time_ns), TIME},
};

static const struct column counters[] = {
    {"process", AT(counter, process), ROW_OF(PROCESSES)},
    {"name", AT(counter, name), STRING},
    {"unit", AT(counter, unit), ONE_OF(units)},
};

static const struct column samples[] = {
    {"counter", AT(sample_row, counter), ROW_OF(COUNTERS)},
    {"time_ns", AT(sample_row, sample.time_ns), TIME},
    {"value", AT(sample_row, sample.value), REAL},
};

static const struct column allocations[] = {
    {"track", AT(allocation, track), ROW_OF(TRACKS)},
    {"time_ns", AT(allocation, time_ns), TIME},
    {"bytes", AT(allocation, bytes), BETWEEN(-INT64_MAX, INT64_MAX)},
    {"allocated_bytes", AT(allocation, allocated_bytes), FIGURE},
    {"reserved_bytes", AT(allocation, reserved_bytes), FIGURE},
    {"address", AT(allocation, address), UNSIGNED},
    {"device", AT(allocation, device), STRING},
    {"category", AT(allocation, category), STRING},
    {"name", AT(allocation, name), STRING},
    {"span", AT(allocation, span), ROW_OF(SPANS), OR_NONE},
};

static const struct column frames[] = {
    {"track", AT(frame, track), ROW_OF(TRACKS)},
    {"name", AT(frame, set), STRING},
    {"number", AT(frame, number), INTEGER},
    {"start_ns", AT(frame, start_ns), TIME},
    {"end_ns", AT(frame, end_ns), TIME, OR_NONE},
    {"present_ns", AT(frame, present_ns), TIME, OR_NONE},
    {"render_ns", AT(frame, render_ns), DURATION, OR_NONE},
    {"wait_ns", AT(frame, wait_ns), DURATION, OR_NONE},
    {"budget_ns", AT(frame, budget_ns), DURATION, OR_NONE},
    {"change", AT(frame, change), ONE_OF(changes)},
};

static const struct column frame_notes[] = {
    {"frame", AT(frame_note, frame), ROW_OF(FRAMES)},
    {"kind", AT(frame_note, kind), ONE_OF(note_kinds)},
    {"name", AT(frame_note, name), STRING},
    {"value", AT(frame_note, value), REAL},
};

static const struct column loop_events[] = {
    {"source", AT(loop_event, source), ROW_OF(SOURCES)},
    {"time_ns", AT(loop_event, time_ns), TIME},
    {"kind", AT(loop_event, kind), ONE_OF(loop_kinds)},
    {"name", AT(loop_event, name), STRING},
};

const struct model_table timeline_schema[TABLE_COUNT] = {
    [TABLE_TRACE] = MADE("trace", whole, trace_row),
    [TABLE_SOURCES] = KEPT("sources", sources, sources),
    [TABLE_HEALTH] = MADE("health", health, health_row),
    [TABLE_PROCESSES] = KEPT("processes", processes, processes),
    [TABLE_TRACKS] = KEPT("tracks", tracks, tracks),
    [TABLE_LABELS] = KEPT("labels", labels, labels),
    [TABLE_SPANS] = MADE("spans", spans, span_row),
    [TABLE_STEPS] = KEPT("steps", steps, steps),
    [TABLE_INSTANTS] = KEPT("instants", instants, instants),
    [TABLE_CACHE_HITS] = KEPT("cache_hits", hits, hits),
    [TABLE_FLOWS] = KEPT("flows", flows, flows),
    [TABLE_COUNTERS] = KEPT("counters", counters, counters),
    [TABLE_SAMPLES] = MADE("samples", samples, sample_row),
    [TABLE_ALLOCATIONS] = KEPT("allocations", allocations, allocations),
    [TABLE_FRAMES] = KEPT("frames", frames, framing.frames),
    [TABLE_FRAME_NOTES] = KEPT("frame_notes", frame_notes, framing.notes),
    [TABLE_LOOP_EVENTS] = KEPT("loop_events", loop_events, framing.loop_events),
};
