// A comparison of ranks as tables, JSON and text.
#pragma once

#include "questions/ranks/ranks.h"
#include "table/table.h"

struct table ranks_table_of_rows(const struct ranks *ranks);

// Into an object that is open. The limit is on single collectives, of which those that were waited
// for longest are kept, and on the straggler's differences.
void ranks_write_json(struct json_writer *json, const struct ranks *ranks, size_t limit);

// The limit holds for every table.
void ranks_write_text(const struct terminal *terminal, const struct ranks *ranks, size_t limit);

// Sentences: who held the others up, and what could not be compared, if anything.
void ranks_describe_verdict(const struct ranks *ranks, struct buffer *words);
void ranks_describe_gaps(const struct ranks *ranks, struct buffer *words);
