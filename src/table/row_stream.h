// A table that is written as its rows come, in little memory, however many they are. In text the
// first rows decide the widths, and a column's name decides its unit: one word that ends in _ns or
// bytes is shown readably.
#pragma once

#include <stdio.h>

#include "table/spelling.h"
#include "table/table.h"

// Set the members up to `heading`, and leave the rest zeroed.
struct row_stream {
    struct terminal terminal; // its buffer holds what has not reached the file yet
    FILE *file;               // with NULL, the rows are kept for row_stream_kept
    enum output_format format;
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
// Returns false once the file takes no more.
bool row_stream_add(struct row_stream *stream, const struct cell *cells, struct text last_json);

// Flushes the buffer if it has grown large. Returns false once the file takes no more.
bool row_stream_drain(struct row_stream *stream);

void row_stream_end(struct row_stream *stream);

// Writes the buffer to the file. A closed pipe is not an error. Any other error stays set on the
// file, for whoever closes it.
void row_stream_flush(struct row_stream *stream);

struct table row_stream_kept(const struct row_stream *stream);
