// What `weft memory` says.
#pragma once

#include "questions/common/coverage.h"
#include "questions/memory/memory_rows.h"
#include "questions/memory/physical.h"
#include "table/table.h"

// What makes a row.
enum memory_rows {
    ROW_PER_ALLOCATION,
    ROW_PER_SPAN,
    ROW_PER_CATEGORY,
    ROW_PER_MOMENT,
};

struct memory_answer {
    const struct memory_replay *logical;
    const struct physical *physical;
    const struct coverage *coverage;
    enum memory_rows rows;
    enum block_order order;
    size_t limit;
};

struct table memory_table_of_devices(const struct memory_replay *memory);
struct table memory_table_of_blocks(const struct block_rows *rows);
struct table memory_table_of_groups(const memory_groups *groups, bool is_by_span);
struct table memory_table_of_samples(const struct physical *physical);

// The rows that the answer asks for.
struct memory_table {
    struct table table;
    size_t omitted_rows;
    void *rows; // release with memory_free
};

struct memory_table memory_table_of_rows(const struct memory_answer *answer);

void memory_write_peak_json(struct json_writer *json, const struct peak *peak);

// All of a curve but its points.
void memory_write_curve_heading_json(struct json_writer *json, const struct curve *curve);

// The members of the command's object.
void memory_write_json(struct json_writer *json, const struct memory_answer *answer);

void memory_write_text(const struct terminal *terminal, const struct memory_answer *answer);
