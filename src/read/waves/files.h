// The files among which thread traces are looked for: those of the folders that were given, or the
// members of one archive. A capture finds its parts by name in this list and opens nothing else.
#pragma once

#include "base/strings.h"
#include "io/stream.h"

// A longer part is not read.
#define MAX_PART_BYTES ((size_t)2 << 30)

struct capture_file {
    const char *path;
    bool is_oversized; // so none of it is held
    bool is_member;    // of an archive, which cannot be gone back in, so the bytes are held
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

// Whether the name is one that AMD's profilers give to a part of a capture.
bool capture_name_is_part(const char *path);

// Whether a member of an archive must be held, because a capture may ask for it.
bool capture_may_want(const char *path, struct stream *member);

// Whether the start of a file is that of a capture's index, listing or wave.
bool capture_recognises_part(struct text head);

// Without a stream, the file is on disk. A stream is read to its end, and not taken over.
void capture_files_add(struct capture_files *files, const char *path, struct stream *member);

// The file of that path, whether or not .gz or .zst follows it; or NULL.
struct capture_file *capture_files_find(const struct capture_files *files, struct text path);

bool capture_file_is_index(const struct capture_file *file);

// The bytes as they are stored. Returns NULL on failure.
struct stream *capture_file_open(const struct capture_file *file);

// Frees any bytes that are held. The file then reads as empty.
void capture_file_release(struct capture_file *file);

void capture_files_free(struct capture_files *files);
