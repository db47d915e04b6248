// For the formats that are read from memory.
#pragma once

#include "read/reader.h"

// All that is left of the stream. The caller frees it.
static inline struct buffer read_whole_stream(struct stream *stream) {
    struct buffer whole = {0};
    stream_read_all(stream, SIZE_MAX, &whole);
    return whole;
}
