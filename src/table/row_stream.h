// A table that is written as its rows come, in little memory, however many they are. In text the
// first rows decide the widths, and a column's name decides its unit: one word that ends in _ns or
// bytes is shown readably.
#pragma once

#include <stdio.h>

#include "table/spelling.h"
#include "table/table.h"

enum row_format {
    ROWS_AS_TEXT,
    ROWS_AS_JSON,
    ROWS_AS_CSV,
};

// Set the first four members, and leave the rest zeroed.
struct row_stream {
    struct terminal terminal; // its buffer holds what has not reached the file yet
    FILE *file;               // with NULL, the rows are kept for row_stream_kept
    enum row_format format;
    struct table heading; // in JSON, the members of its one row come first
    bool has_ended;       // the file takes no more
    size_t row_count;
    struct strings names; // of the columns, in order
    ARRAY(struct column) columns;
    ARRAY(struct cell) kept;
    struct arena kept_texts;
    struct buffer prefixes;     // what comes before each column's value in JSON
    index_array prefix_ends;    // in that buffer
    struct text_layout *layout; // NULL until the kept rows have been written as text
};

// A name that is taken gets a number, as in name:2.
void row_stream_begin(struct row_stream *stream, const char *const *names, size_t count);

// A cell for each column. `last_json`, if it has bytes, is the last cell as JSON should show it.
// Returns whether more rows are of any use.
bool row_stream_add(struct row_stream *stream, const struct cell *cells, struct text last_json);

// Passes on what is in the buffer, if that is much. Returns whether more is of any use.
bool row_stream_drain(struct row_stream *stream);

void row_stream_end(struct row_stream *stream);

// Passes on all that is in the buffer. A reader that has left is no failure; any other stays with
// the file, for whoever closes it.
void row_stream_flush(struct row_stream *stream);

struct table row_stream_kept(const struct row_stream *stream);
