// A trace, read as tables. Cells come straight from the model, and what the model does not hold is
// worked out when it is first asked for. One thread may use it.
#pragma once

#include "questions/common/steps.h"
#include "questions/frames/frames.h"
#include "questions/waves/profile.h"
#include "sql/table.h"

// A member of the schema, and the reference that leads to it if it is in another table.
struct member_path {
    const struct column *reference, *member;
};

struct sql_rows {
    struct sql_model *model;
    const struct sql_table *table; // NULL until it is opened
    uint32_t count;
    struct member_path paths[SQL_MAX_COLUMNS];
    uint32_t first_owners[SQL_MAX_COLUMNS];
    index_array starts; // the first row of each owner, and then the count
    uint32_t last_owner;
};

// Set the first two members, and leave the rest zeroed.
struct sql_model {
    const struct trace *trace;
    struct frame_options framing;
    struct sql_rows tables[SQL_TABLE_END];
    struct buffer scratch;
    int64_t *self_ns;      // by span, as are the depths
    bool sets_async_apart; // known once the self times are
    uint32_t *depths;
    step_time_array steps;
    frame_rows frames;
    uint32_t *row_of_frame; // by the model's frame
    struct wave_profile waves;
    int64_t *state_cycles; // when each row of wave_states begins
};

struct row_range {
    uint32_t first, end;
};

struct sql_rows *sql_model_rows(struct sql_model *model, enum sql_table_id table);
void sql_model_free(struct sql_model *model);

// A text lasts as long as the trace.
struct cell sql_rows_read(struct sql_rows *rows, uint32_t row, int column);

// A row's owner, and its place among that owner's rows.
struct owned_row {
    uint32_t owner, place;
};

struct owned_row sql_rows_find_owner(struct sql_rows *rows, uint32_t row);

// The rows whose owner column has that value, which may be any number.
struct row_range sql_rows_of_owner(struct sql_rows *rows, int column, int64_t value);

// Numbers are numbers, true and false are flags, and anything else is text.
struct cell sql_argument_value(const struct trace *trace, const struct argument *argument);

// Of a span, an instant or a cache hit. A row of any other table has none.
uint32_t sql_argument_list(const struct trace *trace, enum sql_table_id table, uint32_t row);
