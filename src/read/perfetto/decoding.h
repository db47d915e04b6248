// One TrackEvent while it is decoded. Private to fields.c, events.c, legacy.c and annotations.c.
#pragma once

#include "model/exchange.h"
#include "read/perfetto/state.h"

// The fields of a TrackEvent or of its legacy part that do not repeat, by number.
struct numbers {
    uint64_t present;
    uint64_t values[EVENT_ENDED_FLOW + 1];
};

struct decoding {
    struct perfetto_reader *reader;
    struct sequence *sequence;
    struct numbers fields, legacy;
    struct text name_text, legacy_message, location, task;
    string_id name, category; // the reader's own
    struct packet_event event;
};

static inline bool has(const struct numbers *numbers, unsigned field) {
    return numbers->present >> field & 1;
}

static inline uint64_t get(const struct numbers *numbers, unsigned field) {
    return has(numbers, field) ? numbers->values[field] : 0;
}

static inline bool drop(const struct decoding *decoding, enum issue issue) {
    report(decoding->reader, issue);
    return false;
}

static inline event_id id_of(const struct decoding *decoding, uint64_t number) {
    return id_of_number(builder_id_texts(decoding->reader->builder), number);
}

// Sorts the message's fields into the decoding and the reader. Returns whether it is sound.
bool decoding_take_fields(struct decoding *decoding, struct text message);

void decoding_read_names(struct decoding *decoding);
uint32_t decoding_find_label(struct perfetto_reader *reader, const struct packet_event *event,
                             struct label_words words);
void decoding_submit_slice(struct decoding *decoding, enum action action);
void decoding_submit_sample(const struct decoding *decoding, uint32_t track, double value);

// `phase` is one of JSON's.
void decoding_submit_legacy(struct decoding *decoding, uint64_t phase);

// What annotations say of the event itself.
struct annotated {
    struct label_words words;
    event_id correlation;
    int64_t hit_count; // or UNKNOWN
    bool is_unfinished;
};

// These add what is wanted to the builder's list of arguments.
struct annotated annotations_decode(struct perfetto_reader *reader,
                                    const struct sequence *sequence);
void location_decode(struct perfetto_reader *reader, const char *prefix, struct text location);

// The value of an annotation that is a number, for an old counter event. Sets its key either way.
bool annotation_number(struct perfetto_reader *reader, const struct sequence *sequence,
                       struct text annotation, string_id *key, double *number);
