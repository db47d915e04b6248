// Streams a long list of items to a file. Workers each spell a batch of it in a buffer that stays
// in their cache, and take turns to write, so the file is the same for any number of them.
#pragma once

#include "export/export.h"

// A worker's own memory.
struct export_batch {
    struct buffer out;
    ARRAY(struct argument) arguments;
};

typedef void item_writer(const void *context, size_t item, struct export_batch *batch);

// Writes what is in `head` and empties it, and then writes that many items.
void batches_write(const struct export_target *target, struct buffer *head, size_t count,
                   item_writer *write_item, const void *context);

// Writes what is in the buffer, and frees it.
void batches_finish(const struct export_target *target, struct buffer *tail);
