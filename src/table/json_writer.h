// Appends strict JSON to a buffer, and places the commas. Start with `{.out = &buffer}`.
//
// Every call takes the key of the value that it writes: NULL in an array or at the top level.
#pragma once

#include <stdint.h>

#include "base/units.h"

struct json_writer {
    struct buffer *out;
    unsigned indented_levels; // items this near the top get a line each; 0 for one line in all
    bool keeps_markup;        // see json_write_text
    enum unit duration_unit;  // see units_append_key
    unsigned depth;
    bool has_items; // in the innermost open object or array
};

void json_open_object(struct json_writer *json, const char *key);
void json_close_object(struct json_writer *json);
void json_open_array(struct json_writer *json, const char *key);
void json_close_array(struct json_writer *json);

// Unless markup is kept, `<` is escaped too, so that the result is inert in a script element.
void json_write_text(struct json_writer *json, const char *key, struct text text);

// NULL, UNKNOWN and numbers that are not finite are written as null.
void json_write_string(struct json_writer *json, const char *key, const char *string);
void json_write_integer(struct json_writer *json, const char *key, int64_t value);
void json_write_unsigned(struct json_writer *json, const char *key, uint64_t value);
void json_write_double(struct json_writer *json, const char *key, double value);
void json_write_boolean(struct json_writer *json, const char *key, bool value);

// Writes JSON that is already spelt out.
void json_write_literal(struct json_writer *json, const char *key, const char *literal);
