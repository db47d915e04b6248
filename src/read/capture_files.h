// A capture is a trace that is many files. These are the files among which captures are looked for:
// those of the folders that were given, or the members of one archive. A capture finds its parts by
// name in this list and opens nothing else.
#pragma once

#include "base/strings.h"
#include "io/stream.h"

// A longer part is not read.
#define MAX_PART_BYTES ((size_t)2 << 30)

struct capture_file {
    const char *path;
    bool is_oversized; // it is longer than MAX_PART_BYTES, so none of it is held
    bool is_member;    // of an archive, which is read only once, so its bytes are held
    bool is_used;      // by a capture
    char *held;
    size_t held_length;
    enum stream_fault held_fault;
};

struct capture_files {
    ARRAY(struct capture_file) files;
    struct strings keys; // file n has the id n + 1
    struct arena paths;
};

// Without a stream, the file is on disk. A stream is read to its end, and not taken over.
void capture_files_add(struct capture_files *files, const char *path, struct stream *member);

// The file of that path, whether or not .gz or .zst follows it; or NULL.
struct capture_file *capture_files_find(const struct capture_files *files, struct text path);

// Whether the last part of its path is that, but for .gz or .zst.
bool capture_file_is_named(const struct capture_file *file, const char *name);

// The bytes as they are stored. Returns NULL on failure.
struct stream *capture_file_open(const struct capture_file *file);

// Frees any bytes that are held. The file then reads as empty.
void capture_file_release(struct capture_file *file);

void capture_files_free(struct capture_files *files);
