// Finds whole words in an identifier, however it joins them: all_reduce, AllReduce or allreduce.
#pragma once

#include "base/text.h"

// Whether the name has the phrase at `offset`, from the start of a word to the end of one. A phrase
// is in lower case. A space in it stands for any run of characters that are not letters, or for
// none. If it ends in *, its last word may go on.
bool words_match_at(struct text name, size_t offset, const char *phrase);

// The same, at any offset.
bool words_contain(struct text name, const char *phrase);

// Whether a word starts or ends before the byte at `offset`.
bool words_break_at(struct text name, size_t offset);
