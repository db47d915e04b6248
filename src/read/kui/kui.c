// The .kuitrace files of the kui toolkit, version 1.
// A name may be defined late or again, so a first pass takes the names and the session, and a
// second the events.
#include <inttypes.h>

#include "build/builder.h"
#include "build/builder_measurements.h"
#include "read/kui/recording.h"
#include "read/texts.h"

#define MAGIC TEXT("KUITRACE")
#define HEADER_SIZE 10

static bool recognises(struct text head) {
    return text_starts_with(head, MAGIC) && head.length >= HEADER_SIZE;
}

string_id kui_name(const struct kui_recording *recording, uint64_t id) {
    string_id name = map_get(&recording->names, id, 0);
    return name == NO_INDEX || id == 0 ? EMPTY_STRING : name;
}

// Sets the recording's body and offset. Returns false at the end, or at a record that is cut.
static bool next_record(struct kui_recording *recording, struct text file, struct byte_reader *rest,
                        uint64_t *tag) {
    recording->offset = (const char *)rest->at - file.bytes;
    if (bytes_left(rest) == 0) {
        return false;
    }
    *tag = bytes_fixed(rest, 1);
    recording->body = bytes_of(bytes_text(rest));
    return !rest->has_failed;
}

struct kui_session {
    struct text version, app, platform;
    double refresh_hz, budget_ms;
    uint64_t wall_ms;
};

static struct kui_session take_session(struct byte_reader *body) {
    struct kui_session session;
    session.version = bytes_text(body);
    session.app = bytes_text(body);
    session.platform = bytes_text(body);
    session.refresh_hz = bytes_float(body);
    session.budget_ms = bytes_float(body);
    bytes_float(body); // the display's scale
    session.wall_ms = bytes_varint(body);
    return session;
}

static struct kui_session read_definitions(struct kui_recording *recording, struct text file) {
    struct kui_session last_session = {TEXT(""), TEXT(""), TEXT("")};
    struct byte_reader rest = bytes_of(text_from(file, HEADER_SIZE));
    struct byte_reader *body = &recording->body;
    for (uint64_t tag; next_record(recording, file, &rest, &tag);) {
        if (tag == KUI_SESSION) {
            struct kui_session session = take_session(body);
            last_session = body->has_failed ? last_session : session;
        } else if (tag == KUI_NAME) {
            uint64_t id = bytes_varint(body);
            struct text name = bytes_text(body);
            if (!body->has_failed) {
                *map_at(&recording->names, id, 0) =
                    intern_repaired(recording->builder, name, recording->offset);
            }
        }
        builder_report(recording->builder, ISSUE_MALFORMED_EVENT, body->has_failed,
                       recording->offset);
    }
    builder_report(recording->builder, ISSUE_TRUNCATED_FILE, rest.has_failed, recording->offset);
    return last_session;
}

static void add_fact(struct builder *builder, const char *key, struct text value) {
    if (value.length > 0) {
        builder_add_fact(builder, text_of(key),
                         builder_text(builder, intern_repaired(builder, value, UNKNOWN)));
    }
}

static void describe_session(struct kui_recording *recording, struct kui_session session) {
    struct builder *builder = recording->builder;
    builder_process_naming(builder, recording->process)->name =
        intern_repaired(builder, session.app.length > 0 ? session.app : TEXT("kui"), UNKNOWN);
    add_fact(builder, "kui", session.version);
    add_fact(builder, "platform", session.platform);
    if (session.refresh_hz > 0) {
        add_fact(builder, "refresh rate", text_printf("%g Hz", session.refresh_hz));
    }
    // Times are whole microseconds, so finer digits of the budget are only those of its float.
    bool has_budget = session.budget_ms > 0 && session.budget_ms < 1e9;
    recording->budget_ns =
        has_budget ? (int64_t)(session.budget_ms * 1000 + 0.01) * MICROSECOND : UNKNOWN;
}

// One running time serves all records, and moves even if the rest of a body is missing.
static bool take_time(struct kui_recording *recording, int64_t *running_us) {
    int64_t step_us = bytes_zigzag(&recording->body);
    if (!recording->body.has_failed) {
        *running_us = larger(add_saturating(*running_us, step_us), 0);
    }
    bool is_in_range = *running_us <= LATEST_TIME_NS / MICROSECOND / 2;
    recording->time_ns = is_in_range ? *running_us * MICROSECOND : 0;
    return is_in_range;
}

static void read_events(struct kui_recording *recording, struct text file) {
    struct byte_reader rest = bytes_of(text_from(file, HEADER_SIZE));
    int64_t running_us = 0;
    for (uint64_t tag; next_record(recording, file, &rest, &tag);) {
        enum issue issue = ISSUE_COUNT;
        if (tag == 0 || tag >= KUI_TAG_COUNT) {
            issue = ISSUE_UNUSED_EVENT_KIND;
        } else if (tag > KUI_TRACK && tag != KUI_HOLDER && !take_time(recording, &running_us)) {
            issue = ISSUE_TIME_OUT_OF_RANGE;
        } else if (tag >= KUI_TRACK) {
            issue = kui_read_event(recording, (enum kui_tag)tag);
        }
        issue = recording->body.has_failed ? ISSUE_MALFORMED_EVENT : issue;
        if (issue != ISSUE_COUNT) {
            builder_report(recording->builder, issue, 1, recording->offset);
        }
    }
}

static uint32_t add_named_track(struct kui_recording *recording, event_id id, const char *name) {
    uint32_t track = builder_thread(recording->builder, recording->process, id);
    builder_track_naming(recording->builder, track)->name =
        builder_string(recording->builder, text_of(name));
    return track;
}

static bool read_file(const struct reading *reading) {
    struct builder *builder = reading->builder;
    struct byte_reader header = bytes_of(text_from(reading->head, MAGIC.length));
    uint64_t version = bytes_fixed(&header, 2);
    if (version != 1) {
        return error_set(reading->refusal,
                         "is a kui trace of version %" PRIu64 "; weft reads version 1.", version);
    }
    struct buffer file = reading_take_all(reading);
    reading_begin_source(reading, &kui_format);
    builder_source(builder)->bytes = (int64_t)file.length;
    builder_cover_time(builder, 0);
    struct kui_recording recording = {
        .builder = builder, .reading = reading, .process = builder_process(builder, 1)};
    recording.main_track = add_named_track(&recording, 0, "main");
    recording.loop_track = add_named_track(&recording, 1, "loop");

    struct kui_session session = read_definitions(&recording, buffer_text(&file));
    describe_session(&recording, session);
    read_events(&recording, buffer_text(&file));
    builder_report(builder, ISSUE_UNCLOSED_SPAN, builder_count_unfinished_frames(builder), UNKNOWN);
    if (session.wall_ms > LATEST_TIME_NS / MILLISECOND ||
        !builder_set_clock_base(builder, (int64_t)session.wall_ms * MILLISECOND)) {
        builder_report(builder, ISSUE_MALFORMED_METADATA, 1, UNKNOWN);
    }
    buffer_free(&file);
    return builder_end_source(builder) ||
           error_set(reading->refusal,
                     "is a kui trace without a whole event; check that the program ran.");
}

const struct format kui_format = {
    .name = "kui trace",
    .recognises = recognises,
    .read = read_file,
    .endings = {".kuitrace"},
    .has_toolkit_phases = true,
};
