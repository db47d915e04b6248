// Writes a trace in the formats of other viewers.
#pragma once

#include <stdio.h>

#include "model/trace.h"

// What a format may have no place for.
enum omission {
    OMITTED_ARGUMENTS,
    OMITTED_INSTANTS,
    OMITTED_SAMPLES,
    OMITTED_FLOWS,
    OMITTED_LAUNCHES,
    OMITTED_HITS,
    OMITTED_ALLOCATIONS,
    OMITTED_FRAMES,
    OMITTED_FRAME_LENGTHS,
    OMITTED_FRAME_NOTES,
    OMITTED_LOOP_EVENTS,
    OMITTED_UNFINISHED,
    OMITTED_OWN_CLOCKS,
    OMITTED_RANKS,
    OMITTED_ZONE_QUERIES,
    OMITTED_TENSORS,
    OMITTED_MEASUREMENTS,
    OMITTED_FACTS,
    OMITTED_WAVES,
    OMITTED_NOT_WORK,
    OMISSION_COUNT,
};

// How an export differs from its trace.
struct export_account {
    int64_t omitted[OMISSION_COUNT];
    int64_t moved_spans;   // to extra lanes
    int64_t changed_names; // because the format has no escape for one of their characters
    bool calls_instructions_time;
};

struct export_target {
    FILE *file; // a failure to write shows in its error flag
    unsigned jobs;
    const char *exporter; // the program and its version
};

// The trace must have been read with all of its arguments, for a format that holds them. An
// exporter leaves its working memory to the scope.
typedef struct export_account exporter(const struct trace *trace, struct export_target target);

exporter export_chrome, export_perfetto, export_speedscope, export_firefox, export_folded;
exporter export_columns; // a .weft file, which leaves nothing out

// A folded file grows with the square of the depth.
#define FOLDED_MAX_LEVELS 10000

#define OMISSION_BIT(omission) (1U << (omission))

// Counts all that the trace has beside its spans, except for the kinds whose bits are in `held`.
struct export_account export_account_create(const struct trace *trace, unsigned held);

// Appends a line for each way in which the export differs. `format` is its name in a sentence.
void export_account_describe(const struct export_account *account, const char *format,
                             struct buffer *lines);
