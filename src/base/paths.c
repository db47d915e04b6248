#include "base/paths.h"

bool paths_is_absolute(struct text path) {
    size_t drive_length = path.length > 2 && path.bytes[1] == ':' ? 2 : 0;
    return path.length > 0 && is_path_separator(path.bytes[drive_length]);
}

struct text paths_last_parts(struct text path, size_t count) {
    size_t start = path.length;
    while (start > 0 && !(is_path_separator(path.bytes[start - 1]) && --count == 0)) {
        start--;
    }
    return text_from(path, start);
}

// Each part in `out` is followed by a slash.
static void append_parts(struct buffer *out, struct text path) {
    for (size_t start = 0, end = 0; start < path.length; start = ++end) {
        while (end < path.length && !is_path_separator(path.bytes[end])) {
            end++;
        }
        struct text part = {path.bytes + start, end - start};
        struct text last = out->length > 0
                               ? paths_last_parts((struct text){out->bytes, out->length - 1}, 1)
                               : TEXT("");
        if (text_is(part, "..") && last.length > 0 && !text_is(last, "..")) {
            out->length -= last.length + 1;
        } else if (!text_is(part, ".") && (part.length > 0 || start == 0)) {
            buffer_append(out, part);
            buffer_append_byte(out, '/');
        }
    }
}

struct text paths_resolve(struct buffer *out, struct text beside, struct text path) {
    out->length = 0;
    if (!paths_is_absolute(path)) {
        beside.length -= paths_last_parts(beside, 1).length;
        append_parts(out, beside);
    }
    append_parts(out, path);
    return out->length > 0 ? (struct text){out->bytes, out->length - 1} : TEXT(".");
}
