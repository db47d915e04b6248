// Reads what the recorder wrote: first all definitions and moments, then each thread in turn.
#include "read/weft/recording.h"

#include <inttypes.h>

#include "base/sort.h"
#include "build/builder_measurements.h"
#include "read/texts.h"

typedef ARRAY(struct slot_run) run_array;

static int64_t offset_reached(const struct recording *recording, const struct entry *entry) {
    return (const char *)entry->fields.at - recording->container->bytes.bytes;
}

void report_entry(struct recording *recording, const struct entry *entry, enum issue issue) {
    builder_report(recording->builder, issue, 1, offset_reached(recording, entry));
}

bool check_time(struct recording *recording, const struct entry *entry, int64_t time_ns) {
    bool is_in_range = time_ns >= EARLIEST_TIME_NS && time_ns <= LATEST_TIME_NS;
    if (!is_in_range) {
        report_entry(recording, entry, ISSUE_TIME_OUT_OF_RANGE);
    }
    return is_in_range;
}

string_id take_string(struct recording *recording, struct entry *entry) {
    struct text text = take_text(&entry->fields);
    string_id local = strings_intern(&recording->texts, text);
    array_extend(recording->string_of_text, (size_t)local + 1, NO_INDEX);
    string_id *string = &recording->string_of_text.items[local];
    if (*string == NO_INDEX) {
        *string = intern_repaired(recording->builder, text, offset_reached(recording, entry));
    }
    return *string;
}

// The file repeats its definitions, and each counts once.
static void read_definitions(struct recording *recording, const struct file_chunk *chunk) {
    for (struct byte_reader cursor = bytes_of(chunk->payload); cursor.at < cursor.end;) {
        const char *start = (const char *)cursor.at;
        struct entry entry = take_entry(&cursor, UNKNOWN, NO_INDEX);
        size_t seen = strings_count(&recording->definitions);
        if (cursor.has_failed) {
            builder_report(recording->builder, ISSUE_MALFORMED_EVENT, chunk->is_verified,
                           chunk->offset);
        } else if (strings_intern(&recording->definitions,
                                  text_between(start, (const char *)cursor.at)) == seen) {
            dispatch_entry(recording, entry, true);
        }
    }
}

static void read_status(struct recording *recording, const struct file_chunk *chunk) {
    if (chunk->payload.length >= sizeof recording->status && !recording->has_end) {
        memcpy(&recording->status, chunk->payload.bytes, sizeof recording->status);
        recording->has_end = chunk->kind == CHUNK_END;
    }
}

// A flight recorder may have overwritten the slot while the file was being read.
static bool was_slot_replaced(const struct recording *recording, const struct slot_run *run) {
    struct stream *stream = recording->reading->stream;
    struct events_header now;
    int64_t offset = run->chunk->offset + (int64_t)sizeof(struct chunk_header);
    return recording->mode == MODE_OVERWRITE_OLDEST && run->chunk->kind == CHUNK_SLOT &&
           stream->fill_at &&
           stream->fill_at(stream, (char *)&now, sizeof now, offset) == sizeof now &&
           (now.thread != run->header.thread || now.first_event != run->header.first_event);
}

static void collect_run(struct recording *recording, const struct file_chunk *chunk,
                        run_array *runs) {
    struct slot_run run = {.chunk = chunk};
    if (chunk->payload.length < sizeof run.header) {
        return;
    }
    memcpy(&run.header, chunk->payload.bytes, sizeof run.header);
    run.events = text_from(chunk->payload, sizeof run.header);
    run.events.length = (size_t)smaller((int64_t)run.events.length, commit_size(run.header.commit));
    if (run.events.length > 0 && !was_slot_replaced(recording, &run)) {
        timebase_add(&recording->timebase, run.header.start);
        array_push(*runs, run);
    }
}

static void read_chunks(struct recording *recording, run_array *runs) {
    ARRAY_EACH (const struct file_chunk, chunk, recording->container->chunks) {
        if (chunk->kind == CHUNK_DEFINITIONS) {
            read_definitions(recording, chunk);
        } else if (chunk->kind == CHUNK_STATUS || chunk->kind == CHUNK_END) {
            read_status(recording, chunk);
        } else if (chunk->kind == CHUNK_SLOT || chunk->kind == CHUNK_EVENTS) {
            collect_run(recording, chunk, runs);
        } else {
            builder_report(recording->builder, ISSUE_UNUSED_SECTION, 1, chunk->offset);
        }
    }
    if (recording->status.latest_check == moment_check(recording->status.latest)) {
        timebase_add(&recording->timebase, recording->status.latest);
    }
    timebase_settle(&recording->timebase);
}

// Of two copies of one run, the better comes first.
ORDER_BY(run_precedes, slot_run,
         RISING(header.thread) RISING(header.first_event) FALLING(chunk->is_verified)
             FALLING(events.length))

static void read_threads(struct recording *recording, run_array runs) {
    array_sort(runs, run_precedes);
    for (size_t first = 0, next = 0; first < runs.count; first = next) {
        size_t end = first + 1;
        for (next = end;
             next < runs.count && runs.items[next].header.thread == runs.items[first].header.thread;
             next++) {
            if (runs.items[next].header.first_event != runs.items[end - 1].header.first_event) {
                runs.items[end++] = runs.items[next];
            }
        }
        read_thread(recording, runs.items + first, end - first);
    }
}

static void report_count(struct recording *recording, enum issue issue, uint64_t count) {
    builder_report(recording->builder, issue, count > INT64_MAX ? INT64_MAX : (int64_t)count,
                   UNKNOWN);
}

static uint64_t excess(uint64_t value, uint64_t explained) {
    return value > explained ? value - explained : 0;
}

static void report_losses(struct recording *recording) {
    struct status status = recording->status;
    bool is_cut =
        recording->container->is_cut ||
        (status.is_finished && status.is_finished != FINISHED_BY_EXEC && !recording->has_end);
    builder_report(recording->builder, ISSUE_TRUNCATED_FILE, is_cut,
                   (int64_t)recording->container->bytes.length);
    report_count(recording, ISSUE_UNFINISHED_RECORDING, !status.is_finished);
    report_count(recording, ISSUE_MISSING_START, !recording->has_process);
    report_count(recording, ISSUE_DROPPED_EVENT, status.dropped);
    report_count(recording, ISSUE_OVERWRITTEN_EVENT, status.overwritten);
    report_count(recording, ISSUE_SEQUENCE_GAP,
                 recording->has_end ? excess(status.kept, recording->events_read)
                                    : excess(excess(recording->events_skipped, status.dropped),
                                             status.overwritten));
}

static void add_count_fact(struct recording *recording, const char *key, uint64_t count) {
    builder_add_fact(recording->builder, text_of(key), text_printf("%" PRIu64, count));
}

static void describe_ring(struct recording *recording, const run_array *runs) {
    struct status status = recording->status;
    uint64_t kept = recording->has_end ? status.kept : recording->events_read;
    uint64_t stored = add_unsigned_saturating(kept, status.overwritten);
    bool stops = recording->mode == MODE_STOP_WHEN_FULL;
    struct flight_report report = {.is_present = true,
                                   .stops_when_full = stops,
                                   .is_full = stops && status.dropped > 0,
                                   .capacity_bytes = recording->ring_bytes,
                                   .observed = add_unsigned_saturating(stored, status.dropped),
                                   .stored = stored,
                                   .retained = kept,
                                   .overwritten = status.overwritten,
                                   .dropped = status.dropped};
    for (size_t index = 0; index < runs->count; index++) {
        report.retained_bytes += runs->items[index].events.length;
    }
    builder_source(recording->builder)->capture.flight = report;
    add_count_fact(recording, "events observed", report.observed);
    add_count_fact(recording, "events kept", report.retained);
    add_count_fact(recording, "events overwritten", report.overwritten);
    add_count_fact(recording, "events dropped", report.dropped);
}

static void free_recording(struct recording *recording) {
    strings_free(&recording->texts);
    array_free(recording->deferred);
    array_free(recording->live_blocks);
    array_free(recording->ranges);
    map_free(&recording->block_ids);
    map_free(&recording->range_ids);
}

void recording_read(const struct reading *reading, const struct container *container) {
    struct builder *builder = reading->builder;
    struct recording recording = {builder, reading, container, .frame = NO_INDEX};
    enum promise *promises = builder_source(builder)->promises;
    promises[EVIDENCE_OPERATIONS] = promises[EVIDENCE_TENSORS] = promises[EVIDENCE_GRADIENTS] =
        PROMISE_PARTIAL;
    promises[EVIDENCE_LOGICAL_MEMORY] = promises[EVIDENCE_PHYSICAL_MEMORY] = PROMISE_PARTIAL;
    run_array runs = {0};
    read_chunks(&recording, &runs);
    if (!recording.has_process) {
        recording.process = builder_process(builder, 0);
    }
    read_threads(&recording, runs);
    report_losses(&recording);
    read_deferred(&recording);
    finish_frames(&recording);
    finish_ranges(&recording);
    if (recording.matcher) {
        gpu_matcher_finish(recording.matcher);
    }
    if (recording.has_open_zones) {
        builder_cover_time(builder, array_last(recording.timebase.moments).time_ns);
    }
    // A process that only starts others has nothing to record, and is no fault among their files.
    if (recording.has_process && builder_first_time(builder) == UNKNOWN) {
        builder_cover_event(builder, recording.timebase.moments.items[0].time_ns);
    }
    if (recording.mode != MODE_STREAM) {
        describe_ring(&recording, &runs);
    }
    if (recording.status.shortened_texts > 0) {
        add_count_fact(&recording, "texts shortened", recording.status.shortened_texts);
    }
    builder_set_clock_base(builder, recording.epoch_ns);
    free_recording(&recording);
}
