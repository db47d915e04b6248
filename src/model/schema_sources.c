// The schema of the trace as a whole: where it came from, and how far it can be trusted.
#include "model/schema.h"

#define FAULT_COLUMN(member, meaning)                                                              \
    NAMED_COLUMN("gpu_" #member, trace_row, gpu_faults.member, meaning, AS_COUNT, NOT_NEGATIVE)

static const struct column trace_columns[] = {
    COLUMN_OF(trace_row, origin_ns, "its start on the shared clock", AS_NUMBER,
              BETWEEN(EARLIEST_TIME_NS, LATEST_TIME_NS)),
    COLUMN_OF(trace_row, duration_ns, "from its first event to its last", AS_DURATION,
              NOT_NEGATIVE),
    COLUMN_OF(trace_row, counts_instructions, "in place of nanoseconds", AS_FLAG),
    FAULT_COLUMN(unmatched_ends, "ends of GPU zones that never began"),
    FAULT_COLUMN(unmatched_results, "timestamps that no zone asked for"),
    FAULT_COLUMN(duplicate_queries, "queries that were used again too soon"),
    FAULT_COLUMN(duplicate_results, "timestamps that were given twice"),
};

static size_t count_one(const struct trace *trace) {
    (void)trace;
    return 1;
}

static void make_whole(const struct trace *trace, size_t first, size_t count, void *rows) {
    (void)first, (void)count;
    *(struct trace_row *)rows =
        (struct trace_row){.origin_ns = trace->origin_ns,
                           .duration_ns = trace->duration_ns,
                           .counts_instructions = trace->counts_instructions,
                           .gpu_faults = trace->gpu.faults};
}

static struct cell name_unit(const struct table *table, size_t row) {
    (void)row;
    return cell_of_word(((const struct trace *)table->context)->counts_instructions ? "instructions"
                                                                                    : "ns");
}

static struct cell name_level(const struct table *table, size_t row) {
    (void)row;
    return cell_of_word(level_names[health_level(&((const struct trace *)table->context)->health)]);
}

MODEL_TABLE(trace, trace_row, "one row for the whole", .count_rows = count_one,
            .make_rows = make_whole, .cut_rule = CUT_NOTHING,
            VIEW(SHOWN("duration_ns"), SHOWN("origin_ns"),
                 COMPUTED_COLUMN("unit", name_unit, "ns, or instructions", AS_WORD),
                 COMPUTED_COLUMN("health", name_level, "complete, partial or invalid", AS_WORD)));

static const char *const promises[] = {
    [PROMISE_UNSTATED] = "unstated",
    [PROMISE_PARTIAL] = "partial",
    [PROMISE_COMPLETE] = "complete",
};

#define PROMISE_COLUMN(key, kind)                                                                  \
    NAMED_COLUMN("promised_" key, source, promises[kind],                                          \
                 "how much of it the program says that it recorded", AS_CHOICE(promises))
#define CAPTURE_COLUMN(member, ...)                                                                \
    NAMED_COLUMN("capture_" #member, source, capture.member, __VA_ARGS__)
#define FLIGHT_COLUMN(member, ...)                                                                 \
    NAMED_COLUMN("flight_" #member, source, capture.flight.member, __VA_ARGS__)

static const struct column sources_columns[] = {
    COLUMN_OF(source, path, "as it was given", AS_STRING),
    COLUMN_OF(source, format, "such as PyTorch trace", AS_WORD),
    COLUMN_OF(source, bytes, "its size after decompression", AS_BYTES, NOT_NEGATIVE),
    COLUMN_OF(source, rank, "in a distributed job", AS_NUMBER, OR_NULL),
    COLUMN_OF(source, world_size, "the number of ranks in that job", AS_COUNT, OR_NULL),
    COLUMN_OF(source, origin_ns, "the trace's start on this file's clock", AS_NUMBER),
    COLUMN_OF(source, has_tensor_shapes, "its operators give their inputs' shapes", AS_FLAG),
    COLUMN_OF(source, is_build_unit, "it is a compiler's run or a build's log", AS_FLAG),
    COLUMN_OF(source, has_toolkit_phases, "it marks a UI toolkit's phases", AS_FLAG),
    PROMISE_COLUMN("host_time", EVIDENCE_HOST_TIME),
    PROMISE_COLUMN("device_time", EVIDENCE_DEVICE_TIME),
    PROMISE_COLUMN("operations", EVIDENCE_OPERATIONS),
    PROMISE_COLUMN("tensors", EVIDENCE_TENSORS),
    PROMISE_COLUMN("logical_memory", EVIDENCE_LOGICAL_MEMORY),
    PROMISE_COLUMN("physical_memory", EVIDENCE_PHYSICAL_MEMORY),
    PROMISE_COLUMN("gradients", EVIDENCE_GRADIENTS),
    PROMISE_COLUMN("frames", EVIDENCE_FRAMES),
    CAPTURE_COLUMN(events, "the events of a format that numbers them", AS_UNSIGNED),
    CAPTURE_COLUMN(unsequenced, "those without a sequence number", AS_UNSIGNED),
    CAPTURE_COLUMN(gaps, "jumps in the sequence", AS_UNSIGNED),
    CAPTURE_COLUMN(missing, "the numbers that those jumps left out", AS_UNSIGNED),
    CAPTURE_COLUMN(regressions, "numbers that did not rise", AS_UNSIGNED),
    CAPTURE_COLUMN(starts, "events that start a capture", AS_UNSIGNED),
    CAPTURE_COLUMN(stops, "events that stop one", AS_UNSIGNED),
    CAPTURE_COLUMN(first_sequence, "the first event's number", AS_UNSIGNED),
    CAPTURE_COLUMN(last_sequence, "the last event's number", AS_UNSIGNED),
    CAPTURE_COLUMN(start_sequence, "the start event's number", AS_UNSIGNED),
    CAPTURE_COLUMN(stop_sequence, "the stop event's number", AS_UNSIGNED),
    CAPTURE_COLUMN(unbalanced, "GPU events without their partners", AS_UNSIGNED),
    CAPTURE_COLUMN(start_ns, "its start on the file's clock", AS_NUMBER),
    CAPTURE_COLUMN(last_ns, "its last time on the file's clock", AS_NUMBER),
    FLIGHT_COLUMN(is_present, "a flight recorder reported on itself", AS_FLAG),
    FLIGHT_COLUMN(stops_when_full, "rather than overwriting", AS_FLAG),
    FLIGHT_COLUMN(is_full, "it ran out of room", AS_FLAG),
    FLIGHT_COLUMN(is_discarding, "it is dropping an event that is too large", AS_FLAG),
    FLIGHT_COLUMN(capacity_bytes, "its room", AS_UNSIGNED),
    FLIGHT_COLUMN(retained_bytes, "the part of that in use", AS_UNSIGNED),
    FLIGHT_COLUMN(event_capacity_bytes, "its room for one event", AS_UNSIGNED),
    FLIGHT_COLUMN(writer_capacity_bytes, "the room of its writer", AS_UNSIGNED),
    FLIGHT_COLUMN(observed, "events that it saw", AS_UNSIGNED),
    FLIGHT_COLUMN(stored, "events that it took", AS_UNSIGNED),
    FLIGHT_COLUMN(retained, "events that it still holds", AS_UNSIGNED),
    FLIGHT_COLUMN(overwritten, "events that later ones replaced", AS_UNSIGNED),
    FLIGHT_COLUMN(dropped, "events that it did not take", AS_UNSIGNED),
    FLIGHT_COLUMN(oversized, "events that were too large", AS_UNSIGNED),
    FLIGHT_COLUMN(partial_event_bytes, "of an event that is not whole yet", AS_UNSIGNED),
};

MODEL_TABLE(sources, source, "the files that were read", STORED_IN(sources), .is_derived = true,
            VIEW(SHOWN("path"), SHOWN("format"), SHOWN("bytes"), SHOWN("rank"), SHOWN("world_size"),
                 SHOWN("origin_ns")));

static const struct column health_columns[] = {
    COLUMN_OF(health_row, code, "the issue's name", AS_WORD),
    COLUMN_OF(health_row, severity, "how much it matters", AS_CHOICE(severity_names)),
    NAMED_COLUMN("count", health_row, tally.count, "how often it was met", AS_COUNT, NOT_NEGATIVE),
    NAMED_COLUMN("file", health_row, tally.file, "where it was first met", AS_STRING),
    NAMED_COLUMN("first_offset", health_row, tally.first_offset, "in that file", AS_BYTES, OR_NULL),
};

static size_t count_issues(const struct trace *trace) {
    return health_count_all(&trace->health);
}

static void make_issues(const struct trace *trace, size_t first, size_t count, void *rows) {
    for (size_t index = 0; index < count; index++) {
        struct found_issue found = health_issue_at(&trace->health, first + index);
        ((struct health_row *)rows)[index] = (struct health_row){
            .code = found.type->code, .severity = found.type->severity, .tally = found.tally};
    }
}

static struct cell give_message(const struct table *table, size_t row) {
    const struct trace *trace = table->context;
    return cell_of_word(health_issue_at(&trace->health, row).type->message);
}

static struct cell give_remedy(const struct table *table, size_t row) {
    const struct trace *trace = table->context;
    return cell_of_word(health_issue_at(&trace->health, row).type->remedy);
}

MODEL_TABLE(health, health_row, "what is wrong with the trace", .count_rows = count_issues,
            .make_rows = make_issues, .cut_rule = CUT_NOTHING,
            VIEW(SHOWN("code"), SHOWN("severity"), SHOWN("count"),
                 COMPUTED_COLUMN("message", give_message, "what it means", AS_WORD),
                 COMPUTED_COLUMN("remedy", give_remedy, "what to do about it", AS_WORD),
                 SHOWN("file"), SHOWN("first_offset")));

static const struct column facts_columns[] = {
    SOURCE_COLUMN(fact),
    COLUMN_OF(fact, key, "such as its device", AS_STRING),
    COLUMN_OF(fact, value, "as the file gives it", AS_STRING),
};

MODEL_TABLE(facts, fact, "what a run says about itself", STORED_IN(measurements.facts));
