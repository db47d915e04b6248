// Decodes one block of a converted file into the rows of its table.
#pragma once

#include "io/packed_column.h"
#include "model/restore.h"
#include "read/reader.h"

struct stored_block {
    struct text table;
    uint64_t first_row, row_count;
    struct text columns;
    int64_t offset;
};

struct block_reader {
    struct restoring restoring;
    struct argument_choice wanted;
    ARRAY(struct packed_column) columns;
    struct packer packer;
    struct buffer rows, texts;
    value_array values, meanings;
};

// For a block that is cut short. If it is of spans and has lost only their arguments, which come
// last and are most of its bytes, this leaves those out and returns true.
bool block_salvage(struct stored_block *block);

// Returns how many of the block's first rows were sound, and so were restored.
size_t block_read(struct block_reader *reader, const struct stored_block *block);

void block_reader_free(struct block_reader *reader);
