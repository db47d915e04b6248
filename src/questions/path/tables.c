#include "questions/path/tables.h"

#include <inttypes.h>

#include "base/sort.h"
#include "base/units.h"

#define STEP(...) COLUMN(struct path_step, __VA_ARGS__)
#define ROW(...) COLUMN(struct path_row, __VA_ARGS__)

enum {
    MOST_PLACES = 8
};

struct process_time {
    struct text name;
    int64_t time_ns;
    double share;
};

static const struct column step_columns[] = {
    STEP(number, "step", "step", COLUMN_NUMBER, 0),
    STEP(start_ns, "start_ns", "at", COLUMN_TIME, 1),
    STEP(length_ns, "length_ns", "length", COLUMN_DURATION, 0),
    STEP(host_length_ns, "host_length_ns", NULL, COLUMN_DURATION, 0),
    STEP(part_ns[PATH_HOST], "host_ns", "host", COLUMN_DURATION, 0),
    STEP(part_ns[PATH_KERNEL], "kernel_ns", "kernel", COLUMN_DURATION, 0),
    STEP(part_ns[PATH_COMMUNICATION], "comm_ns", "communication", COLUMN_DURATION, 0),
    STEP(part_ns[PATH_WAITING], "wait_ns", "waiting", COLUMN_DURATION, 0),
};

static const struct column row_columns[] = {
    ROW(name, "name", "on the path", COLUMN_TEXT, 0),
    ROW(part, "part", "part", COLUMN_WORD, 0),
    ROW(time_ns, "time_ns", "time", COLUMN_DURATION, 0),
    ROW(share, "share", "share", COLUMN_SHARE, 0),
    ROW(count, "segment_count", "segments", COLUMN_COUNT, 1),
};

static const struct column place_columns[] = {
    COLUMN(struct process_time, name, NULL, "it runs through", COLUMN_TEXT, 0),
    COLUMN(struct process_time, time_ns, NULL, "time", COLUMN_DURATION, 0),
    COLUMN(struct process_time, share, NULL, "share", COLUMN_SHARE, 0),
};

struct table path_table_of_steps(const path_steps *steps) {
    return TABLE_OF(step_columns, *steps);
}

struct table path_table_of_rows(const path_rows *rows) {
    return TABLE_OF(row_columns, *rows);
}

void path_write_segments_json(struct json_writer *json, const struct trace *trace,
                              const path_segments *segments) {
    struct buffer track = {0};
    json_open_array(json, "segments");
    for (size_t index = 0; index < segments->count; index++) {
        const struct path_segment *segment = &segments->items[index];
        json_open_object(json, NULL);
        json_write_integer(json, "start_ns", segment->start_ns);
        json_write_integer(json, "duration_ns", segment->duration_ns);
        json_write_string(json, "part", path_part_name(segment->part));
        json_write_text(json, "name", path_segment_name(trace, segment));
        json_write_integer(
            json, "rank",
            trace->sources.items[trace_track_process(trace, segment->track)->source].rank);
        track.length = 0;
        trace_describe_track(trace, segment->track, &track);
        json_write_text(json, "track", buffer_text(&track));
        json_close_object(json);
    }
    json_close_array(json);
    buffer_free(&track);
}

static bool holds_more(const void *left, const void *right) {
    return ((const struct process_time *)left)->time_ns >
           ((const struct process_time *)right)->time_ns;
}

static void write_places(const struct terminal *terminal, const struct trace *trace,
                         const struct path_step *step, const path_segments *segments) {
    ARRAY(struct process_time) places = {0};
    array_extend(places, trace->processes.count, (struct process_time){0});
    for (size_t index = 0; index < segments->count; index++) {
        uint32_t process = trace->tracks.items[segments->items[index].track].process;
        struct process_time *place = &places.items[process];
        place->name = trace_text(trace, trace->processes.items[process].name);
        place->time_ns += segments->items[index].duration_ns;
        place->share = share_of(place->time_ns, step->length_ns);
    }
    array_keep_first(places, MOST_PLACES, holds_more);
    while (places.count > 0 && array_last(places).time_ns == 0) {
        places.count--;
    }
    if (places.count > 1) {
        table_write_apart(&TABLE_OF(place_columns, places), terminal);
    }
    array_free(places);
}

void path_write_overview(const struct terminal *terminal, const struct trace *trace,
                         const struct path_step *step, const path_segments *segments) {
    struct buffer words = {0};
    if (step->is_build) {
        buffer_append(&words, TEXT("The build's critical path"));
    } else if (step->number == UNKNOWN) {
        buffer_append(&words, TEXT("The trace has no steps. Its whole critical path"));
    } else {
        buffer_printf(&words, "The critical path of step %" PRId64, step->number);
    }
    buffer_printf(&words, " is %s long", units_duration(step->length_ns).text);
    if (step->is_build) {
        int64_t count = 0;
        for (size_t index = 0; index < segments->count; index++) {
            count += segments->items[index].span != NO_INDEX;
        }
        buffer_printf(&words, ", and is a chain of %s command%s", units_count(count).text,
                      units_plural(count));
    }
    bool has_parts = !step->is_build && step->length_ns > 0;
    for (enum path_part part = 0; part < PATH_PART_COUNT && has_parts; part++) {
        buffer_printf(&words, "%s %s %s (%s)", part == 0 ? ":" : ",", path_part_name(part),
                      units_duration(step->part_ns[part]).text,
                      units_share(share_of(step->part_ns[part], step->length_ns)).text);
    }
    buffer_append_byte(&words, '.');
    if (step->host_length_ns == 0 && step->length_ns > 0) {
        buffer_append(&words, TEXT(" The host had left the step before the device began it."));
    } else if (step->host_length_ns != UNKNOWN && step->host_length_ns < step->length_ns) {
        buffer_printf(
            &words,
            " The host left the step after %s, and the work that it launched ended %s later.",
            units_duration(step->host_length_ns).text,
            units_duration(step->length_ns - step->host_length_ns).text);
    }
    terminal_write_paragraph(terminal, 0, &words);
    write_places(terminal, trace, step, segments);
}
