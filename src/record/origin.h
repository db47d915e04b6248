// Which run and process a recording comes from, by its first bytes. The recorder and its reader
// both ask, so this needs nothing but libc.
#pragma once

#include <stdbool.h>

#include "record/format.h"
#include "record/varint.h"

enum {
    ORIGIN_HEAD_SIZE = 4096,
};

struct origin {
    bool is_recording; // if not, as for a converted file, the rest is zero
    bool is_finished;
    bool is_continued;  // its process went on recording to another file, after an exec
    bool is_empty;      // known to have no event
    int64_t run;        // the Unix time in ns at which the run began; 0 if the file does not say
    int64_t started_ns; // the Unix time at which this file began
    uint64_t process;
    uint64_t birth; // tells the process from others with its id, and outlasts an exec; or 0
};

// Past the end it gives zeros.
static inline uint64_t origin_take(const uint8_t **at, const uint8_t *end) {
    uint8_t padded[2 * VARINT_MOST_BYTES] = {0};
    size_t left = (size_t)(end - *at);
    memcpy(padded, *at, left < VARINT_MOST_BYTES ? left : VARINT_MOST_BYTES);
    uint64_t value;
    size_t size = varint_get(padded, &value);
    *at += size <= left ? size : left;
    return size <= left ? value : 0;
}

// Passes over a size and that many bytes, and returns their start.
static inline const uint8_t *origin_skip(const uint8_t **at, const uint8_t *end) {
    uint64_t size = origin_take(at, end);
    const uint8_t *start = *at;
    *at = size <= (uint64_t)(end - start) ? start + size : end;
    return start;
}

// The first definitions of every recording are a moment and then the process.
static inline struct origin origin_parse(const uint8_t *head, size_t size) {
    struct file_opening opening;
    struct chunk_header definitions;
    if (size < sizeof opening + sizeof definitions) {
        return (struct origin){0};
    }
    memcpy(&opening, head, sizeof opening);
    memcpy(&definitions, head + sizeof opening, sizeof definitions);
    const uint8_t *at = head + sizeof opening + sizeof definitions;
    const uint8_t *end = head + size;
    if (opening.header.magic != FILE_MAGIC || definitions.marker != CHUNK_MARKER ||
        definitions.kind != CHUNK_DEFINITIONS || origin_take(&at, end) != RECORD_MOMENT) {
        return (struct origin){0};
    }
    const uint8_t *field = origin_skip(&at, end);
    origin_take(&field, at); // ticks
    uint64_t time_ns = (uint64_t)zigzag_decode(origin_take(&field, at));
    if (origin_take(&at, end) != RECORD_PROCESS) {
        return (struct origin){0};
    }
    struct origin origin = {.is_recording = true,
                            .is_finished = opening.status.is_finished != 0,
                            .is_continued = opening.status.is_finished == FINISHED_BY_EXEC};
    field = origin_skip(&at, end);
    origin.process = origin_take(&field, at);
    origin_skip(&field, at); // the program's name
    origin.started_ns = (int64_t)(time_ns + (uint64_t)zigzag_decode(origin_take(&field, at)));
    for (int index = 0; index < 3; index++) {
        origin_take(&field, at); // the clock, the mode and the ring's size
    }
    origin.run = zigzag_decode(origin_take(&field, at));
    origin.birth = origin_take(&field, at);
    origin.is_empty = origin.run != 0 && opening.status.kept == 0 && opening.status.dropped == 0;
    return origin;
}
