// What readers do with a file's text: cut it up, repair it, and spell the values that are no text.
#pragma once

#include "base/decimal.h"
#include "build/builder.h"

// Takes all before the separator, and the separator too; or, without one, all that is left.
static inline struct text take_until(struct text *text, char separator) {
    const char *found = memchr(text->bytes, separator, text->length);
    struct text taken = found ? text_between(text->bytes, found) : *text;
    *text = text_from(*text, taken.length + (found != NULL));
    return taken;
}

static inline struct text leading_digits(struct text text) {
    size_t length = 0;
    while (length < text.length && is_digit(text.bytes[length])) {
        length++;
    }
    return (struct text){text.bytes, length};
}

// A whole number that is not negative, or else UNKNOWN.
static inline int64_t parse_count(struct text digits) {
    int64_t count;
    return decimal_parse_integer(digits, &count) && count >= 0 ? count : UNKNOWN;
}

static inline bool starts_as_json(struct text head) {
    head = text_trim(head);
    return text_starts_with(head, TEXT("{")) || text_starts_with(head, TEXT("["));
}

// These compare the text with each of the strings that follow it.
#define HOLDS_ANY(text, ...) matches_any(text, text_holds, STRING_LIST(__VA_ARGS__))
#define EQUALS_ANY(text, ...) matches_any(text, text_equal, STRING_LIST(__VA_ARGS__))
#define STARTS_WITH_ANY(text, ...) matches_any(text, text_starts_with, STRING_LIST(__VA_ARGS__))
#define ENDS_WITH_ANY(text, ...) matches_any(text, text_ends_with, STRING_LIST(__VA_ARGS__))
#define STRING_LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

static inline bool text_holds(struct text text, struct text part) {
    return text_find(text, part) != NULL;
}

// The strings end with a NULL.
bool matches_any(struct text text, bool (*matches)(struct text, struct text),
                 const char *const *strings);

static inline struct text without_suffix(struct text text, struct text suffix) {
    text.length -= text_ends_with(text, suffix) ? suffix.length : 0;
    return text;
}

// What follows the last separator, or all of the text if it has none.
static inline struct text after_last(struct text text, char separator) {
    const char *found = text_find_last(text, separator);
    return found ? text_between(found + 1, text_end(text)) : text;
}

// Interns bytes that should be UTF-8, and counts a repair if they are not.
string_id intern_repaired(struct builder *builder, struct text bytes, int64_t offset);

// The same without counting: for paths, and for bytes whose faults were counted already.
string_id intern_repaired_quietly(struct builder *builder, struct text bytes);

// Appends the literal of an argument: the fewest digits that give the same value back.
void spell_real(struct buffer *out, double value);
