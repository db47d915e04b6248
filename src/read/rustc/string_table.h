// A profile's strings. An id is an address in the string data, or is virtual and leads to one
// through the index. A string may include others by their ids.
#pragma once

#include "base/map.h"
#include "read/rustc/pages.h"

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
