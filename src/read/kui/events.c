// Each function reads all of a body before it adds anything, since a short one must be skipped
// whole.
#include <inttypes.h>

#include "build/builder.h"
#include "read/kui/recording.h"
#include "read/texts.h"

#define USED ISSUE_COUNT

static string_id take_name(struct kui_recording *recording) {
    return kui_name(recording, bytes_varint(&recording->body));
}

// Too long a time is kept as one that is just too long.
static int64_t take_duration(struct kui_recording *recording) {
    uint64_t duration_us = bytes_varint(&recording->body);
    return duration_us > LONGEST_DURATION_NS / MICROSECOND ? LONGEST_DURATION_NS + MICROSECOND
                                                           : (int64_t)duration_us * MICROSECOND;
}

static int64_t take_optional(struct kui_recording *recording) {
    int64_t one_more_ns = take_duration(recording);
    return one_more_ns == 0 ? UNKNOWN : one_more_ns - MICROSECOND;
}

static uint32_t take_frame(struct kui_recording *recording) {
    return builder_find_frame(recording->builder, EMPTY_STRING,
                              (int64_t)bytes_varint(&recording->body));
}

static uint32_t find_track(struct kui_recording *recording, uint64_t id) {
    struct builder *builder = recording->builder;
    return id == 0 ? recording->main_track
                   : builder_thread(builder, recording->process,
                                    id_of_number(builder_id_texts(builder), id));
}

static string_id join(struct kui_recording *recording, struct text first, string_id second) {
    recording->scratch.length = 0;
    buffer_append(&recording->scratch, first);
    buffer_append_byte(&recording->scratch, ' ');
    buffer_append(&recording->scratch, builder_text(recording->builder, second));
    return builder_string(recording->builder, text_trim(buffer_text(&recording->scratch)));
}

static void add_node(struct kui_recording *recording, uint64_t node) {
    if (node != 0 && reading_wants(recording->reading, "node")) {
        recording->scratch.length = 0;
        buffer_printf(&recording->scratch, "%016" PRIx64, node);
        reading_add_argument(recording->reading, "node", ARGUMENT_STRING,
                             builder_string(recording->builder, buffer_text(&recording->scratch)));
    }
}

// Takes the arguments that were added since the last event.
static enum issue add_instant(struct kui_recording *recording, uint32_t track, const char *category,
                              string_id name) {
    struct builder *builder = recording->builder;
    uint32_t label =
        builder_label(builder, (struct label){name, builder_string(builder, text_of(category))});
    builder_add_instant(builder, (struct instant){recording->time_ns, track, label,
                                                  builder_end_arguments(builder)});
    return USED;
}

static enum issue read_track(struct kui_recording *recording) {
    uint64_t id = bytes_varint(&recording->body);
    string_id name = take_name(recording);
    if (!recording->body.has_failed) {
        struct naming *naming = builder_track_naming(recording->builder, find_track(recording, id));
        naming->name = naming->name == EMPTY_STRING ? name : naming->name;
    }
    return USED;
}

static enum issue read_frame_begin(struct kui_recording *recording) {
    int64_t number = (int64_t)bytes_varint(&recording->body);
    uint64_t count = bytes_varint(&recording->body);
    struct byte_reader causes = recording->body;
    for (uint64_t index = 0; index < count && !recording->body.has_failed; index++) {
        bytes_varint(&recording->body);
    }
    if (recording->body.has_failed) {
        return USED;
    }
    uint32_t frame = builder_begin_frame(recording->builder, recording->main_track, EMPTY_STRING,
                                         number, recording->time_ns);
    builder_frame(recording->builder, frame)->budget_ns = recording->budget_ns;
    for (uint64_t index = 0; index < count; index++) {
        builder_add_row(
            recording->builder, TABLE_FRAME_NOTES,
            &(struct frame_note){frame, FRAME_CAUSE, kui_name(recording, bytes_varint(&causes))});
    }
    return USED;
}

static enum issue read_holder(struct kui_recording *recording) {
    uint32_t frame = take_frame(recording);
    string_id what = take_name(recording);
    string_id name = take_name(recording);
    bytes_varint(&recording->body);
    if (recording->body.has_failed || frame == NO_INDEX) {
        return ISSUE_DANGLING_REFERENCE;
    }
    string_id holder = join(recording, builder_text(recording->builder, what), name);
    builder_add_row(recording->builder, TABLE_FRAME_NOTES,
                    &(struct frame_note){frame, FRAME_HOLDER, holder});
    return USED;
}

static enum issue read_frame_end(struct kui_recording *recording) {
    uint32_t index = take_frame(recording);
    uint64_t change = bytes_varint(&recording->body);
    bytes_varint(&recording->body);
    if (recording->body.has_failed || index == NO_INDEX) {
        return ISSUE_UNMATCHED_END;
    }
    struct frame *frame = builder_frame(recording->builder, index);
    if (recording->time_ns < frame->start_ns) {
        return ISSUE_NEGATIVE_DURATION;
    }
    frame->end_ns = recording->time_ns;
    frame->change = change == 1   ? FRAME_CHANGED
                    : change == 2 ? FRAME_UNCHANGED
                                  : FRAME_CHANGE_UNKNOWN;
    builder_cover_time(recording->builder, recording->time_ns);
    return USED;
}

static enum issue read_present(struct kui_recording *recording) {
    uint32_t index = take_frame(recording);
    int64_t render_ns = take_duration(recording);
    int64_t wait_ns = take_duration(recording);
    if (recording->body.has_failed || index == NO_INDEX) {
        return ISSUE_DANGLING_REFERENCE;
    }
    if (larger(render_ns, wait_ns) > LONGEST_DURATION_NS) {
        return ISSUE_DURATION_OUT_OF_RANGE;
    }
    struct frame *frame = builder_frame(recording->builder, index);
    frame->present_ns = recording->time_ns;
    frame->render_ns = render_ns;
    frame->wait_ns = wait_ns;
    builder_cover_time(recording->builder, recording->time_ns);
    return USED;
}

// A span's category is its origin: the toolkit, the app, or an extension by its name.
static uint32_t find_span_label(struct kui_recording *recording, uint64_t name_id,
                                uint64_t origin) {
    uint32_t *label = map_at(&recording->span_labels, name_id, origin);
    if (*label == NO_INDEX) {
        struct builder *builder = recording->builder;
        string_id name = kui_name(recording, name_id);
        name = name == EMPTY_STRING ? builder_string(builder, TEXT("(unnamed)")) : name;
        string_id category =
            origin >= 2 ? kui_name(recording, origin - 2)
                        : builder_string(builder, origin == 0 ? TEXT("kui") : TEXT("host"));
        *label = builder_label(builder, (struct label){name, category});
    }
    return *label;
}

// Ids and parents are passed over, since spans nest by their times.
static enum issue read_span(struct kui_recording *recording) {
    struct byte_reader *body = &recording->body;
    uint64_t track_id = bytes_varint(body);
    bytes_varint(body);
    bytes_varint(body);
    uint64_t name_id = bytes_varint(body);
    uint64_t origin = bytes_varint(body);
    int64_t duration_ns = take_duration(recording);
    int64_t cpu_ns = take_optional(recording);
    uint64_t node = bytes_varint(body);
    bool is_cut = bytes_varint(body) != 0;
    if (body->has_failed || duration_ns > LONGEST_DURATION_NS) {
        return ISSUE_DURATION_OUT_OF_RANGE;
    }
    reading_add_argument(recording->reading, CPU_TIME_ARGUMENT, ARGUMENT_INTEGER, cpu_ns);
    add_node(recording, node);
    if (is_cut) {
        reading_add_argument(recording->reading, "cut", ARGUMENT_LITERAL,
                             builder_string(recording->builder, TEXT("true")));
    }
    uint32_t track = find_track(recording, track_id);
    builder_nest_ties_outwards(recording->builder, track);
    builder_add_span(recording->builder, track,
                     (struct span_draft){recording->time_ns, duration_ns, NO_ID,
                                         find_span_label(recording, name_id, origin),
                                         builder_end_arguments(recording->builder)});
    return USED;
}

static enum issue read_input(struct kui_recording *recording) {
    string_id kind = take_name(recording);
    int64_t system_ns = take_optional(recording);
    uint64_t count = bytes_varint(&recording->body);
    int64_t length_ns = take_duration(recording);
    if (recording->body.has_failed) {
        return USED;
    }
    builder_add_row(recording->builder, TABLE_LOOP_EVENTS,
                    &(struct loop_event){recording->time_ns, .kind = LOOP_INPUT, .name = kind});
    reading_add_argument(recording->reading, "os_ns", ARGUMENT_INTEGER, system_ns);
    reading_add_argument(recording->reading, "count", ARGUMENT_INTEGER,
                         count > 1 ? (int64_t)count : UNKNOWN);
    reading_add_argument(recording->reading, "until_ns", ARGUMENT_INTEGER,
                         count > 1 ? recording->time_ns + length_ns : UNKNOWN);
    return add_instant(recording, recording->main_track, "input",
                       join(recording, TEXT("input"), kind));
}

static enum issue read_event(struct kui_recording *recording) {
    string_id kind = take_name(recording);
    uint64_t node = bytes_varint(&recording->body);
    if (recording->body.has_failed) {
        return USED;
    }
    add_node(recording, node);
    return add_instant(recording, recording->main_track, "event",
                       join(recording, TEXT("event"), kind));
}

static enum issue read_wake(struct kui_recording *recording) {
    string_id name = join(recording, TEXT("wake"), take_name(recording));
    return recording->body.has_failed ? USED
                                      : add_instant(recording, recording->main_track, "wake", name);
}

static enum issue read_request(struct kui_recording *recording) {
    string_id why = take_name(recording);
    string_id place = take_name(recording);
    if (recording->body.has_failed) {
        return USED;
    }
    reading_add_argument(recording->reading, "at", ARGUMENT_STRING, place);
    return add_instant(recording, recording->main_track, "request",
                       join(recording, TEXT("request"), why));
}

static enum issue read_loop(struct kui_recording *recording) {
    uint64_t subtype = bytes_varint(&recording->body);
    int64_t until_ns = subtype == 0 ? take_optional(recording) : UNKNOWN;
    string_id detail = subtype == 0 ? EMPTY_STRING : take_name(recording);
    if (recording->body.has_failed) {
        return USED;
    }
    enum loop_event_kind kind = subtype == 0 ? LOOP_SLEEP : subtype == 1 ? LOOP_WAKE : LOOP_OTHER;
    builder_add_row(recording->builder, TABLE_LOOP_EVENTS,
                    &(struct loop_event){recording->time_ns, .kind = kind, .name = detail});
    reading_add_argument(recording->reading, "until_ns", ARGUMENT_INTEGER, until_ns);
    const char *verb = kind == LOOP_SLEEP ? "sleep" : kind == LOOP_WAKE ? "woke" : "os";
    return add_instant(recording, recording->loop_track, "loop",
                       join(recording, text_of(verb), detail));
}

static enum issue read_counter(struct kui_recording *recording) {
    uint32_t frame = take_frame(recording);
    string_id name = take_name(recording);
    double value = (double)bytes_zigzag(&recording->body);
    if (recording->body.has_failed || frame == NO_INDEX) {
        return ISSUE_DANGLING_REFERENCE;
    }
    builder_add_row(recording->builder, TABLE_FRAME_NOTES,
                    &(struct frame_note){frame, FRAME_COUNTER, name, .value = value});
    // A counter holds its last value on the timeline, so this one goes back to 0 after its frame.
    struct frame counted = *builder_frame(recording->builder, frame);
    uint32_t counter = builder_counter(recording->builder, recording->process, name, UNIT_NUMBER);
    builder_add_sample(recording->builder, counter, (struct sample){counted.start_ns, value});
    builder_add_sample(
        recording->builder, counter,
        (struct sample){larger(larger(counted.end_ns, counted.start_ns), recording->time_ns), 0});
    return USED;
}

static enum issue read_gauge(struct kui_recording *recording) {
    string_id name = take_name(recording);
    double value = bytes_double(&recording->body);
    if (recording->body.has_failed || !isfinite(value)) {
        return ISSUE_NON_FINITE_NUMBER;
    }
    uint32_t counter = builder_counter(recording->builder, recording->process, name, UNIT_NUMBER);
    builder_add_sample(recording->builder, counter, (struct sample){recording->time_ns, value});
    return USED;
}

static enum issue read_mark(struct kui_recording *recording) {
    uint64_t track_id = bytes_varint(&recording->body);
    string_id name = take_name(recording);
    return recording->body.has_failed
               ? USED
               : add_instant(recording, find_track(recording, track_id), "mark", name);
}

static enum issue read_note(struct kui_recording *recording) {
    struct builder *builder = recording->builder;
    struct text text = bytes_text(&recording->body);
    if (recording->body.has_failed) {
        return USED;
    }
    reading_add_argument(recording->reading, "text", ARGUMENT_STRING,
                         intern_repaired(builder, text, recording->offset));
    return add_instant(recording, builder_marks(builder, recording->process), "note",
                       builder_string(builder, TEXT("note")));
}

static enum issue read_placement(struct kui_recording *recording) {
    uint64_t node = bytes_varint(&recording->body);
    string_id component = take_name(recording);
    string_id answer = take_name(recording);
    string_id why = take_name(recording);
    if (recording->body.has_failed) {
        return USED;
    }
    add_node(recording, node);
    reading_add_argument(recording->reading, "why", ARGUMENT_STRING, why);
    return add_instant(recording, recording->main_track, "placement",
                       join(recording, builder_text(recording->builder, component), answer));
}

enum issue kui_read_event(struct kui_recording *recording, enum kui_tag tag) {
    static enum issue (*const readers[KUI_TAG_COUNT])(struct kui_recording *) = {
        [KUI_TRACK] = read_track,     [KUI_FRAME_BEGIN] = read_frame_begin,
        [KUI_HOLDER] = read_holder,   [KUI_FRAME_END] = read_frame_end,
        [KUI_PRESENT] = read_present, [KUI_SPAN] = read_span,
        [KUI_INPUT] = read_input,     [KUI_EVENT] = read_event,
        [KUI_WAKE] = read_wake,       [KUI_REQUEST] = read_request,
        [KUI_LOOP] = read_loop,       [KUI_COUNTER] = read_counter,
        [KUI_GAUGE] = read_gauge,     [KUI_MARK] = read_mark,
        [KUI_NOTE] = read_note,       [KUI_PLACEMENT] = read_placement,
    };
    return readers[tag](recording);
}
