// A source of bytes: a file, standard input, a decompressor or a member of an archive.
// A stream that fails simply ends early, and says why, so that what came before is still used.
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "base/text.h"

enum stream_fault {
    STREAM_SOUND,
    STREAM_CUT,           // compressed data stops before its end
    STREAM_CORRUPT,       // what was delivered may be wrong
    STREAM_TRAILING_DATA, // bytes that are not compressed data follow it
    STREAM_READ_FAILED,
    STREAM_OVEREXPANDED, // its file unpacks to more than the limit allows
};

// Told how many bytes were just read from disk or a pipe. Called from any thread.
typedef void stream_progress(size_t bytes);

// What a layer has unpacked since its file last gave anything, and the file's counts at that time.
struct stretch {
    int64_t length, read_bytes;
    unsigned finds;
};

struct stream {
    // Returns 0 only at the end, and is not called after that.
    size_t (*fill)(struct stream *stream, char *bytes, size_t capacity);
    // NULL unless any thread may read anywhere. Reads less than asked only at the end.
    size_t (*fill_at)(struct stream *stream, char *bytes, size_t capacity, int64_t offset);
    void (*release)(struct stream *stream); // may be NULL

    struct stream *inner;       // what this one decodes, and owns; or NULL
    int64_t size;               // known only with fill_at
    struct stream *origin;      // the file that this one is unpacked from; NULL for the file itself
    _Atomic int64_t read_bytes; // of a file
    int64_t unpacked_bytes;     // of a file: those of all its layers
    int64_t skipped_bytes;      // of a file: see stream_note_skip
    _Atomic unsigned finds;     // of a file: see stream_note_find
    _Atomic bool is_barren;     // of a file: see stream_is_barren
    struct stretch stretch;
    _Atomic enum stream_fault fault;
    struct buffer peeked;
    size_t peeked_used;
    bool has_ended;
};

// "-" is standard input. `progress` may be NULL. Returns NULL on failure.
struct stream *stream_open(const char *path, stream_progress *progress, struct error *error);

// Borrows the bytes.
struct stream *stream_from_memory(struct text bytes);

// Notes that the stream's bytes are unpacked from those of `packed`. All that is unpacked from one
// file counts towards one limit, however many layers and members it has.
void stream_derive(struct stream *stream, struct stream *packed);

// Says that the stream has given events. Without any, a long stretch of mere repetition ends the
// file as STREAM_OVEREXPANDED, however small a part of the whole it is. Any thread may call it.
void stream_note_find(struct stream *stream);

// Says that these bytes were only passed over, as a core file beside the traces is. They are no
// such stretch, and the first few gigabytes of them count towards no limit.
void stream_note_skip(struct stream *stream, size_t length);

// Whether such a stretch seems to have begun, so that work on it is best put off.
bool stream_is_barren(struct stream *stream);

// Shows at least `wanted` of the first bytes, or all if there are fewer, without consuming them.
// Call it before any read.
struct text stream_peek(struct stream *stream, size_t wanted);

// Reads less than asked only at the end.
size_t stream_read(struct stream *stream, char *bytes, size_t capacity);

// Appends all that is left. Returns false, having appended only part, if that is over `most` bytes.
bool stream_read_all(struct stream *stream, size_t most, struct buffer *bytes);

// The innermost fault, since an outer one is its consequence.
enum stream_fault stream_fault(const struct stream *stream);

void stream_close(struct stream *stream);
