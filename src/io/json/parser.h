// The serial parser of a series of records: the envelope, the separators, and finding the way
// back in after damage. It can stop wherever its input runs out and go on with more.
#pragma once

#include "io/json/series.h"
#include "io/json/shapes.h"

enum json_place {
    JSON_BEFORE_DOCUMENT,
    JSON_IN_ENVELOPE,
    JSON_IN_RECORDS,
    JSON_AFTER_DOCUMENT,
    JSON_IN_DAMAGE,
};

struct json_parser {
    const struct json_series_format *format;
    void *context;
    void *batch;
    struct json_shapes *shapes; // NULL for the plain scanner alone
    enum json_layout layout;
    bool is_guessing; // stop at anything but a record or a comma

    enum json_place place;
    bool is_inside_envelope;
    bool needs_comma;
    char previous_byte; // in damage: the last that is not a space or tab
    int64_t cut_offset; // of a record that the file ends in, unless more records follow; or -1
    bool has_records;   // in the batch
    struct json_faults faults;
};

// Parses what it can of a padded input that starts at `offset` in the file, and returns how many
// bytes it is done with. With `is_final` that is all of them.
size_t json_parser_run(struct json_parser *parser, struct text input, int64_t offset,
                       bool is_final);

// Whether a whole record, with its required field, starts the padded input.
bool json_parser_sees_record(struct json_parser *parser, struct text input);

void json_faults_add(struct json_faults *faults, enum json_fault fault, uint64_t count,
                     int64_t offset);
