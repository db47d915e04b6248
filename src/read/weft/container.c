#include "read/weft/container.h"

#include "io/checksum.h"
#include "record/varint.h"

static const uint64_t magic = FILE_MAGIC;
static const uint64_t marker = CHUNK_MARKER;

#define BYTES_OF(value) ((struct text){(const char *)&(value), sizeof(value)})

static bool read_header(struct text rest, struct chunk_header *header) {
    if (rest.length < sizeof *header) {
        return false;
    }
    memcpy(header, rest.bytes, sizeof *header);
    return header->marker == marker &&
           header->checksum == checksum(rest.bytes, offsetof(struct chunk_header, checksum));
}

// What starts at the next sound header; or else the empty end.
static struct text find_header(struct text rest, struct chunk_header *header) {
    for (const char *found; (found = text_find(rest, BYTES_OF(marker)));) {
        rest = text_between(found, text_end(rest));
        if (read_header(rest, header)) {
            return rest;
        }
        rest = text_from(rest, 1);
    }
    *header = (struct chunk_header){0};
    return text_from(rest, rest.length);
}

// The search is for a file whose first bytes are damaged.
bool container_is_recognised(struct text head) {
    struct chunk_header header;
    return text_starts_with(head, BYTES_OF(magic)) || find_header(head, &header).length > 0;
}

// A growing file is read to wherever its end has got to, since that is where a slot's events go.
static void read_all(struct stream *stream, struct buffer *bytes) {
    size_t wanted = (stream->fill_at ? (size_t)stream->size : 0) + (4 << 10);
    for (bool is_full = true; is_full; wanted = bytes->length / 2) {
        size_t count = stream_read(stream, buffer_reserve(bytes, wanted), wanted);
        bytes->length += count;
        is_full = count == wanted;
    }
    memset(buffer_reserve(bytes, VARINT_MOST_BYTES), 0, VARINT_MOST_BYTES);
}

struct scan {
    struct container *container;
    struct builder *builder;
    bool has_ended;
};

static void report(const struct scan *scan, enum issue issue, struct text place) {
    builder_report(scan->builder, issue, 1, place.bytes - scan->container->bytes.bytes);
}

static bool is_all_zeros(struct text text) {
    return text.length == 0 ||
           (!text.bytes[0] && !memcmp(text.bytes, text.bytes + 1, text.length - 1));
}

// Passes over what is no chunk. Zeros are normal beside slots, which start on a page boundary.
static struct text skip_to_chunk(struct scan *scan, struct text rest) {
    struct chunk_header header;
    struct text next = find_header(rest, &header);
    struct text skipped = text_between(rest.bytes, next.bytes);
    bool follows_slot =
        scan->container->chunks.count > 0 && array_last(scan->container->chunks).kind == CHUNK_SLOT;
    if (next.length == 0 && scan->has_ended) {
        report(scan, ISSUE_TRAILING_DATA, rest);
    } else if (is_all_zeros(skipped) &&
               (next.length == 0 || header.kind == CHUNK_SLOT || follows_slot)) {
        return next;
    } else if (next.length == 0 && skipped.length < sizeof header) {
        scan->container->is_cut = true;
    } else {
        report(scan, ISSUE_DAMAGED_CHUNK, rest);
    }
    return next;
}

// The start of a chunk that is cut short is still worth reading, though nothing can vouch for it.
static struct text take_chunk(struct scan *scan, struct text rest, struct chunk_header header) {
    struct text after_header = text_from(rest, sizeof header);
    bool is_whole = header.size <= after_header.length;
    bool has_checksum = header.kind != CHUNK_STATUS && header.kind != CHUNK_SLOT;
    struct file_chunk chunk = {header.kind,
                               is_whole && has_checksum,
                               rest.bytes - scan->container->bytes.bytes,
                               {after_header.bytes, is_whole ? header.size : after_header.length}};
    struct chunk_header later;
    bool is_damaged = is_whole ? has_checksum && header.payload_checksum !=
                                                     checksum(chunk.payload.bytes, header.size)
                               : find_header(after_header, &later).length > 0;
    if (is_damaged) {
        report(scan, ISSUE_DAMAGED_CHUNK, rest);
        return find_header(after_header, &later);
    }
    array_push(scan->container->chunks, chunk);
    scan->container->is_cut |= !is_whole;
    scan->has_ended |= header.kind == CHUNK_END;
    return text_from(after_header, chunk.payload.length);
}

struct container container_read(const struct reading *reading) {
    struct container container = {.version = FORMAT_VERSION};
    read_all(reading->stream, &container.bytes);
    struct scan scan = {&container, reading->builder};
    struct text rest = {container.bytes.bytes, container.bytes.length};

    struct file_header file = {0};
    memcpy(&file, rest.bytes, rest.length < sizeof file ? 0 : sizeof file);
    if (file.magic == magic &&
        file.checksum == checksum(rest.bytes, offsetof(struct file_header, checksum))) {
        container.version = file.version;
        rest = text_from(rest, sizeof file);
    }
    while (rest.length > 0 && container.version == FORMAT_VERSION) {
        struct chunk_header header;
        rest = read_header(rest, &header) ? take_chunk(&scan, rest, header)
                                          : skip_to_chunk(&scan, rest);
    }
    return container;
}
