#include "read/perfetto/framing.h"

#include "io/perfetto_fields.h"
#include "io/protobuf_reader.h"

enum {
    PACKET_TAG = TRACE_PACKET << 3 | WIRE_TEXT,
    LONGEST_HEADING = 11,
    LONGEST_PACKET = 256 << 20,
    READ_SIZE = 256 << 10,
    // Chance makes one sound packet often, but hardly so many in a row. They must be short, or
    // searching would take time that grows with the square of the damage.
    WITNESSES = 3,
    LONGEST_WITNESS = 4096,
};

// Returns UINT64_MAX if no packet starts here.
static inline uint64_t take_heading(struct byte_reader *bytes) {
    bool has_tag = bytes_fixed(bytes, 1) == PACKET_TAG;
    uint64_t length = protobuf_varint(bytes);
    return has_tag && !bytes->has_failed && length <= LONGEST_PACKET ? length : UINT64_MAX;
}

// Other formats, such as pprof, are also a run of field 1.
static bool has_telling_field(struct text packet) {
    struct byte_reader bytes = bytes_of(packet);
    for (struct protobuf_field field; protobuf_next(&bytes, &field);) {
        switch (field.number << 3 | field.type) {
        case PACKET_SEQUENCE << 3 | WIRE_VARINT:
        case PACKET_ZLIB << 3 | WIRE_TEXT:
        case PACKET_ZSTD << 3 | WIRE_TEXT:
        case PACKET_EVENT << 3 | WIRE_TEXT:
        case PACKET_TRACK << 3 | WIRE_TEXT:
            return true;
        case PACKET_FTRACE << 3 | WIRE_TEXT:
        case PACKET_PROCESS_TREE << 3 | WIRE_TEXT:
        case PACKET_CLOCKS << 3 | WIRE_TEXT:
            if (field.text.length > 0 && protobuf_is_sound(field.text)) {
                return true;
            }
            break;
        default:
            break;
        }
    }
    return false;
}

// Of a packet that runs past the head.
static bool starts_tellingly(struct text start) {
    struct byte_reader bytes = bytes_of(start);
    uint64_t tag = bytes_varint(&bytes);
    return has_telling_field(start) || tag == (PACKET_ZLIB << 3 | WIRE_TEXT) ||
           tag == (PACKET_ZSTD << 3 | WIRE_TEXT) || tag == (PACKET_FTRACE << 3 | WIRE_TEXT);
}

// A packet's tag is a newline, so text that starts with one could pass for a packet.
static bool has_binary_byte(struct text text) {
    for (const char *byte = text.bytes; byte < text_end(text); byte++) {
        if ((unsigned char)*byte < ' ' && *byte != '\n' && *byte != '\r' && *byte != '\t') {
            return true;
        }
    }
    return false;
}

bool framing_recognises(struct text head) {
    struct byte_reader bytes = bytes_of(head);
    for (int count = 0; count < WITNESSES; count++) {
        uint64_t length = take_heading(&bytes);
        if (length > bytes_left(&bytes)) {
            return length != UINT64_MAX && has_binary_byte(head) &&
                   starts_tellingly(bytes_take(&bytes, bytes_left(&bytes)));
        }
        struct text packet = bytes_take(&bytes, length);
        if (!protobuf_is_sound(packet)) {
            return false;
        }
        if (has_telling_field(packet)) {
            return has_binary_byte(head);
        }
    }
    return false;
}

// Grows by steps, so that a damaged length costs no more memory than the file has bytes.
static void refill(struct framer *framer, size_t wanted) {
    struct buffer *window = &framer->window;
    window->length -= framer->used;
    if (framer->used > 0) {
        memmove(window->bytes, window->bytes + framer->used, window->length);
    }
    framer->passed += (int64_t)framer->used;
    framer->used = 0;
    while (window->length < wanted && !framer->has_ended) {
        size_t length = stream_read(framer->stream, buffer_reserve(window, READ_SIZE), READ_SIZE);
        window->length += length;
        framer->has_ended = length < READ_SIZE;
    }
}

// The unused bytes: at least so many, unless the stream ends first.
static inline struct byte_reader look_ahead(struct framer *framer, size_t wanted) {
    if (framer->window.length - framer->used < wanted && !framer->has_ended) {
        refill(framer, wanted);
    }
    return bytes_of(text_from(buffer_text(&framer->window), framer->used));
}

static bool starts_witnesses(struct byte_reader bytes) {
    for (int count = 0; count < WITNESSES && bytes_left(&bytes) > 0; count++) {
        uint64_t length = take_heading(&bytes);
        struct text packet = bytes_take(&bytes, length);
        if (length > LONGEST_WITNESS) {
            return count > 0 && length != UINT64_MAX;
        }
        if (!protobuf_is_sound(packet) || !has_telling_field(packet)) {
            return false;
        }
    }
    return true;
}

// Returns false, at the stream's end, if there is none.
static bool find_next_packet(struct framer *framer) {
    for (framer->used++;; framer->used++) {
        struct byte_reader bytes =
            look_ahead(framer, WITNESSES * (LONGEST_HEADING + LONGEST_WITNESS));
        if (bytes_left(&bytes) == 0 || (*bytes.at == PACKET_TAG && starts_witnesses(bytes))) {
            return bytes_left(&bytes) > 0;
        }
        const unsigned char *tag = memchr(bytes.at + 1, PACKET_TAG, bytes_left(&bytes) - 1);
        framer->used += (tag ? (size_t)(tag - bytes.at) : bytes_left(&bytes)) - 1;
    }
}

enum framed framer_next(struct framer *framer, struct text *packet) {
    struct byte_reader bytes = look_ahead(framer, LONGEST_HEADING);
    size_t available = bytes_left(&bytes);
    if (available == 0) {
        return FRAMED_END;
    }
    bool is_cut = *bytes.at == PACKET_TAG && available < LONGEST_HEADING;
    uint64_t length = take_heading(&bytes);
    if (length != UINT64_MAX) {
        size_t heading = available - bytes_left(&bytes);
        bytes = look_ahead(framer, heading + length);
        bytes.at += heading;
        *packet = bytes_take(&bytes, length);
        if (!bytes.has_failed && protobuf_is_sound(*packet)) {
            framer->used += heading + length;
            return FRAMED_PACKET;
        }
        is_cut = bytes.has_failed;
    }
    return find_next_packet(framer) || !is_cut ? FRAMED_DAMAGE : FRAMED_CUT;
}
