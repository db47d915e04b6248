// One line of named values, as `key=value` words or as a JSON object.
#pragma once

#include "table/json_writer.h"

struct fields {
    struct json_writer json;
    bool is_json;
};

// `opening` starts the line in text, and is left out of JSON.
struct fields fields_begin(struct buffer *out, bool is_json, const char *opening);
void fields_end(struct fields *fields);

// A text is always quoted.
void fields_cell(struct fields *fields, const char *key, struct cell cell);

#define fields_unsigned(fields, key, value) fields_cell(fields, key, cell_of_unsigned(value))
#define fields_boolean(fields, key, value) fields_cell(fields, key, cell_of_flag(value))
#define fields_text(fields, key, text) fields_cell(fields, key, cell_of_text(text))

void fields_signed(struct fields *fields, const char *key, int64_t value);
void fields_double(struct fields *fields, const char *key, double value);

// A word is bare in text. NULL is `none` there, and null in JSON.
void fields_word(struct fields *fields, const char *key, const char *word);
