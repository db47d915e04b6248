// A profile is three streams, cut into pages that are interleaved. Names come last, so the file is
// gone through twice: once for the strings and their index, and once for the events.
#pragma once

#include "base/map.h"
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

// A profile's strings. An id is an address in the string data, or is virtual and leads to one
// through the index. A string may include others by their ids.

#define METADATA_STRING 100000001
#define ARGUMENT_SEPARATOR '\x1E'

struct string_table {
    size_t id_width;
    struct buffer data;
    index_array addresses; // of the virtual ids that rustc gives out in turn; 0 for none
    struct map far_addresses;
    uint64_t budget; // of bytes left to decode
};

struct string_table string_table_read(const struct profile_file *file, size_t id_width);

// 0 for an id without a string, which healthy files have too.
uint64_t string_table_address(const struct string_table *table, uint64_t id);

// Replaces the buffer's text, stopping at the first argument unless those are wanted. Fails, with
// what there was so far, on a string that has no end, includes itself or is too long.
bool string_table_decode(struct string_table *table, uint64_t address, bool wants_arguments,
                         struct buffer *text);

// What a profile says of itself.
struct profile_metadata {
    int64_t start_ns; // since 1970, or UNKNOWN
    uint64_t process_id;
    string_id crate; // may be empty
    bool counts_instructions;
};

// Adds the command and the counter to the current source's facts.
struct profile_metadata profile_read_metadata(struct builder *builder, struct string_table *table);
