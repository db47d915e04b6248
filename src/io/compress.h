// Compresses what is written to a file.
#pragma once

#include <stdio.h>

enum compression {
    COMPRESSION_NONE,
    COMPRESSION_GZIP, // one member, which is all that browsers inflate
    COMPRESSION_ZSTD,
};

struct compressed_file {
    FILE *file; // to write to
    struct handle *compressor;
};

// A failure to write shows in `destination`'s error flag.
struct compressed_file compress_begin(FILE *destination, enum compression compression);

// Ends the compressed stream, and leaves the destination open.
void compress_end(struct compressed_file compressed);
