#include "table/row_stream.h"

#include <ctype.h>
#include <errno.h>

#include "io/append.h"

enum {
    DRAIN_BYTES = 64 << 10,
    MEASURED_ROWS = 1000,
};

// An expression such as `count(*) / duration_ns` is in no unit that its last word would tell.
static enum unit find_unit(struct text name) {
    static const char *const times[] = {"start_ns", "end_ns", "time_ns",   "at_ns",
                                        "from_ns",  "to_ns",  "present_ns"};
    for (size_t index = 0; index < name.length; index++) {
        if (!isalnum((unsigned char)name.bytes[index]) && name.bytes[index] != '_') {
            return UNIT_NUMBER;
        }
    }
    for (size_t index = 0; index < COUNT_OF(times); index++) {
        if (text_is(name, times[index])) {
            return UNIT_TIME;
        }
    }
    if (text_ends_with(name, TEXT("_ns"))) {
        return text_is(name, "origin_ns") ? UNIT_NUMBER : UNIT_DURATION;
    }
    return text_is(name, "bytes") || text_ends_with(name, TEXT("_bytes")) ? UNIT_BYTES
                                                                          : UNIT_NUMBER;
}

// The empty string has an id of its own, so an empty name is always taken.
static void add_column(struct row_stream *stream, const char *name) {
    struct buffer key = {0};
    units_append_key(&key, name, stream->terminal.duration_unit);
    size_t length = key.length;
    for (size_t number = 2; strings_find(&stream->names, buffer_text(&key)) != NO_INDEX; number++) {
        key.length = length;
        buffer_printf(&key, ":%zu", number);
    }
    strings_intern(&stream->names, buffer_text(&key));
    struct column column = {.name = key.bytes,
                            .heading = key.bytes,
                            .offset = stream->columns.count * sizeof(struct cell),
                            .unit = find_unit(buffer_text(&key)),
                            AS_CELL};
    array_push(stream->columns, column);
    append_text(&stream->prefixes, stream->prefix_ends.count == 0 ? TEXT("\n    {") : TEXT(", "));
    cell_append_json(&stream->prefixes, cell_of_text(buffer_text(&key)));
    APPEND(&stream->prefixes, ": ");
    array_push(stream->prefix_ends, (uint32_t)stream->prefixes.length);
}

static struct table table_of_cells(const struct row_stream *stream, const struct cell *cells,
                                   size_t row_count) {
    return (struct table){.columns = stream->columns.items,
                          .column_count = stream->columns.count,
                          .rows = cells,
                          .row_count = row_count,
                          .row_size = stream->columns.count * sizeof *cells,
                          .is_raw = true};
}

struct table row_stream_kept(const struct row_stream *stream) {
    return table_of_cells(stream, stream->kept.items, stream->row_count);
}

static void begin_json(struct row_stream *stream) {
    struct json_writer json = {.out = stream->terminal.out, .indented_levels = 2};
    json_open_object(&json, NULL);
    table_write_json_members(&stream->heading, &json, 0);
    json.indented_levels = 1;
    json_open_array(&json, "columns");
    for (size_t column = 0; column < stream->names.texts.count; column++) {
        json_write_text(&json, NULL, stream->names.texts.items[column]);
    }
    json_close_array(&json);
    json_open_array(&json, "rows");
}

void row_stream_begin(struct row_stream *stream, const char *const *names, size_t count) {
    for (size_t index = 0; index < count; index++) {
        add_column(stream, names[index]);
    }
    struct table empty = row_stream_kept(stream);
    if (stream->file && stream->format == FORMAT_JSON) {
        begin_json(stream);
    } else if (stream->file && stream->format == FORMAT_CSV) {
        table_write_csv(&empty, &stream->terminal);
    }
}

// The keys are spelt only once, since rows come by the million.
static void add_json(struct row_stream *stream, const struct cell *cells, struct text last_json) {
    struct buffer *out = stream->terminal.out;
    append_text(out, stream->row_count > 0 ? TEXT(",") : TEXT(""));
    const char *prefix = stream->prefixes.bytes;
    for (size_t column = 0; column < stream->prefix_ends.count; column++) {
        const char *end = stream->prefixes.bytes + stream->prefix_ends.items[column];
        append_text(out, text_between(prefix, end));
        prefix = end;
        if (last_json.bytes && column + 1 == stream->prefix_ends.count) {
            append_text(out, last_json);
        } else {
            cell_append_json(out, cells[column]);
        }
    }
    APPEND(out, "}");
}

static void keep(struct row_stream *stream, const struct cell *cells) {
    for (size_t column = 0; column < stream->columns.count; column++) {
        struct cell cell = cells[column];
        array_push(stream->kept,
                   cell.type == CELL_TEXT
                       ? cell_of_text(arena_copy(&stream->kept_texts, cell_text(cell)))
                       : cell);
    }
}

static void write_kept(struct row_stream *stream) {
    struct table kept = row_stream_kept(stream);
    if (stream->format == FORMAT_TEXT && !stream->layout && kept.column_count > 0) {
        stream->layout = table_write_text(&kept, &stream->terminal);
    }
}

bool row_stream_add(struct row_stream *stream, const struct cell *cells, struct text last_json) {
    struct table row = table_of_cells(stream, cells, 1);
    if (!stream->file || (stream->format == FORMAT_TEXT && !stream->layout)) {
        keep(stream, cells);
    } else if (stream->format == FORMAT_TEXT) {
        table_write_text_line(&row, 0, stream->layout);
    } else if (stream->format == FORMAT_JSON) {
        add_json(stream, cells, last_json);
    } else {
        table_write_csv_line(&row, 0, &stream->terminal);
    }
    if (++stream->row_count == MEASURED_ROWS && stream->file) {
        write_kept(stream);
    }
    return !stream->file || row_stream_drain(stream);
}

bool row_stream_drain(struct row_stream *stream) {
    if (stream->terminal.out->length >= DRAIN_BYTES) {
        row_stream_flush(stream);
    }
    return !stream->has_ended;
}

void row_stream_end(struct row_stream *stream) {
    write_kept(stream);
    if (stream->format == FORMAT_JSON) {
        append_text(stream->terminal.out, stream->row_count ? TEXT("\n  ]\n}\n") : TEXT("]\n}\n"));
    }
}

void row_stream_flush(struct row_stream *stream) {
    struct text text = buffer_text(stream->terminal.out);
    stream->terminal.out->length = 0;
    if (stream->has_ended) {
        return;
    }
    stream->has_ended = fwrite(text.bytes, 1, text.length, stream->file) != text.length ||
                        fflush(stream->file) != 0;
    if (stream->has_ended && errno == EPIPE) {
        clearerr(stream->file);
    }
}
