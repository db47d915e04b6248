// Runs a stream through worker threads in cache-sized chunks.
//
// Each worker reads a chunk into a buffer that it reuses, and prepares it while it is still in
// that core's cache. Prepared chunks are then committed one at a time, in file order. Plain files
// are read in parallel; with other streams the workers take turns, so that one inflates while the
// rest prepare. Memory is two chunks a worker, whatever the size of the input.
#pragma once

#include "io/stream.h"

// This many zero bytes follow every chunk, so that vector loads need no bounds check.
#define CHUNK_PADDING 128

struct chunk {
    struct text text;
    int64_t offset;
    void *workspace; // NULL at first; whatever `prepare` stores comes back with later chunks
};

// What `prepare` allocates is freed after the last commit.
struct chunk_handler {
    void *context;
    void (*prepare)(void *context, struct chunk *chunk); // on any thread, in any order
    void (*commit)(void *context, struct chunk *chunk);
};

// Returns the number of bytes in the stream.
int64_t chunks_process(struct stream *stream, size_t chunk_size, unsigned jobs,
                       const struct chunk_handler *handler);
