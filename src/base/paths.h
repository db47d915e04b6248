// Paths as text, which may be another machine's: either slash separates, and no file is looked at.
#pragma once

#include "base/text.h"

static inline bool is_path_separator(char byte) {
    return byte == '/' || byte == '\\';
}

bool paths_is_absolute(struct text path);

// The last so many parts, or all if there are fewer.
struct text paths_last_parts(struct text path, size_t count);

// Replaces `out` with the path, without "." and with each ".." undone where it can be. A relative
// path starts from the folder of the file `beside`, which may be empty.
struct text paths_resolve(struct buffer *out, struct text beside, struct text path);
