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

static inline bool starts_as_json(struct text head) {
    head = text_trim(head);
    return text_starts_with(head, TEXT("{")) || text_starts_with(head, TEXT("["));
}

// Whether the text holds any of the strings that follow.
#define HOLDS_ANY(text, ...) holds_any(text, (const char *const[]){__VA_ARGS__, NULL})

// The parts end with a NULL.
bool holds_any(struct text text, const char *const *parts);

// Interns bytes that should be UTF-8, and counts a repair if they are not.
string_id intern_repaired(struct builder *builder, struct text bytes, int64_t offset);

// The same without counting: for paths, and for bytes whose faults were counted already.
string_id intern_repaired_quietly(struct builder *builder, struct text bytes);

// Appends the literal of an argument: the fewest digits that give the same value back.
void spell_real(struct buffer *out, double value);
