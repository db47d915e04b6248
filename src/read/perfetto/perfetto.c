// Perfetto's protobuf: the TrackEvents that Chrome, Perfetto's SDK and weft itself write.
// Packets are read in the order of the file, since each may change what the next one means.
#include "io/decompress.h"
#include "read/perfetto/framing.h"
#include "read/perfetto/state.h"
#include "read/reader.h"

// A text without bytes is absent.
struct read_packet {
    uint64_t sequence, machine, flags, clock, timestamp;
    bool has_timestamp, follows_loss, is_first;
    struct text defaults, interned, snapshot;
    struct protobuf_field payload;
};

static inline void take_field(struct perfetto_reader *reader, struct read_packet *packet,
                              const struct protobuf_field *field) {
    switch (field->number) {
    case PACKET_SEQUENCE:
        packet->sequence = field->value;
        break;
    case PACKET_MACHINE:
        packet->machine = field->value;
        break;
    case PACKET_TIMESTAMP:
        packet->timestamp = field->value;
        packet->has_timestamp = true;
        break;
    case PACKET_FLAGS:
        packet->flags |= field->value;
        break;
    case PACKET_OLD_CLEARED:
        packet->flags |= field->value ? STATE_CLEARED : 0;
        break;
    case PACKET_CLOCK:
        packet->clock = field->value;
        break;
    case PACKET_FOLLOWS_LOSS:
        packet->follows_loss = field->value != 0;
        break;
    case PACKET_IS_FIRST:
        packet->is_first = field->value != 0;
        break;
    case PACKET_DEFAULTS:
        packet->defaults = field->text;
        break;
    case PACKET_INTERNED:
        packet->interned = field->text;
        break;
    case PACKET_CLOCKS:
        packet->snapshot = field->text;
        break;
    case PACKET_EVENT:
    case PACKET_TRACK:
    case PACKET_OLD_PROCESS:
    case PACKET_OLD_THREAD:
    case PACKET_ZLIB:
    case PACKET_ZSTD:
    case WEFT_NOTES:
        packet->payload = *field;
        break;
    default:
        payload_count(reader, field);
    }
}

// The tracing service reports a loss before every sequence's first packet, since it cannot know.
static void update_sequence(struct perfetto_reader *reader, struct sequence *sequence,
                            const struct read_packet *packet) {
    if (packet->follows_loss && sequence->has_begun && !packet->is_first) {
        report(reader, ISSUE_LOST_PACKETS);
        sequence->is_valid = false;
        sequence->old_time_us = UNKNOWN;
    }
    sequence->has_begun = true;
    if (packet->flags & STATE_CLEARED) {
        sequence_clear(reader, sequence);
        sequence->is_valid = true;
    }
    if (packet->defaults.bytes) {
        sequence_set_defaults(reader, sequence, packet->defaults);
    }
    if (packet->interned.bytes) {
        sequence_intern(reader, sequence, packet->interned);
    }
    if (packet->snapshot.bytes &&
        !clocks_add_snapshot(&reader->clocks, packet->snapshot, sequence->id)) {
        report(reader, ISSUE_DAMAGED_PACKET);
    }
}

static int64_t noted_count(struct text notes, unsigned number) {
    struct protobuf_field field = protobuf_find(notes, number);
    return field.number != 0 && field.value < LATEST_TIME_NS ? (int64_t)field.value : UNKNOWN;
}

static void read_export_notes(struct perfetto_reader *reader, struct text notes) {
    struct builder *builder = reader->builder;
    reader->is_export = true;
    struct byte_reader bytes = bytes_of(notes);
    for (struct protobuf_field field; protobuf_next(&bytes, &field);) {
        if (field.number == NOTE_SOURCE) {
            array_push(reader->parts, (struct source_part){
                                          .rank = noted_count(field.text, NOTE_RANK),
                                          .world_size = noted_count(field.text, NOTE_WORLD_SIZE)});
        }
    }
    reader->launch_arrows = protobuf_find(notes, NOTE_LAUNCH_ARROWS).value;
    builder_source(builder)->rank = noted_count(notes, NOTE_RANK);
    builder_source(builder)->world_size = noted_count(notes, NOTE_WORLD_SIZE);
    builder_source(builder)->is_build_unit = noted_count(notes, NOTE_IS_BUILD_UNIT) > 0;
    builder_cover_time(builder, 0);
    builder_cover_time(builder, larger(noted_count(notes, NOTE_DURATION), 0));
    builder_set_unit(builder, noted_count(notes, NOTE_COUNTS_INSTRUCTIONS) > 0);
}

static void read_description(struct perfetto_reader *reader, struct sequence *sequence,
                             const struct protobuf_field *payload) {
    if (payload->number == PACKET_TRACK) {
        track_describe(reader, payload->text);
    } else if (payload->number == PACKET_OLD_PROCESS) {
        track_describe_old_process(reader, payload->text);
    } else if (payload->number == PACKET_OLD_THREAD) {
        sequence->old_thread = track_describe_old_thread(reader, payload->text);
        sequence->old_time_us = (int64_t)protobuf_find(payload->text, THREAD_REFERENCE_US).value;
    } else if (payload->number == WEFT_NOTES) {
        read_export_notes(reader, payload->text);
    }
}

// Every timestamp moves an incremental clock, whatever its packet holds.
static void read_packet(struct perfetto_reader *reader, const struct read_packet *packet) {
    reader->machine = (uint32_t)packet->machine;
    struct sequence *sequence =
        sequence_find(reader, (uint64_t)reader->machine << 32 | (uint32_t)packet->sequence);
    update_sequence(reader, sequence, packet);
    uint32_t clock = packet->clock != 0 ? clocks_find(&reader->clocks, packet->clock, sequence->id)
                                        : sequence->default_clock;
    int64_t time_ns = UNKNOWN;
    if (packet->has_timestamp) {
        time_ns = clock == NO_INDEX ? larger((int64_t)packet->timestamp, -INT64_MAX)
                                    : clocks_advance(&reader->clocks, clock, packet->timestamp);
    }
    if (packet->payload.number != PACKET_EVENT) {
        read_description(reader, sequence, &packet->payload);
    } else if ((packet->flags & STATE_NEEDED && !sequence->is_valid) ||
               (packet->has_timestamp && time_ns == UNKNOWN)) {
        report(reader, ISSUE_LOST_CONTEXT);
    } else {
        event_decode(reader, sequence, packet->payload.text, time_ns, clock);
    }
}

static void report_damage(struct perfetto_reader *reader, enum issue issue) {
    report(reader, issue);
    reader->clocks.damage++;
}

static int64_t read_packets(struct perfetto_reader *reader, struct stream *stream, bool is_inner);

static void read_compressed(struct perfetto_reader *reader, const struct protobuf_field *payload) {
    struct stream *stream = stream_from_memory(payload->text);
    stream_derive(stream, reader->reading->stream);
    bool is_zlib = payload->number == PACKET_ZLIB && !text_starts_with(payload->text, TEXT("\x1f"));
    stream = is_zlib ? stream_inflate_zlib(stream) : stream_decompress(stream);
    read_packets(reader, stream, true);
    if (stream_fault(stream) != STREAM_SOUND && stream_fault(stream) != STREAM_OVEREXPANDED) {
        report_damage(reader, ISSUE_CORRUPT_DATA);
    }
    stream_close(stream);
}

static void read_message(struct perfetto_reader *reader, struct text message, bool is_inner) {
    struct read_packet packet = {0};
    struct byte_reader bytes = bytes_of(message);
    for (struct protobuf_field field; protobuf_next(&bytes, &field);) {
        take_field(reader, &packet, &field);
    }
    if (packet.payload.number != PACKET_ZLIB && packet.payload.number != PACKET_ZSTD) {
        read_packet(reader, &packet);
    } else if (is_inner) { // which the format forbids, and which could go on for ever
        report_damage(reader, ISSUE_DAMAGED_PACKET);
    } else {
        read_compressed(reader, &packet.payload);
    }
}

// Returns the stream's length.
static int64_t read_packets(struct perfetto_reader *reader, struct stream *stream, bool is_inner) {
    struct framer framer = {stream};
    for (enum framed framed = FRAMED_PACKET; framed != FRAMED_END;) {
        struct text message;
        reader->offset = is_inner ? reader->offset : framer_offset(&framer);
        framed = framer_next(&framer, &message);
        if (framed == FRAMED_PACKET) {
            read_message(reader, message, is_inner);
        } else if (framed != FRAMED_END) {
            report_damage(reader, framed == FRAMED_CUT && !is_inner ? ISSUE_TRUNCATED_FILE
                                                                    : ISSUE_DAMAGED_PACKET);
        }
    }
    buffer_free(&framer.window);
    return framer_offset(&framer);
}

static bool read_file(const struct reading *reading) {
    struct builder *builder = reading->builder;
    struct perfetto_reader reader = {reading, builder};
    reading_begin_source(reading, &perfetto_format);
    int64_t bytes = read_packets(&reader, reading->stream, false);
    builder_source(builder)->bytes = bytes;
    events_commit_waiting(&reader);
    tracks_finish(&reader);
    bool has_events = general_end_source(builder, clocks_wall_offset_ns(&reader.clocks),
                                         reader.is_export ? &reader.parts : NULL);
    if (!has_events) {
        payloads_explain(&reader, gravest_loss(builder_health(builder)) != NULL, reading->refusal);
    }
    local_strings_free(&reader.strings);
    array_free(reader.tracks);
    map_free(&reader.track_indices);
    return has_events;
}

const struct format perfetto_format = {
    .name = "Perfetto trace",
    .recognises = framing_recognises,
    .read = read_file,
    .endings = {".pftrace", ".perfetto-trace"},
};
