#include "read/rustc/profile.h"

#define PAGE_HEADER_SIZE 5

struct profile_file profile_file_open(const struct reading *reading) {
    struct stream *stream = reading->stream;
    struct buffer whole = stream->fill_at ? (struct buffer){0} : reading_take_all(reading);
    return (struct profile_file){stream, whole,
                                 stream->fill_at ? stream->size : (int64_t)whole.length};
}

static size_t read_at(const struct profile_file *file, char *bytes, size_t capacity,
                      int64_t offset) {
    if (file->stream->fill_at) {
        return file->stream->fill_at(file->stream, bytes, capacity, offset);
    }
    size_t length = (size_t)smaller((int64_t)capacity, file->size - offset);
    memcpy(bytes, file->whole.bytes + offset, length);
    return length;
}

// Returns the length of the next page of the wanted stream, whose payload is then at the offset.
static size_t find_page(struct pages *pages) {
    for (;;) {
        char header[PAGE_HEADER_SIZE];
        size_t read = read_at(pages->file, header, sizeof header, pages->offset);
        struct byte_reader fields = bytes_of((struct text){header, read});
        uint64_t stream = bytes_fixed(&fields, 1);
        int64_t length = (int64_t)bytes_fixed(&fields, 4);
        if (fields.has_failed) {
            pages->fault = read > 0 ? ISSUE_TRUNCATED_FILE : pages->fault;
            return 0;
        }
        if (stream > STREAM_INDEX || length == 0) {
            pages->fault = ISSUE_DAMAGED_CHUNK;
            return 0;
        }
        pages->offset += PAGE_HEADER_SIZE;
        if (length > pages->file->size - pages->offset) {
            length = pages->file->size - pages->offset;
            pages->fault = ISSUE_TRUNCATED_FILE;
        }
        if (stream == pages->wanted) {
            return (size_t)length;
        }
        pages->offset += length;
    }
}

bool pages_next(struct pages *pages, struct text *records) {
    struct buffer *bytes = &pages->bytes;
    if (pages->offset == 0) {
        pages->offset = PROFILE_HEADER_SIZE;
        pages->fault = ISSUE_COUNT;
    } else {
        bytes->length -= pages->delivered;
        memmove(bytes->bytes, bytes->bytes + pages->delivered, bytes->length);
    }
    size_t length = find_page(pages);
    if (length == 0) {
        pages->fault =
            bytes->length > 0 && pages->fault == ISSUE_COUNT ? ISSUE_TRUNCATED_FILE : pages->fault;
        buffer_free(bytes);
        return false;
    }
    size_t skipped =
        (size_t)smaller((int64_t)(PROFILE_HEADER_SIZE - pages->skipped), (int64_t)length);
    bytes->length += read_at(pages->file, buffer_reserve(bytes, length), length - skipped,
                             pages->offset + (int64_t)skipped);
    pages->skipped += skipped;
    pages->offset += (int64_t)length;
    pages->delivered = bytes->length - bytes->length % pages->record_size;
    *records = (struct text){bytes->bytes, pages->delivered};
    return true;
}
