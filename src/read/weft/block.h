// Decodes one block of a converted file into the rows of its table.
#pragma once

#include "build/restore.h"
#include "io/packed_column.h"
#include "read/reader.h"

struct stored_block {
    struct text table;
    uint64_t first_row, row_count;
    struct text columns;
    int64_t offset;
    bool is_cut;
};

struct block_reader {
    struct restoring restoring;
    struct argument_choice wanted;
    ARRAY(struct packed_column) columns;
    bool may_lack_steps; // their table follows the spans, so a cut often takes it
    bool is_cut;         // of the current block
    struct packer packer;
    struct buffer rows, texts;
    value_array values, meanings;
    index_array span_arguments; // by row, from their own table
};

// Shortens a block that is cut short to its whole columns. Returns whether its rows can do without
// the others, as they can without arguments and launches.
bool block_salvage(struct stored_block *block, enum table_id id);

// Takes the next block of the spans' arguments, which must all be read before the spans.
bool block_read_span_arguments(struct block_reader *reader, const struct stored_block *block);

// Returns how many of the block's first rows were sound, and so were restored.
size_t block_read(struct block_reader *reader, const struct stored_block *block);
