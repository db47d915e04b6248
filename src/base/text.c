#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <utf8proc.h>

#include "base/array.h"
#include "base/platform.h"

bool text_ends_with(struct text text, struct text suffix) {
    return text.length >= suffix.length &&
           text_equal(text_from(text, text.length - suffix.length), suffix);
}

int text_compare(struct text left, struct text right) {
    size_t shared = left.length < right.length ? left.length : right.length;
    int order = memcmp(left.bytes, right.bytes, shared);
    return order ? order : (left.length > right.length) - (left.length < right.length);
}

const char *text_find(struct text text, struct text part) {
    return memmem(text.bytes, text.length, part.bytes, part.length);
}

const char *text_find_last(struct text text, char byte) {
    return platform_find_last(text.bytes, text.length, byte);
}

// Returns the length, or one of utf8proc's negative errors. The caller frees the copy.
static utf8proc_ssize_t fold_case(struct text text, utf8proc_uint8_t **folded) {
    return utf8proc_map((const utf8proc_uint8_t *)text.bytes, (utf8proc_ssize_t)text.length, folded,
                        UTF8PROC_CASEFOLD);
}

bool text_contains_ignoring_case(struct text text, struct text part) {
    utf8proc_uint8_t *folded_text = NULL, *folded_part = NULL;
    utf8proc_ssize_t text_length = fold_case(text, &folded_text);
    utf8proc_ssize_t part_length = fold_case(part, &folded_part);
    bool found = text_length >= 0 && part_length >= 0 &&
                 memmem(folded_text, (size_t)text_length, folded_part, (size_t)part_length);
    free(folded_text);
    free(folded_part);
    if (text_length == UTF8PROC_ERROR_NOMEM || part_length == UTF8PROC_ERROR_NOMEM) {
        memory_exhausted();
    }
    return found;
}

static bool is_space(char byte) {
    return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
}

struct text text_trim(struct text text) {
    while (text.length && is_space(text.bytes[0])) {
        text = text_from(text, 1);
    }
    while (text.length && is_space(text.bytes[text.length - 1])) {
        text.length--;
    }
    return text;
}

char *buffer_reserve(struct buffer *buffer, size_t extra) {
    size_t wanted = buffer->length + extra + 1;
    if (wanted > buffer->capacity) {
        buffer->bytes = array_grow(buffer->bytes, &buffer->capacity, wanted, 1);
    }
    return buffer->bytes + buffer->length;
}

void buffer_append(struct buffer *buffer, struct text text) {
    memcpy(buffer_reserve(buffer, text.length), text.bytes, text.length);
    buffer->length += text.length;
    buffer->bytes[buffer->length] = '\0';
}

void buffer_append_byte(struct buffer *buffer, char byte) {
    char *room = buffer_reserve(buffer, 1);
    room[0] = byte;
    room[1] = '\0';
    buffer->length++;
}

void buffer_vprintf(struct buffer *buffer, const char *format, va_list arguments) {
    va_list measuring;
    va_copy(measuring, arguments);
    size_t length = (size_t)vsnprintf(NULL, 0, format, measuring);
    va_end(measuring);
    vsnprintf(buffer_reserve(buffer, length), length + 1, format, arguments);
    buffer->length += length;
}

void buffer_printf(struct buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(buffer, format, arguments);
    va_end(arguments);
}

struct text text_printf(const char *format, ...) {
    struct buffer buffer = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&buffer, format, arguments);
    va_end(arguments);
    return (struct text){buffer.bytes, buffer.length};
}

void buffer_free(struct buffer *buffer) {
    memory_free(buffer->bytes);
    *buffer = (struct buffer){0};
}
