#include "base/display.h"

#include <stdio.h>
#include <utf8proc.h>

#include "base/unicode.h"

// One character as it is shown.
struct glyph {
    char escape[12]; // empty if the character stands for itself
    int32_t codepoint;
    size_t width;
};

static struct glyph next_glyph(struct text *text) {
    char byte = text->bytes[0];
    if (byte >= ' ' && byte <= '~') {
        *text = text_from(*text, 1);
        return (struct glyph){.codepoint = byte, .width = 1};
    }
    struct glyph glyph = {.codepoint = unicode_next(text), .width = 1};
    if (glyph.codepoint < 0) {
        glyph.codepoint = REPLACEMENT_CHARACTER;
    } else if (unicode_is_control(glyph.codepoint)) {
        glyph.width = (size_t)snprintf(glyph.escape, sizeof glyph.escape,
                                       glyph.codepoint < 0x80 ? "\\x%02x" : "\\u%04x",
                                       (unsigned)glyph.codepoint);
    } else {
        glyph.width = (size_t)utf8proc_charwidth(glyph.codepoint);
    }
    return glyph;
}

size_t display_width(struct text text) {
    if (display_is_plain(text, false)) {
        return text.length;
    }
    size_t width = 0;
    while (text.length > 0) {
        width += next_glyph(&text).width;
    }
    return width;
}

// Appends as much as fits in the width, and returns the width used.
static size_t append_start(struct buffer *out, struct text text, size_t max_width) {
    size_t width = 0;
    while (text.length > 0) {
        struct glyph glyph = next_glyph(&text);
        if (width + glyph.width > max_width) {
            break;
        }
        width += glyph.width;
        if (glyph.escape[0]) {
            buffer_append(out, text_of(glyph.escape));
        } else {
            unicode_append(out, glyph.codepoint);
        }
    }
    return width;
}

size_t display_append(struct buffer *out, struct text text, size_t max_width) {
    if (text.length > 0 && text.length <= max_width && display_is_plain(text, false)) {
        buffer_append(out, text);
        return text.length;
    }
    size_t remaining = display_width(text);
    if (remaining <= max_width || max_width < 2) {
        return append_start(out, text, max_width);
    }
    // A function's own name is near the start, so that side gets more room.
    size_t used = append_start(out, text, (max_width - 1) * 2 / 3) + 1;
    buffer_append(out, TEXT("…"));
    while (remaining > max_width - used) {
        remaining -= next_glyph(&text).width;
    }
    return used + append_start(out, text, remaining);
}

void display_append_shell_word(struct buffer *out, struct text word) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=:,./@%";
    bool needs_quotes = word.length == 0;
    for (size_t index = 0; index < word.length; index++) {
        needs_quotes |= !memchr(plain, word.bytes[index], sizeof plain - 1);
    }
    struct text quote = needs_quotes ? TEXT("'") : TEXT("");
    buffer_append(out, quote);
    for (size_t index = 0; index < word.length; index++) {
        bool is_quote = word.bytes[index] == '\'';
        buffer_append(out, is_quote ? TEXT("'\\''") : (struct text){&word.bytes[index], 1});
    }
    buffer_append(out, quote);
}
