#include "io/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <locale.h>
#include <pthread.h>
#include <stdlib.h>

#include "base/array.h"

enum {
    BLOCK_SIZE = 128 << 10,
    TAR_MAGIC_OFFSET = 257,
    MOST_MEMBERS = 1000000,
};

bool archive_is_recognised(struct stream *stream) {
    static const char *const magics[] = {"PK\3\4", "7z\xBC\xAF", "\3757zXZ", "BZh"};
    struct text head = stream_peek(stream, 512);
    for (size_t index = 0; index < COUNT_OF(magics); index++) {
        if (text_starts_with(head, text_of(magics[index]))) {
            return true;
        }
    }
    // A tar header has NUL bytes; text that happens to say "ustar" there has none.
    return head.length > TAR_MAGIC_OFFSET && memchr(head.bytes, 0, TAR_MAGIC_OFFSET) &&
           text_starts_with(text_from(head, TAR_MAGIC_OFFSET), TEXT("ustar"));
}

struct archive_input {
    struct stream *stream;
    int64_t offset;
    bool is_exhausted; // the latest read found nothing
    bool is_skipping;  // a member that nobody reads, which may be as repetitive as it likes
    locale_t unicode;  // NULL if the system has none, which leaves the locale as it is
    char block[BLOCK_SIZE];
};

static la_ssize_t read_block(struct archive *archive, void *context, const void **block) {
    (void)archive;
    struct archive_input *input = context;
    struct stream *stream = input->stream;
    size_t length = stream->fill_at
                        ? stream->fill_at(stream, input->block, BLOCK_SIZE, input->offset)
                        : stream_read(stream, input->block, BLOCK_SIZE);
    if (input->is_skipping) {
        stream_note_skip(stream, length);
    }
    input->offset += (int64_t)length;
    input->is_exhausted = length == 0;
    *block = input->block;
    return (la_ssize_t)length;
}

static la_int64_t seek(struct archive *archive, void *context, la_int64_t distance, int whence) {
    (void)archive;
    struct archive_input *input = context;
    int64_t from = whence == SEEK_SET   ? 0
                   : whence == SEEK_CUR ? input->offset
                                        : input->stream->size;
    if (__builtin_add_overflow(from, distance, &from) || from < 0) {
        return ARCHIVE_FATAL;
    }
    input->offset = from;
    return from;
}

// Otherwise it would pass for damage. libarchive does not pass on its decompressors' reasons.
static void check_memory(struct archive *archive) {
    if (archive_errno(archive) == ENOMEM || errno == ENOMEM) {
        memory_exhausted();
    }
}

struct member_stream {
    struct stream stream;
    struct archive *archive;
    const struct archive_input *input;
};

static size_t fill_from_member(struct stream *stream, char *bytes, size_t capacity) {
    const struct member_stream *member = (struct member_stream *)stream;
    // libarchive drops what it has gathered when a call fails, so ask for little at a time.
    la_ssize_t length =
        archive_read_data(member->archive, bytes, capacity < 4096 ? capacity : 4096);
    if (length > 0 && member->input->is_skipping) {
        stream_note_skip(stream, (size_t)length);
    }
    if (length >= 0) {
        return (size_t)length;
    }
    check_memory(member->archive);
    stream->fault = member->input->is_exhausted ? STREAM_CUT : STREAM_CORRUPT;
    return 0;
}

static struct archive *create_reader(struct archive_input *input) {
    struct archive *archive = archive_read_new();
    if (!archive) {
        memory_exhausted();
    }
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_format_tar(archive);
    archive_read_support_format_7zip(archive);
    archive_read_support_format_zip(archive);
    archive_read_support_format_raw(archive);
    archive_read_set_callback_data(archive, input);
    archive_read_set_read_callback(archive, read_block);
    if (input->stream->fill_at) {
        archive_read_set_seek_callback(archive, seek);
    }
    return archive;
}

static struct stream *open_member(struct archive *archive, const struct archive_input *input) {
    struct member_stream *member = memory_allocate(1, sizeof *member);
    member->stream.fill = fill_from_member;
    member->archive = archive;
    member->input = input;
    stream_derive(&member->stream, input->stream);
    return &member->stream;
}

static void read_to_end(struct stream *stream) {
    char piece[4096];
    while (stream_read(stream, piece, sizeof piece) > 0) {
    }
}

// Where members are compressed together, libarchive skips one by unpacking it, and would do so
// unseen by the limit on expansion.
static void skip_rest_of_member(struct archive *archive, const struct archive_input *input) {
    int format = archive_format(archive);
    if (format == ARCHIVE_FORMAT_7ZIP ||
        (format != ARCHIVE_FORMAT_RAW && archive_filter_count(archive) > 1)) {
        struct stream *rest = open_member(archive, input);
        read_to_end(rest);
        stream_close(rest);
    }
}

static bool can_go_on(int status) {
    return status == ARCHIVE_OK || status == ARCHIVE_WARN;
}

// libarchive gives names in the locale's encoding, and none that the locale cannot spell.
static int read_header(struct archive *archive, const struct archive_input *input,
                       struct archive_entry **entry, const char **name) {
    locale_t before = uselocale(input->unicode);
    int status = archive_read_next_header(archive, entry);
    *name = NULL;
    if (can_go_on(status) && archive_format(archive) != ARCHIVE_FORMAT_RAW) {
        *name = archive_entry_pathname(*entry) ? archive_entry_pathname(*entry) : "(unnamed)";
    }
    uselocale(before);
    return status;
}

static enum archive_end visit_members(struct archive *archive, struct archive_input *input,
                                      archive_visitor *visit, void *context) {
    for (size_t count = 0; stream_fault(input->stream) != STREAM_OVEREXPANDED; count++) {
        struct archive_entry *entry;
        const char *name;
        int status = read_header(archive, input, &entry, &name);
        input->is_skipping = false;
        if (!can_go_on(status)) {
            return status == ARCHIVE_EOF ? ARCHIVE_WAS_WHOLE : ARCHIVE_WAS_DAMAGED;
        }
        if (count == MOST_MEMBERS) {
            return ARCHIVE_HAD_TOO_MANY_MEMBERS;
        }
        if (archive_entry_filetype(entry) == AE_IFREG) {
            visit(context, name, open_member(archive, input));
            input->is_skipping = true; // until the next header, since libarchive skips lazily
            skip_rest_of_member(archive, input);
        }
    }
    return ARCHIVE_WAS_DAMAGED;
}

static _Thread_local int open_archives;

// When some of its allocations fail libarchive calls exit(1), which would leave the output
// unfinished, with the status of a failed check.
static void catch_exit(void) {
    if (open_archives > 0) {
        memory_exhausted();
    }
}

static void watch_for_exit(void) {
    atexit(catch_exit);
}

enum archive_end archive_visit(struct stream *stream, archive_visitor *visit, void *context,
                               struct error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_for_exit);
    open_archives++;
    errno = 0;
    struct archive_input *input = memory_allocate(1, sizeof *input);
    input->stream = stream;
    input->unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    if (!input->unicode && errno == ENOMEM) {
        memory_exhausted();
    }
    struct archive *archive = create_reader(input);
    enum archive_end end = can_go_on(archive_read_open1(archive))
                               ? visit_members(archive, input, visit, context)
                               : ARCHIVE_WAS_DAMAGED;
    if (end == ARCHIVE_WAS_DAMAGED) {
        check_memory(archive);
        const char *reason = archive_error_string(archive);
        error_set(error, "%s", reason ? reason : "the archive is damaged");
    }
    archive_read_free(archive);
    if (input->unicode) {
        freelocale(input->unicode);
    }
    memory_free(input);
    open_archives--;
    // A compressor around the archive checks its data only once it has been read to the end.
    if (!stream->fill_at && end != ARCHIVE_HAD_TOO_MANY_MEMBERS) {
        read_to_end(stream);
    }
    return end;
}
