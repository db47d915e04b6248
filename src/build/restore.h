// Gives the builder the tables of a trace that was finished once before, so that they are sorted
// and nested afresh. Nothing in them is trusted: a table ends at its first row that breaks a rule.
#pragma once

#include "build/builder.h"

struct restoring {
    struct builder *builder;
    const struct issue_type *(*find_issue_type)(struct text code); // gives NULL for an unknown one
    enum table_id table;
    uint32_t counts[TABLE_COUNT]; // of the rows that it has taken
    int64_t dangling;             // optional references that led nowhere
    // The file's spans have no durations. A device would seem idle, so its spans are left out.
    bool lacks_durations;

    struct trace_row whole;
    index_array labels;      // the builder's, by row
    index_array first_spans; // by track, up to the latest that has any
};

// Tables come in order. Set `table`, give any number of batches of its rows, and then call this.
void restore_end_table(struct restoring *restoring);

// Sets one column of zeroed rows, whose texts and choices are already the builder's. Returns how
// many of the first values are sound.
size_t restore_column(struct restoring *restoring, const struct column *column,
                      const int64_t *values, size_t count, void *rows);

// Returns how many of the first rows were taken.
size_t restore_rows(struct restoring *restoring, void *rows, size_t count);
