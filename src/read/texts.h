// What readers do with a file's text: cut it up, repair it, and spell the values that are no text.
#pragma once

#include "build/builder.h"

// Takes all before the separator, and the separator too; or, without one, all that is left.
static inline struct text take_until(struct text *text, char separator) {
    const char *found = memchr(text->bytes, separator, text->length);
    struct text taken = found ? text_between(text->bytes, found) : *text;
    *text = text_from(*text, taken.length + (found != NULL));
    return taken;
}

// Interns bytes that should be UTF-8, and counts a repair if they are not.
string_id intern_repaired(struct builder *builder, struct text bytes, int64_t offset);

// The same without counting: for paths, and for bytes whose faults were counted already.
string_id intern_repaired_quietly(struct builder *builder, struct text bytes);

// Appends the literal of an argument: the fewest digits that give the same value back.
void spell_real(struct buffer *out, double value);
