// What a format's reader is given, and the table of formats.
#pragma once

#include "base/secret_text.h"
#include "io/csv.h"
#include "io/json/series.h"
#include "model/builder.h"
#include "model/collectives.h"
#include "model/waits.h"

// A format is recognised from at most this many of a file's first bytes.
#define HEAD_SIZE ((size_t)64 << 10)

// Arguments cost more to keep than all the rest, so a command asks only for those it shows.
struct argument_choice {
    bool keeps_all;
    const char *key;          // otherwise the one to keep, or NULL
    bool keeps_build_details; // without a key: which header or function a compiler's span is about
    bool keeps_collectives;   // those that describe communication
    bool keeps_waits;         // beside a key: those that say what a stream or a sync waits for
    bool keeps_secrets;       // at least those that may hold one, so that they can be counted
};

#define COLLECTIVE_ARGUMENTS                                                                       \
    ((struct argument_choice){.key = COLLECTIVE_NAME_ARGUMENT, .keeps_collectives = true})

static inline bool any_argument_is_wanted(const struct argument_choice *choice) {
    return choice->keeps_all || choice->key || choice->keeps_collectives || choice->keeps_secrets;
}

static inline bool argument_is_wanted(const struct argument_choice *choice, struct text key) {
    for (enum collective_key kept = 0; choice->keeps_collectives && kept < COLLECTIVE_KEY_COUNT;
         kept++) {
        if (text_is(key, collective_key_name(kept))) {
            return true;
        }
    }
    for (enum wait_key kept = 0; choice->keeps_waits && kept < WAIT_KEY_COUNT; kept++) {
        if (text_is(key, wait_key_name(kept))) {
            return true;
        }
    }
    if (choice->keeps_all || choice->keeps_secrets || !choice->key) {
        return choice->keeps_all || choice->keeps_secrets;
    }
    // Only the name of an entry tells whether its value is a secret.
    struct text parent;
    return text_is(key, choice->key) ||
           (secret_entry_part(text_of(choice->key), &parent) == ENTRY_VALUE &&
            secret_entry_part(key, &parent) == ENTRY_NAME);
}

struct read_options {
    struct json_series_options scanning; // its `jobs` hold for all work
    struct argument_choice arguments;
    bool keeps_gpu_events;
    const char *source_root;   // of a thread trace, or NULL
    stream_progress *progress; // may be NULL
};

struct reading {
    struct builder *builder;
    const struct read_options *options;
    struct stream *stream;
    struct text head; // of the stream, without any byte-order mark
    string_id path;
    const char *file; // where the stream's bytes lie on disk as they are, or NULL
    // A reader that finds no event may say why here, as what follows the file's name in a sentence.
    struct error *refusal;
};

struct format {
    bool (*recognises)(struct text head);
    // Begins and ends one source or more. Returns whether any held an event.
    bool (*read)(const struct reading *reading);
    bool is_long_shot; // not tried on files that were merely found in a folder or archive
};

// The first format that recognises the head, or NULL.
const struct format *format_find(struct text head, bool is_named);

// Counts the faults of a JSON file as issues of the current source.
void report_json_faults(struct builder *builder, const struct json_faults *faults);

// The first issue, other than a note, that is counted more often than before; or NULL.
const struct issue_type *first_new_loss(const struct health *now, const struct health *before);

// The fault must not be STREAM_SOUND.
enum issue issue_of_stream_fault(enum stream_fault fault);

// For a row that cannot be used: because of its state, or else of its cells.
enum issue issue_of_bad_row(const struct csv_row *row);
