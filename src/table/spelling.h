// How a cell is spelt in each format. Its text must be valid UTF-8. Like the functions of
// io/append.h, these leave no NUL after the bytes.
#pragma once

#include "base/cell.h"

// Unless markup is kept, `<` is escaped too, so that the result is inert in a script element.
void append_json_string(struct buffer *out, struct text text, bool keeps_markup);

void cell_append_json(struct buffer *out, struct cell cell);

// `is_shown` escapes control characters, for when a terminal is reading.
void cell_append_csv(struct buffer *out, struct cell cell, bool is_shown);

// For a terminal: escaped, and never cut.
void cell_append_shown(struct buffer *out, struct cell cell);
