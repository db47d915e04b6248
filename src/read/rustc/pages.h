// A profile is three streams, cut into pages that are interleaved. Names come last, so the file is
// gone through twice: once for the strings and their index, and once for the events.
#pragma once

#include "io/bytes.h"
#include "read/reader.h"

#define PROFILE_HEADER_SIZE 8

enum profile_stream {
    STREAM_EVENTS,
    STREAM_STRINGS,
    STREAM_INDEX,
};

// A file on disk is read where it lies, and anything else is held in memory.
struct profile_file {
    struct stream *stream;
    struct buffer whole; // the caller frees it
    int64_t size;
};

struct profile_file profile_file_open(const struct reading *reading);

// Start with the first three set.
struct pages {
    const struct profile_file *file;
    enum profile_stream wanted;
    size_t record_size;
    int64_t offset;      // of the next page
    size_t skipped;      // of the stream's own header
    struct buffer bytes; // the latest records, and any part of the next
    size_t delivered;
    enum issue fault; // why the pages ended early, or ISSUE_COUNT
};

// Gives the next whole records of the wanted stream. Returns false, and frees itself, at the end.
bool pages_next(struct pages *pages, struct text *records);
