// What the text and the Markdown of a comparison have in common: its title, and its rows spelt out.
#pragma once

#include "questions/diff/tables.h"

#define DIFF_LINE_COLUMN_COUNT 11
#define DIFF_FAILING_VERDICT "slower: fails"

// What is not known has no bytes, or is NULL.
struct diff_line {
    struct text name, cause;
    const char *side, *per, *interval, *calls, *verdict;
    const char *before, *after, *change, *share;
};

// A heading that starts with a space is that of figures, which are aligned to the right.
extern const struct column diff_line_columns[DIFF_LINE_COLUMN_COUNT];

struct diff_lines {
    const char *heading; // of the names
    ARRAY(struct diff_line) lines;
    struct arena texts;
};

// A few rows past the limit are listed apart, if they are new, gone or called more often.
enum diff_table {
    DIFF_TOTALS,
    DIFF_SPANS,
    DIFF_CALLS,
    DIFF_TABLE_COUNT,
};

struct diff_tables {
    struct diff_lines tables[DIFF_TABLE_COUNT];
    size_t omitted_rows;
};

struct diff_tables diff_tables_list(const struct diff *diff, size_t limit);
void diff_tables_free(struct diff_tables *listed);

// Appends "Slower: the 5% gate fails".
void diff_append_title(const struct diff *diff, struct buffer *out);
