// Text for a person to read: its width, its few styles, and paragraphs that wrap.
#pragma once

#include "base/units.h"

struct terminal {
    struct buffer *out;
    size_t width;
    bool has_colour;
    bool is_shown;           // a terminal is reading, so CSV escapes control characters too
    enum unit duration_unit; // see units_resolve
};

enum style {
    STYLE_PLAIN,
    STYLE_BOLD,
    STYLE_FAINT,
    STYLE_GOOD,
    STYLE_WARNING,
    STYLE_BAD,
    STYLE_COMMAND,
};

// Sets the style of all that is written until the next call.
void terminal_style(const struct terminal *terminal, enum style style);

// Appends escaped text without breaking it, and returns its width.
size_t terminal_write(const struct terminal *terminal, enum style style, struct text text);

// Writes words from the column that the line has reached, indents further lines to that column,
// and ends the last line.
void terminal_wrap(const struct terminal *terminal, size_t column, struct text words);

// The same for words that were gathered in a buffer, which this frees. No words make no line.
void terminal_write_paragraph(const struct terminal *terminal, size_t column, struct buffer *words);
