// What the text and the Markdown of a comparison have in common: its title, and its rows spelt out.
#pragma once

#include "questions/diff/diff.h"

#define DIFF_FAILING_VERDICT "slower: fails"

// A few rows past the limit are listed apart, if they are new, gone or called more often.
enum diff_listing {
    DIFF_TOTALS,
    DIFF_SPANS,
    DIFF_CALLS,
    DIFF_LISTING_COUNT,
};

// Fills in the tables, whose cells are all text or null, and returns how many rows are in none. A
// heading that starts with a space is that of figures, which are padded to align on the right.
size_t diff_list_lines(const struct diff *diff, size_t limit,
                       struct table tables[DIFF_LISTING_COUNT]);

// "Slower: the 5% gate fails".
struct text diff_title(const struct diff *diff);
