// A plane: its tables of names, whether it is the host or a device, and what each line is.
#include <inttypes.h>

#include "base/sort.h"
#include "read/texts.h"
#include "read/xplane/state.h"

// A line that starts later than this, in 1973, gives a date and not a time in the session.
#define EARLIEST_DATE_NS INT64_C(100000000000000000)

enum plane_role {
    PLANE_OF_HOST,
    PLANE_OF_DEVICE,
    PLANE_OF_ASIDES,
};

struct line {
    struct text message, name;
    int64_t id, start_ns;
    enum line_sort role;
    bool has_events;
};

typedef ARRAY(struct line) line_array;

bool xplane_next(struct byte_reader *message, struct protobuf_field *field) {
    struct byte_reader again = *message;
    if (protobuf_next(message, field) || again.at == again.end) {
        return again.at != again.end;
    }
    uint64_t tag = bytes_varint(&again), length = bytes_varint(&again);
    if (again.has_failed || (tag & 7) != WIRE_TEXT || tag >> 3 == 0 ||
        length <= bytes_left(&again)) {
        return false;
    }
    field->text = bytes_take(&again, bytes_left(&again));
    return true;
}

// The file's end is counted once, as a cut, and not for each message that it lies in.
static bool is_cut(const struct xplane_reader *reader, const struct byte_reader *message) {
    return message->has_failed && (const char *)message->end == text_end(reader->file) &&
           builder_health(reader->builder)->issues[ISSUE_TRUNCATED_FILE].count > 0;
}

static void check_end(struct xplane_reader *reader, const struct byte_reader *message) {
    if (message->has_failed && !is_cut(reader, message)) {
        reader->offset = (const char *)message->at - reader->file.bytes;
        xplane_report(reader, ISSUE_MALFORMED_EVENT);
    }
}

struct text plane_name(struct text plane) {
    struct byte_reader bytes = bytes_of(plane);
    for (struct protobuf_field field; protobuf_next(&bytes, &field);) {
        if (field.number == PLANE_NAME) {
            return field.text;
        }
    }
    return TEXT("");
}

struct stats plane_open(struct xplane_reader *reader, struct text plane) {
    struct byte_reader bytes = bytes_of(plane);
    for (struct protobuf_field field; protobuf_next(&bytes, &field);) {
        if (field.number != PLANE_EVENT_TYPE && field.number != PLANE_STAT_TYPE) {
            continue;
        }
        uint64_t id = protobuf_find(field.text, ENTRY_KEY).value;
        struct text type = protobuf_find(field.text, ENTRY_MESSAGE).text;
        if (field.number == PLANE_STAT_TYPE) {
            stats_add_type(reader, id, protobuf_find(type, TYPE_NAME).text);
        } else {
            *map_at(&reader->plane.event_type_of_id, id, 0) =
                (uint32_t)reader->plane.event_types.count;
            array_push(reader->plane.event_types, (struct xplane_type){.message = type});
        }
    }
    struct stats stats = {0};
    bytes = bytes_of(plane);
    for (struct protobuf_field field; protobuf_next(&bytes, &field);) {
        if (field.number == PLANE_STAT) {
            reader->arguments.count = 0;
            stats_read(reader, field.text, &stats);
        }
    }
    return stats;
}

void plane_close(struct xplane_reader *reader) {
    struct plane *plane = &reader->plane;
    ARRAY_EACH (struct xplane_type, type, plane->event_types) {
        array_free(type->arguments);
    }
    array_free(plane->event_types);
    array_free(plane->stat_types);
    array_free(plane->programs);
    map_free(&plane->event_type_of_id);
    map_free(&plane->stat_type_of_id);
    *plane = (struct plane){0};
}

static struct line survey_line(struct text message) {
    struct line line = {.message = message, .name = TEXT("")};
    struct byte_reader bytes = bytes_of(message);
    for (struct protobuf_field field; protobuf_next(&bytes, &field);) {
        line.has_events |= field.number == LINE_EVENT;
        if (field.number == LINE_ID) {
            line.id = (int64_t)field.value;
        } else if (field.number == LINE_START_NS) {
            line.start_ns = (int64_t)field.value;
        } else if (field.number == LINE_NAME ||
                   (field.number == LINE_DISPLAY_NAME && line.name.length == 0)) {
            line.name = field.text;
        }
    }
    return line;
}

static line_array survey_lines(struct xplane_reader *reader, struct text plane) {
    line_array lines = {0};
    struct byte_reader bytes = bytes_of(plane);
    for (struct protobuf_field field; xplane_next(&bytes, &field);) {
        if (field.number == PLANE_LINE && field.text.length > 0) {
            array_push(lines, survey_line(field.text));
        }
    }
    check_end(reader, &bytes);
    return lines;
}

// Megascale's plane is called a device, but holds what the host's network threads did.
static enum plane_role role_of_plane(struct text name) {
    if (STARTS_WITH_ANY(name, "/host:", "/device:CPU")) {
        return PLANE_OF_HOST;
    }
    return text_starts_with(name, TEXT("/device:")) &&
                   !text_starts_with(name, TEXT("/device:CUSTOM"))
               ? PLANE_OF_DEVICE
               : PLANE_OF_ASIDES;
}

// A device's lines show the same time several times, and only the finest of them is work.
static void judge_device_lines(struct xplane_reader *reader, line_array lines) {
    bool has_streams = false, has_work = false, has_events = false;
    ARRAY_EACH (const struct line, line, lines) {
        has_streams |= line->has_events && text_starts_with(line->name, TEXT("Stream #"));
    }
    ARRAY_EACH (struct line, line, lines) {
        bool is_stream = text_starts_with(line->name, TEXT("Stream #"));
        bool is_operations = !has_streams && EQUALS_ANY(line->name, "XLA Ops", "Sparse Core Ops");
        line->role = is_stream       ? LINE_OF_STREAM
                     : is_operations ? LINE_OF_OPERATIONS
                     : EQUALS_ANY(line->name, "XLA Modules", "Sparse Core Modules")
                         ? LINE_OF_PROGRAMS
                         : LINE_OF_REPEATS;
        has_work |= line->has_events && (is_stream || is_operations);
        has_events |= line->has_events;
    }
    if (has_events && !has_work) {
        xplane_report(reader, ISSUE_UNKNOWN_DEVICE);
    }
}

// "/device:GPU:0" is shown as "GPU 0".
static uint32_t add_process(struct xplane_reader *reader, struct text name, enum plane_role role,
                            string_id model) {
    struct builder *builder = reader->builder;
    struct buffer *shown = &reader->scratch;
    shown->length = 0;
    if (role == PLANE_OF_DEVICE) {
        name = text_from(name, strlen("/device:"));
        buffer_append(shown, take_until(&name, ':'));
        buffer_append(shown, name.length > 0 ? TEXT(" ") : TEXT(""));
    }
    buffer_append(shown, role == PLANE_OF_HOST ? TEXT(HOST_PROCESS) : name);
    string_id text = intern_repaired(builder, buffer_text(shown), reader->offset);
    uint32_t process = builder_process(
        builder, id_of_text(builder_id_texts(builder), builder_text(builder, text)));
    struct naming *naming = builder_process_naming(builder, process);
    naming->device_model = model;
    // Names sort as text, which would put GPU 10 before GPU 2.
    naming->sort_index = role == PLANE_OF_HOST ? 0 : (int64_t)shown->length;
    return process;
}

static uint32_t add_track(struct xplane_reader *reader, const struct line *line) {
    struct builder *builder = reader->builder;
    reader->scratch.length = 0;
    buffer_printf(&reader->scratch, "%" PRId64, line->id);
    event_id id = id_of_text(builder_id_texts(builder), buffer_text(&reader->scratch));
    uint32_t track = builder_thread(builder, reader->plane.process, id);
    string_id name = intern_repaired(builder, line->name, reader->offset);
    struct naming *naming = builder_track_naming(builder, track);
    naming->name = naming->name == EMPTY_STRING ? name : naming->name;
    return track;
}

static void read_line(struct xplane_reader *reader, const struct line *line) {
    reader->offset = line->message.bytes - reader->file.bytes;
    uint32_t track = line->has_events ? add_track(reader, line) : NO_INDEX;
    int64_t start_ns =
        add_saturating(line->start_ns, line->start_ns < EARLIEST_DATE_NS ? reader->start_ns : 0);
    bool is_counters = text_is(line->name, "_counters_");
    struct byte_reader bytes = bytes_of(line->message);
    for (struct protobuf_field field; protobuf_next(&bytes, &field);) {
        if (field.number == LINE_EVENT && is_counters) {
            xplane_report(reader, ISSUE_UNUSED_EVENT_KIND);
        } else if (field.number == LINE_EVENT) {
            reader->offset = (const char *)bytes.at - field.text.length - reader->file.bytes;
            xplane_read_event(reader, field.text, track, line->role, start_ns);
        }
    }
    check_end(reader, &bytes);
}

ORDER_BY(program_precedes, program_run, RISING(start_ns))

// Operations find their launch through the program that they ran in, so programs go first.
static void read_lines(struct xplane_reader *reader, line_array lines) {
    ARRAY_EACH (const struct line, line, lines) {
        if (line->role == LINE_OF_PROGRAMS) {
            read_line(reader, line);
        }
    }
    array_sort(reader->plane.programs, program_precedes);
    ARRAY_EACH (const struct line, line, lines) {
        if (line->role != LINE_OF_PROGRAMS) {
            read_line(reader, line);
        }
    }
}

void plane_read(struct xplane_reader *reader, struct text plane) {
    line_array lines = survey_lines(reader, plane);
    if (lines.count > 0) {
        reader->offset = plane.bytes - reader->file.bytes;
        struct text name = plane_name(plane);
        enum plane_role role = role_of_plane(name);
        struct stats stats = plane_open(reader, plane);
        reader->plane.process = add_process(reader, name, role, stats_text(&stats, KNOWN_MODEL));
        ARRAY_EACH (struct line, line, lines) {
            line->role = role == PLANE_OF_HOST ? LINE_OF_THREAD : LINE_OF_ASIDES;
        }
        if (role == PLANE_OF_DEVICE) {
            judge_device_lines(reader, lines);
        }
        read_lines(reader, lines);
        plane_close(reader);
    }
    array_free(lines);
}
