// Appends strict JSON to a buffer, and places the commas. Start with `{.out = &buffer}`.
//
// Every call takes the key of the value that it writes: NULL in an array or at the top level.
#pragma once

#include "base/cell.h"
#include "base/units.h"

struct json_writer {
    struct buffer *out;
    unsigned indented_levels; // items this near the top get a line each; 0 for one line in all
    bool keeps_markup;        // leaves `<` unescaped
    enum unit duration_unit;  // if it is instructions, keys that end in _ns are renamed
    unsigned depth;
    bool has_items; // in the innermost open object or array
};

void json_open_object(struct json_writer *json, const char *key);
void json_close_object(struct json_writer *json);
void json_open_array(struct json_writer *json, const char *key);
void json_close_array(struct json_writer *json);

// NULL, UNKNOWN and numbers that are not finite are written as null.
void json_write_cell(struct json_writer *json, const char *key, struct cell cell);

#define json_write_text(json, key, ...) json_write_cell(json, key, cell_of_text(__VA_ARGS__))
#define json_write_string(json, key, word) json_write_cell(json, key, cell_of_word(word))
#define json_write_integer(json, key, value) json_write_cell(json, key, cell_of_integer(value))
#define json_write_boolean(json, key, value) json_write_cell(json, key, cell_of_flag(value))

// Writes JSON that is already spelt out.
void json_write_literal(struct json_writer *json, const char *key, const char *literal);
