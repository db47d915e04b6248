// Text from a trace, made safe and short enough to show on one line of a terminal.
#pragma once

#include "base/text.h"

// Nearly all text is printable ASCII, which needs no decoding. There is no early exit, so that the
// compiler can test many bytes at once. With `is_json`, what a JSON string escapes is not plain.
static inline bool display_is_plain(struct text text, bool is_json) {
    enum {
        BLOCK = 16
    };
    unsigned char has_odd = 0, has_special = 0;
    for (size_t done = 0; done < text.length; done += BLOCK) {
        unsigned char block[BLOCK];
        if (text.length - done >= BLOCK) {
            memcpy(block, text.bytes + done, BLOCK);
        } else {
            memcpy(memset(block, ' ', BLOCK), text.bytes + done, text.length - done);
        }
        for (size_t index = 0; index < BLOCK; index++) {
            has_odd |= (unsigned char)(block[index] - ' ') > '~' - ' ';
            has_special |= (block[index] == '"') | (block[index] == '\\') | (block[index] == '<');
        }
    }
    return !has_odd && !(is_json && has_special);
}

// In terminal columns, once escaped.
size_t display_width(struct text text);

// Escapes control characters and those that reorder text. If the result would be wider than
// `max_width`, its middle gives way to an ellipsis. Returns the width appended.
size_t display_append(struct buffer *out, struct text text, size_t max_width);

// Appends the text as one word of a shell command, quoted only if it must be.
void display_append_shell_word(struct buffer *out, struct text word);
