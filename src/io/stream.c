#include "io/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"

#define UNSIZED_PIECE ((size_t)64 << 10)

// Above what gzip can reach even around an archive, whose bytes count twice.
#define MOST_EXPANSION 5000
#define FREE_UNPACKED_BYTES ((int64_t)256 << 20)
#define FREE_SKIPPED_BYTES ((int64_t)8 << 30)

// Real traces pack by a factor of 10 to 50. The longest stretch has room for the largest event.
#define BARREN_EXPANSION 150
#define SHORTEST_BARREN_BYTES ((int64_t)16 << 20)
#define LONGEST_BARREN_BYTES ((int64_t)320 << 20)

struct file_stream {
    struct stream stream;
    int descriptor;
    stream_progress *progress;
};

// Turns the result of read or pread into a length.
static size_t finish_read(struct file_stream *file, ssize_t result) {
    if (result < 0) {
        file->stream.fault = STREAM_READ_FAILED;
        return 0;
    }
    if (file->progress) {
        file->progress((size_t)result);
    }
    return (size_t)result;
}

static size_t fill_from_file(struct stream *stream, char *bytes, size_t capacity) {
    struct file_stream *file = (struct file_stream *)stream;
    ssize_t result;
    do {
        result = read(file->descriptor, bytes, capacity);
    } while (result < 0 && errno == EINTR);
    return finish_read(file, result);
}

static size_t fill_from_file_at(struct stream *stream, char *bytes, size_t capacity,
                                int64_t offset) {
    struct file_stream *file = (struct file_stream *)stream;
    size_t filled = 0;
    for (size_t length = 1; length > 0 && filled < capacity; filled += length) {
        length = finish_read(file, pread(file->descriptor, bytes + filled, capacity - filled,
                                         offset + (int64_t)filled));
    }
    stream->read_bytes += (int64_t)filled;
    return filled;
}

static void release_file(struct stream *stream) {
    close(((struct file_stream *)stream)->descriptor);
}

struct stream *stream_open(const char *path, stream_progress *progress, struct error *error) {
    bool is_standard_input = strcmp(path, "-") == 0;
    int descriptor = is_standard_input ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        error_set(error, "cannot open %s: %s.", path, strerror(errno));
        return NULL;
    }
    struct file_stream *file = memory_allocate(1, sizeof *file);
    file->stream.fill = fill_from_file;
    file->stream.release = release_file;
    file->descriptor = descriptor;
    file->progress = progress;

    struct stat status;
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0 &&
        lseek(descriptor, 0, SEEK_CUR) == 0) {
        file->stream.fill_at = fill_from_file_at;
        file->stream.size = status.st_size;
    }
    return &file->stream;
}

struct memory_stream {
    struct stream stream;
    struct text unread;
};

static size_t take_bytes(struct text available, char *bytes, size_t capacity) {
    size_t length = available.length < capacity ? available.length : capacity;
    memcpy(bytes, available.bytes, length);
    return length;
}

static size_t fill_from_memory(struct stream *stream, char *bytes, size_t capacity) {
    struct memory_stream *memory = (struct memory_stream *)stream;
    size_t length = take_bytes(memory->unread, bytes, capacity);
    memory->unread = text_from(memory->unread, length);
    return length;
}

struct stream *stream_from_memory(struct text bytes) {
    struct memory_stream *memory = memory_allocate(1, sizeof *memory);
    memory->stream.fill = fill_from_memory;
    memory->unread = bytes;
    return &memory->stream;
}

static struct stream *file_of(struct stream *stream) {
    while (!stream->origin && stream->inner) {
        stream = stream->inner;
    }
    return stream->origin ? stream->origin : stream;
}

void stream_derive(struct stream *stream, struct stream *packed) {
    stream->origin = file_of(packed);
    stream_note_find(stream);
}

void stream_note_find(struct stream *stream) {
    file_of(stream)->finds++;
    file_of(stream)->is_barren = false;
}

void stream_note_skip(struct stream *stream, size_t length) {
    struct stream *file = file_of(stream);
    file->skipped_bytes += (int64_t)length;
    file->unpacked_bytes -= file->skipped_bytes <= FREE_SKIPPED_BYTES ? (int64_t)length : 0;
    stream_note_find(stream);
}

bool stream_is_barren(struct stream *stream) {
    return file_of(stream)->is_barren;
}

static bool is_overexpanded(const struct stream *stream) {
    return (stream->origin ? stream->origin : stream)->fault == STREAM_OVEREXPANDED;
}

// Returns whether the stretch has grown too long.
static bool extend_stretch(struct stretch *stretch, struct stream *file, size_t length) {
    stretch->length += (int64_t)length;
    bool has_find = stretch->finds != file->finds;
    if (!has_find && stretch->length < SHORTEST_BARREN_BYTES) {
        return false;
    }
    file->is_barren =
        !has_find && stretch->length / BARREN_EXPANSION > file->read_bytes - stretch->read_bytes;
    if (!file->is_barren) {
        *stretch = (struct stretch){.read_bytes = file->read_bytes, .finds = file->finds};
    }
    return stretch->length > LONGEST_BARREN_BYTES;
}

static void count_filled(struct stream *stream, size_t length) {
    struct stream *file = stream->origin;
    if (!file) {
        stream->read_bytes += (int64_t)length;
        return;
    }
    file->unpacked_bytes += (int64_t)length;
    int64_t file_bytes = file->fill_at ? file->size : file->read_bytes;
    if (extend_stretch(&stream->stretch, file, length) ||
        (file->unpacked_bytes - FREE_UNPACKED_BYTES) / MOST_EXPANSION > file_bytes) {
        file->fault = STREAM_OVEREXPANDED;
    }
}

static size_t fill_completely(struct stream *stream, char *bytes, size_t capacity) {
    size_t filled = 0;
    while (filled < capacity && !stream->has_ended && !is_overexpanded(stream)) {
        size_t length = stream->fill(stream, bytes + filled, capacity - filled);
        count_filled(stream, length);
        stream->has_ended = length == 0;
        filled += length;
    }
    return filled;
}

struct text stream_peek(struct stream *stream, size_t wanted) {
    if (stream->peeked.length < wanted) {
        size_t missing = wanted - stream->peeked.length;
        char *room = buffer_reserve(&stream->peeked, missing);
        stream->peeked.length += fill_completely(stream, room, missing);
    }
    return buffer_text(&stream->peeked);
}

size_t stream_read(struct stream *stream, char *bytes, size_t capacity) {
    struct text peeked = text_from(buffer_text(&stream->peeked), stream->peeked_used);
    size_t taken = take_bytes(peeked, bytes, capacity);
    stream->peeked_used += taken;
    return taken + fill_completely(stream, bytes + taken, capacity - taken);
}

bool stream_read_all(struct stream *stream, size_t most, struct buffer *bytes) {
    size_t piece = stream->fill_at ? (size_t)stream->size + 1 : UNSIZED_PIECE;
    size_t total = 0;
    if (stream->fill_at && (size_t)stream->size > most) {
        return false;
    }
    for (size_t length = piece; length == piece && total <= most; total += length) {
        length = stream_read(stream, buffer_reserve(bytes, piece), piece);
        bytes->length += length;
    }
    bytes->bytes[bytes->length] = '\0';
    return total <= most;
}

enum stream_fault stream_fault(const struct stream *stream) {
    if (is_overexpanded(stream)) {
        return STREAM_OVEREXPANDED;
    }
    enum stream_fault innermost = STREAM_SOUND;
    for (; stream; stream = stream->inner) {
        if (stream->fault != STREAM_SOUND) {
            innermost = stream->fault;
        }
    }
    return innermost;
}

void stream_close(struct stream *stream) {
    while (stream) {
        struct stream *inner = stream->inner;
        if (stream->release) {
            stream->release(stream);
        }
        buffer_free(&stream->peeked);
        memory_free(stream);
        stream = inner;
    }
}
