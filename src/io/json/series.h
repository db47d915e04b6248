// Reads a long series of JSON records on several threads, whatever is wrong with it.
//
// Each worker guesses where the first record of its chunk starts, and decodes from there into a
// private batch. Chunks are then committed in order by one serial parser, which reads only the
// seams. A batch is accepted if that parser arrives exactly at the guess, between two records;
// otherwise the batch is discarded and the chunk is parsed again. The result is therefore that of
// a serial parse, for any input, chunk size and number of threads.
#pragma once

#include "io/json/record.h"
#include "io/stream.h"

enum json_layout {
    JSON_LINES,    // records one after another
    JSON_DOCUMENT, // an array of records, bare or inside an object: the envelope
};

// What a format supplies. Only the functions that take a batch alone run concurrently.
struct json_series_format {
    struct json_schema schema;
    uint64_t required_fields; // a bit each: any of them tells a record from another object
    bool keeps_to_lines;      // no repair may join two lines
    // Keys of the envelope at which reading can resume after damage, up to a NULL. The first is
    // that of the array.
    const char *const *envelope_keys;

    size_t batch_size;                               // a batch starts zeroed
    void (*begin_batch)(void *context, void *batch); // may be NULL
    void (*decode)(void *batch, const struct json_record *record, int64_t offset);
    void (*clear)(void *batch);
    void (*commit)(void *context, void *batch);

    // Not needed for JSON_LINES. `next_document` is for files that were concatenated.
    void (*envelope_member)(void *context, struct text key, const struct json_value *value,
                            int64_t offset);
    void (*next_document)(void *context);
};

struct json_series_options {
    unsigned jobs;
    size_t chunk_size; // 0 for the default
    bool is_plain;     // no vector scanner and no guessing: the twin that tests compare with
};

struct json_faults {
    uint64_t count[JSON_FAULT_COUNT];
    int64_t first_offset[JSON_FAULT_COUNT];
};

// Returns the number of bytes read.
int64_t json_series_read(struct stream *stream, enum json_layout layout,
                         const struct json_series_format *format, void *context,
                         struct json_series_options options, struct json_faults *faults);
