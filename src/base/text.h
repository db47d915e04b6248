// A borrowed run of bytes, and a growable buffer that owns them. Either may hold NUL bytes.
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

struct text {
    const char *bytes;
    size_t length;
};

#define TEXT(literal) ((struct text){"" literal, sizeof(literal) - 1})

static inline struct text text_of(const char *string) {
    return (struct text){string, strlen(string)};
}

static inline struct text text_between(const char *start, const char *end) {
    return (struct text){start, (size_t)(end - start)};
}

static inline const char *text_end(struct text text) {
    return text.bytes + text.length;
}

static inline struct text text_from(struct text text, size_t skipped) {
    return (struct text){text.bytes + skipped, text.length - skipped};
}

static inline bool text_starts_with(struct text text, struct text prefix) {
    return text.length >= prefix.length && memcmp(text.bytes, prefix.bytes, prefix.length) == 0;
}

static inline bool text_equal(struct text left, struct text right) {
    return left.length == right.length && text_starts_with(left, right);
}

static inline bool text_is(struct text text, const char *string) {
    return text_equal(text, text_of(string));
}

// Takes the prefix off the text, if the text starts with it. Returns whether it did.
static inline bool text_take(struct text *text, const char *prefix) {
    bool is_there = text_starts_with(*text, text_of(prefix));
    *text = text_from(*text, is_there ? strlen(prefix) : 0);
    return is_there;
}

// What goes before an item of a list such as "A, B and C".
static inline const char *text_list_joint(size_t index, size_t count) {
    return index == 0 ? "" : index + 1 == count ? " and " : ", ";
}

bool text_ends_with(struct text text, struct text suffix);
int text_compare(struct text left, struct text right);

// Where `part` first occurs, or NULL.
const char *text_find(struct text text, struct text part);

// Where the byte last occurs, or NULL.
const char *text_find_last(struct text text, char byte);

// Compares UTF-8 with case folded.
bool text_contains_ignoring_case(struct text text, struct text part);

struct text text_trim(struct text text);

// A zeroed buffer is empty. After any append, a NUL follows the bytes.
struct buffer {
    char *bytes;
    size_t length, capacity;
};

// Makes room for `extra` more bytes and a NUL, and returns where they would go.
char *buffer_reserve(struct buffer *buffer, size_t extra);
void buffer_append(struct buffer *buffer, struct text text);
void buffer_append_byte(struct buffer *buffer, char byte);
__attribute__((format(printf, 2, 3))) void buffer_printf(struct buffer *buffer, const char *format,
                                                         ...);
__attribute__((format(printf, 2, 0))) void buffer_vprintf(struct buffer *buffer, const char *format,
                                                          va_list arguments);
void buffer_free(struct buffer *buffer);

// Prints into a block of its own, which lasts as long as the scope. A NUL follows the text.
__attribute__((format(printf, 1, 2))) struct text text_printf(const char *format, ...);

static inline struct text buffer_text(const struct buffer *buffer) {
    return (struct text){buffer->length ? buffer->bytes : "", buffer->length};
}
