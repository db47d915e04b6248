// One line of named values, as `key=value` words or as a JSON object.
#pragma once

#include "table/json_writer.h"

struct fields {
    struct json_writer json;
    bool is_json;
};

// The opening words are for text alone.
struct fields fields_begin(struct buffer *out, bool is_json, const char *opening);
void fields_end(struct fields *fields);

void fields_unsigned(struct fields *fields, const char *key, uint64_t value);
void fields_signed(struct fields *fields, const char *key, int64_t value);
void fields_double(struct fields *fields, const char *key, double value);
void fields_boolean(struct fields *fields, const char *key, bool value);

// A word is bare in text. NULL is `none` there, and null in JSON.
void fields_word(struct fields *fields, const char *key, const char *word);

// Always quoted.
void fields_text(struct fields *fields, const char *key, struct text text);
