// A trace, read as SQL's tables. Cells come straight from the model, by the views in its schema,
// and what the model does not hold is worked out when it is first asked for. One thread may use it.
//
// Users' queries depend on every name in a view, so columns may be added but never changed.
#pragma once

#include "model/schema.h"
#include "questions/common/steps.h"
#include "questions/frames/frames.h"
#include "questions/waves/profile.h"

// Arguments are the one table of SQL's that is not in the schema.
#define TABLE_ARGUMENTS TABLE_COUNT
#define SQL_MAX_COLUMNS 28
#define ID_COLUMN 0

// Where a stored column's cells are.
struct stored_column {
    const char *rows;
    size_t row_size;
    const struct column *column; // NULL if there is none
};

// How one column of a view is read: first any reference, and then the member that it leads to.
struct column_reader {
    struct stored_column reference, member;
    bool goes_through_owner; // in place of the reference
    // A computed column allocates only when first read, so only that read must catch a stop.
    bool has_been_read;
    // Of an owner column. The owners of a table are numbered column by column.
    uint32_t first_owner, owner_count;
};

struct sql_rows {
    struct table table; // its view, with the stored rows; computed columns are given this
    const char *name, *meaning;
    struct sql_model *model;
    enum table_id id;

    // The rest is set when it is opened.
    struct column_reader *readers; // by column
    uint32_t count;
    index_array starts; // the first row of each owner, and then the count
    uint32_t last_owner;
    bool is_renumbered; // its rows are stored in another order than their owners'
};

struct sql_model {
    const struct trace *trace;
    struct frame_options framing;
    struct sql_rows tables[TABLE_ARGUMENTS + 1];
    ARRAY(struct sql_rows *) shown; // in the order in which they are listed
    size_t documented_count;        // the first of those, which the manual describes
    bool is_closing;                // so nothing more may be allocated
    int64_t *self_ns;               // by span, as are the depths
    uint32_t *depths;
    bool sets_async_apart; // known once the self times are
    step_time_array steps;
    struct sql_owners *owners;
    int64_t *backlogs_ns;   // by track
    uint32_t *row_of_frame; // by the model's frame
    struct wave_profile waves;
    int64_t *state_cycles; // when each row of wave_states begins
};

struct sql_range {
    uint32_t first, end;
};

// It lasts as long as the scope.
struct sql_model *sql_model_create(const struct trace *trace, struct frame_options framing);

// The table with that name, or NULL.
struct sql_rows *sql_model_find(struct sql_model *model, const char *name);

// Opens the table, if it is not open yet.
struct sql_rows *sql_model_rows(struct sql_model *model, enum table_id table);

// For a computed column.
static inline struct sql_model *sql_model_of(const struct table *table) {
    return ((const struct sql_rows *)table)->model;
}

// A text lasts as long as the trace.
struct cell sql_rows_read(struct sql_rows *rows, uint32_t row, int column);

// The owner of a row, in a table that has owners.
uint32_t sql_rows_find_owner(struct sql_rows *rows, uint32_t row);

// The row's place in the model's own table.
uint32_t sql_rows_find_stored(struct sql_rows *rows, uint32_t row);

// The rows whose owner column has that value, which may be any number.
struct sql_range sql_rows_of_owner(struct sql_rows *rows, int column, int64_t value);

// Whether it is a column of the spans that depends on nothing but their labels.
bool sql_is_of_label(const struct sql_rows *rows, int column);

// Appends "id, name, ...".
void sql_append_column_names(const struct sql_rows *rows, struct buffer *out);

// As in CREATE TABLE. A column of any type has an empty one.
const char *sql_type_name(const struct column *column);

// Numbers are numbers, true and false are flags, and anything else is text.
struct cell sql_argument_value(const struct trace *trace, const struct argument *argument);
