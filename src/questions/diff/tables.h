// A comparison as JSON, CSV, text and Markdown. A limit never hides a row that fails the gate.
#pragma once

#include "questions/diff/diff.h"
#include "table/table.h"

// "slower", "faster", "same" or "inconclusive". Memory is "larger" or "smaller" instead.
const char *diff_verdict_name(enum diff_verdict verdict, bool is_memory);

static inline bool diff_row_is_shown(const struct diff *diff, size_t index, size_t limit) {
    return index < limit || diff->rows.items[index].fails_gate;
}

// Writes into an object that is open.
void diff_write_json_members(struct json_writer *json, const struct diff *diff, size_t limit);

void diff_write_json(struct json_writer *json, const struct diff *diff, size_t limit);
void diff_write_csv(const struct terminal *terminal, const struct diff *diff, size_t limit);
void diff_write_text(const struct terminal *terminal, const struct diff *diff, size_t limit);
void diff_write_markdown(struct buffer *out, const struct diff *diff, size_t limit);

// Appends the verdict, the gate's decision and any reasons, as one paragraph.
void diff_describe(const struct diff *diff, struct buffer *out);
