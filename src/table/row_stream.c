#include "table/row_stream.h"

#include <errno.h>

#include "base/units.h"
#include "io/append.h"
#include "table/grid.h"

#define DRAIN_BYTES ((size_t)64 << 10)

// The empty string has an id of its own, so an empty name is always taken.
void row_stream_add_column(struct row_stream *stream, const char *name) {
    struct buffer key = {0};
    units_append_key(&key, name, stream->terminal.duration_unit);
    size_t length = key.length;
    for (size_t number = 2; strings_find(&stream->names, buffer_text(&key)) != NO_INDEX; number++) {
        key.length = length;
        buffer_printf(&key, ":%zu", number);
    }
    strings_intern(&stream->names, buffer_text(&key));
    append_text(&stream->prefixes, stream->prefix_ends.count == 0 ? TEXT("\n    {") : TEXT(", "));
    cell_append_json(&stream->prefixes, cell_of_text(buffer_text(&key)));
    APPEND(&stream->prefixes, ": ");
    array_push(stream->prefix_ends, (uint32_t)stream->prefixes.length);
    buffer_free(&key);
}

static void begin_json(struct row_stream *stream, const struct table *heading) {
    struct json_writer json = {stream->terminal.out, .indented_levels = 2};
    json_open_object(&json, NULL);
    table_write_json_members(heading, &json, 0);
    json.indented_levels = 1;
    json_open_array(&json, "columns");
    for (size_t column = 0; column < stream->names.texts.count; column++) {
        json_write_text(&json, NULL, stream->names.texts.items[column]);
    }
    json_close_array(&json);
    json_open_array(&json, "rows");
}

void row_stream_begin(struct row_stream *stream, const struct table *heading) {
    const struct text *names = stream->names.texts.items;
    size_t count = stream->names.texts.count;
    if (stream->format == ROWS_AS_TEXT) {
        stream->grid = grid_create(stream->terminal, names, count);
    } else if (stream->format == ROWS_AS_JSON) {
        begin_json(stream, heading);
    } else {
        for (size_t column = 0; column < count; column++) {
            cell_append_csv(stream->terminal.out, cell_of_text(names[column]),
                            stream->terminal.is_shown);
            append_text(stream->terminal.out, column + 1 < count ? TEXT(",") : TEXT("\n"));
        }
    }
}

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

bool row_stream_add(struct row_stream *stream, const struct cell *cells, struct text last_json) {
    size_t count = stream->names.texts.count;
    if (stream->format == ROWS_AS_TEXT) {
        grid_add(stream->grid, cells);
    } else if (stream->format == ROWS_AS_JSON) {
        add_json(stream, cells, last_json);
    } else {
        for (size_t column = 0; column < count; column++) {
            cell_append_csv(stream->terminal.out, cells[column], stream->terminal.is_shown);
            append_text(stream->terminal.out, column + 1 < count ? TEXT(",") : TEXT("\n"));
        }
    }
    stream->row_count++;
    return row_stream_drain(stream);
}

bool row_stream_drain(struct row_stream *stream) {
    if (stream->terminal.out->length >= DRAIN_BYTES) {
        row_stream_flush(stream);
    }
    return !stream->has_ended;
}

void row_stream_end(struct row_stream *stream) {
    if (stream->grid) {
        grid_finish(stream->grid);
    } else if (stream->format == ROWS_AS_JSON) {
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

void row_stream_free(struct row_stream *stream) {
    strings_free(&stream->names);
    buffer_free(&stream->prefixes);
    array_free(stream->prefix_ends);
    grid_free(stream->grid);
}
