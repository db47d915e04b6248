// What a format's reader is given. Each file is read in a scope that ends once its trace is
// finished. So a reader frees only what grows with the trace, which leaves room for finishing it.
#pragma once

#include "base/secret_text.h"
#include "build/builder.h"
#include "build/builder_rows.h"
#include "io/csv.h"
#include "io/json/series.h"
#include "model/collectives.h"
#include "model/operators.h"
#include "model/waits.h"
#include "read/formats.h"

// A format is recognised from at most this many of a file's first bytes.
#define HEAD_SIZE ((size_t)64 << 10)

// Arguments cost more to keep than all the rest, so a command asks only for those it shows.
struct argument_choice {
    bool keeps_all;
    const char *key;          // otherwise the one to keep, or NULL
    bool keeps_build_details; // without a key: which header or function a compiler's span is about
    bool keeps_collectives;   // those that describe communication
    bool keeps_waits;         // those that say what a stream or a sync waits for
    bool keeps_operators;     // those of model/operators.h
    bool keeps_secrets;       // at least those that may hold one, so that they can be counted
};

#define COLLECTIVE_ARGUMENTS                                                                       \
    ((struct argument_choice){.key = COLLECTIVE_NAME_ARGUMENT, .keeps_collectives = true})

// All that is known about how a model's work ran on its devices.
#define WORKLOAD_ARGUMENTS .keeps_collectives = true, .keeps_waits = true, .keeps_operators = true

// Whether more is wanted than the arguments of collectives, waits and operators, which most formats
// do not have.
static inline bool general_arguments_are_wanted(const struct argument_choice *choice) {
    return choice->keeps_all || choice->key || choice->keeps_secrets;
}

static inline bool any_argument_is_wanted(const struct argument_choice *choice) {
    return general_arguments_are_wanted(choice) || choice->keeps_collectives ||
           choice->keeps_waits || choice->keeps_operators;
}

bool argument_is_wanted(const struct argument_choice *choice, struct text key);

struct read_options {
    struct json_series_options scanning; // its `jobs` hold for all work
    struct argument_choice arguments;
    bool keeps_gpu_events;
    const char *source_root; // of a thread trace, or NULL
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

// Begins a source of the file, with the abilities that every source of the format has.
void reading_begin_source(const struct reading *reading, const struct format *format);

// Counts an issue of the file, whether or not a source has begun. `offset` may be UNKNOWN.
void reading_report(const struct reading *reading, enum issue issue, int64_t count, int64_t offset);

// For the formats that are read from memory. The caller should free it before it returns.
struct buffer reading_take_all(const struct reading *reading);

// Reads a series of records, and adds its size and its faults to the current source.
void reading_take_json(const struct reading *reading, struct stream *stream,
                       enum json_layout layout, const struct json_series_format *format,
                       void *context);

static inline bool reading_wants(const struct reading *reading, const char *key) {
    return argument_is_wanted(&reading->options->arguments, text_of(key));
}

// Adds an argument to the next event, unless it is unwanted, UNKNOWN or an empty string.
void reading_add_argument(const struct reading *reading, const char *key, enum argument_type type,
                          int64_t value);

#define NO_NAME "(no name)"

// As builder_label, but it names a label that has no name, and marks a step as one.
uint32_t event_label(struct builder *builder, struct label label);

// These two give a whole number that is not negative, or else UNKNOWN.
int64_t json_count(struct json_value value);
int64_t csv_count(struct text cell);

// Counts the faults of a JSON file as issues of the current source.
void report_json_faults(struct builder *builder, const struct json_faults *faults);

// The first issue other than a note, or NULL.
const struct issue_type *gravest_loss(const struct health *health);

// The fault must not be STREAM_SOUND.
enum issue issue_of_stream_fault(enum stream_fault fault);

// For a row that cannot be used: because of its state, or else of its cells.
enum issue issue_of_bad_row(const struct csv_row *row);

// These two are for the general formats, which any program may write. Their files do not say which
// processes are devices, or which ranks were merged into them, unless weft itself exported them.

// Finds the devices of the current source, by the names of its processes and rows.
void devices_recognise(struct builder *builder);

// Ends the source, and divides it into its ranks. `exported` lists the sources of an export, and is
// NULL for any other file. Returns whether it held an event.
bool general_end_source(struct builder *builder, int64_t clock_base_ns,
                        source_part_array *exported);
