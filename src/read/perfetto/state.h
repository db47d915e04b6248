// What is known of the file being read. Its strings are the reader's own until an event uses them,
// so that nothing unused or withheld reaches the trace.
#pragma once

#include "build/builder_rows.h"
#include "io/perfetto_fields.h"
#include "io/protobuf_reader.h"
#include "read/local_strings.h"
#include "read/perfetto/clocks.h"
#include "read/reader.h"

typedef ARRAY(uint64_t) number_array;

// Counter tracks and their values, paired by position.
struct extra_counters {
    number_array integers, doubles;
};

// One writer's packets, and the state that they build on.
struct sequence {
    uint64_t id;
    uint64_t generation; // new at each clearing, and never shared with another sequence
    bool is_valid, has_begun;
    struct map interned;                   // by table and id
    uint32_t default_clock, default_track; // or NO_INDEX
    struct extra_counters default_counters;
    // From before there were tracks and clocks:
    uint32_t old_thread; // a track, or NO_INDEX
    int64_t old_time_us; // UNKNOWN without a reference
};

enum track_type {
    UNDESCRIBED_TRACK,
    PLAIN_TRACK,
    PROCESS_TRACK,
    THREAD_TRACK,
    MARKS_TRACK,
};

struct counter_state {
    bool is_incremental;
    enum unit unit;
    double multiplier, sum;
    uint64_t generation; // of the sequence that the sum is of
    ARRAY(struct sample) samples;
};

struct described_track {
    uint64_t uuid;
    enum track_type type;
    uint32_t parent;             // or NO_INDEX
    uint64_t process_id, own_id; // the first is given only by a process or a thread
    uint32_t machine, part;
    bool has_process_id, has_own_clock, is_noted;
    string_id name, detail;
    struct counter_state counter;
    uint32_t in_trace; // NO_INDEX until an event needs it
    bool is_waiting;   // it has events that wait, and later ones must stay behind them
};

enum action {
    ADD_SPAN,
    BEGIN_SPAN,
    END_SPAN,
    ADD_INSTANT,
    ADD_HITS,
    ADD_FLOW_POINT,
    ADD_SAMPLE,
};

// Where an event is shown, given the track that it was written to.
enum placement {
    ON_ITS_TRACK,
    ON_ITS_PROCESS,
    ON_WHOLE_TRACE,
    ON_LOCAL_LANE,
    ON_GLOBAL_LANE,
};

// An event with all that it took from its sequence. Its strings are the trace's.
struct packet_event {
    int64_t time_ns;
    uint32_t clock; // NO_INDEX for the trace's own
    uint32_t track;
    enum action action;
    enum placement placement;
    string_id name, category;
    uint32_t label, arguments;
    event_id id; // of a lane; for a sample, the generation of its sequence
    event_id correlation;
    union {
        int64_t duration_ns, hit_count;
        double value;
        struct {
            event_id id;
            uint8_t phase; // enum flow_phase
            bool binds_to_next, frees_id, is_local;
        } flow;
    };
};

// The fields of a TrackEvent that repeat. Only their memory outlives the event.
struct repeated_fields {
    number_array category_ids, flows, ended_flows;
    ARRAY(struct text) categories, annotations;
    struct extra_counters counter_tracks, counter_values;
};

#define PAYLOAD_KINDS 16

struct perfetto_reader {
    const struct reading *reading;
    struct builder *builder;
    int64_t offset;   // of the packet in the file, or of the compressed one that holds it
    uint32_t machine; // that wrote the packet; every id is its machine's own

    struct local_strings strings;
    ARRAY(uint8_t) key_meanings; // by string: see annotations.c
    struct map labels;
    struct clocks clocks;
    ARRAY(struct sequence) sequences;
    struct map sequence_indices;
    uint64_t generations;
    ARRAY(struct described_track) tracks;
    struct map track_indices;
    ARRAY(struct packet_event) waiting; // for a descriptor or a snapshot that comes later
    bool has_placed_event;

    bool is_export;
    source_part_array parts;         // of an export
    uint64_t launch_arrows;          // of an export: flows with ids up to this repeat its launches
    int64_t payloads[PAYLOAD_KINDS]; // that are not track events
    struct repeated_fields repeated;
    struct buffer path, scratch;
};

static inline void report(struct perfetto_reader *reader, enum issue issue) {
    builder_report(reader->builder, issue, 1, reader->offset);
}

static inline string_id commit_string(struct perfetto_reader *reader, string_id local) {
    return local_commit(&reader->strings, reader->builder, local);
}

// sequences.c

// Repairs bytes that are not UTF-8.
string_id intern_text(struct perfetto_reader *reader, struct text bytes);

// These count the repairs that an argument's text or a source location would need if it were kept.
void check_text(struct perfetto_reader *reader, struct text bytes);
void check_location(struct perfetto_reader *reader, struct text location);

// Finds or creates. The pointer is good until the next call.
struct sequence *sequence_find(struct perfetto_reader *reader, uint64_t id);
void sequence_clear(struct perfetto_reader *reader, struct sequence *sequence);
void sequence_set_defaults(struct perfetto_reader *reader, struct sequence *sequence,
                           struct text defaults);
void sequence_intern(struct perfetto_reader *reader, struct sequence *sequence, struct text data);

// A missing entry is counted, and is the empty string.
static inline string_id sequence_look_up(struct perfetto_reader *reader,
                                         const struct sequence *sequence, unsigned table,
                                         uint64_t id) {
    string_id found = map_get(&sequence->interned, id, table);
    if (found == NO_INDEX) {
        report(reader, ISSUE_DANGLING_REFERENCE);
    }
    return found == NO_INDEX ? EMPTY_STRING : found;
}

// Adds a field's number, or all of them if they are packed as that type.
void numbers_add(number_array *numbers, const struct protobuf_field *field, enum wire_type type);

// tracks.c

// These three find or create. A series is that of an old counter event written to the track.
uint32_t track_find(struct perfetto_reader *reader, uint64_t uuid);
uint32_t track_of_thread(struct perfetto_reader *reader, uint64_t process_id, uint64_t thread_id);
uint32_t track_of_series(struct perfetto_reader *reader, uint32_t track, string_id name,
                         string_id key);

void track_describe(struct perfetto_reader *reader, struct text descriptor);
void track_describe_old_process(struct perfetto_reader *reader, struct text descriptor);
uint32_t track_describe_old_thread(struct perfetto_reader *reader, struct text descriptor);

// Whether the descriptors so far say which process the track is in.
bool track_is_known(const struct perfetto_reader *reader, uint32_t track);

// The builder's track for the event.
uint32_t track_place(struct perfetto_reader *reader, const struct packet_event *event);

// Gives names and counters to the builder, since a later descriptor may change any name.
void tracks_finish(struct perfetto_reader *reader);

// events.c

// The time is the packet's, or UNKNOWN if it has none. The clock is as in an event.
void event_decode(struct perfetto_reader *reader, struct sequence *sequence, struct text message,
                  int64_t time_ns, uint32_t clock);

// commit.c

void event_submit(struct perfetto_reader *reader, const struct packet_event *event);
void events_commit_waiting(struct perfetto_reader *reader);

// payloads.c

// Counts a field of a packet if it is data of another kind than track events.
void payload_count(struct perfetto_reader *reader, const struct protobuf_field *field);

// Says what a trace without events holds instead. If it holds nothing else and something was lost,
// that loss is the better explanation, so this says nothing.
void payloads_explain(const struct perfetto_reader *reader, bool has_losses, struct error *refusal);
