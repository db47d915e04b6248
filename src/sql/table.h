// The tables that SQL sees, and how each is read from the model. Users' queries depend on every
// name here, so columns may be added but never changed. docs/sql.md says what they mean.
#pragma once

#include "model/schema.h"
#include "table/spelling.h"

enum sql_table_id {
    SQL_NO_TABLE,
    SQL_SPANS,
    SQL_ARGUMENTS,
    SQL_TRACKS,
    SQL_PROCESSES,
    SQL_INSTANTS,
    SQL_FLOWS,
    SQL_COUNTERS,
    SQL_COUNTER_SERIES,
    SQL_STEPS,
    SQL_FRAMES,
    SQL_FRAME_NOTES,
    SQL_LOOP_EVENTS,
    SQL_CACHE_HITS,
    SQL_ALLOCATIONS,
    SQL_MEMORY_SAMPLES,
    SQL_TENSORS,
    SQL_TENSOR_USES,
    SQL_TENSOR_EDGES,
    SQL_OBSERVATIONS,
    SQL_GRADIENTS,
    SQL_GPU_ZONES,
    SQL_REPORTED_TOTALS,
    SQL_DISPATCHES,
    SQL_WAVES,
    SQL_WAVE_LINES,
    SQL_WAVE_INSTRUCTIONS,
    SQL_WAVE_STATES,
    SQL_WAVE_COUNTERS,
    SQL_TRACE,
    SQL_SOURCES,
    SQL_FACTS,
    SQL_HEALTH,
    SQL_TABLE_END,
};

#define SQL_FIRST_TABLE SQL_SPANS
#define SQL_MAX_COLUMNS 24

enum sql_type {
    SQL_INTEGER,
    SQL_REAL,
    SQL_TEXT,
    SQL_ANY,
};

enum sql_origin {
    FROM_ROW_NUMBER,
    FROM_MEMBER, // a column of the model's schema
    FROM_OWNER,  // the row of the target to which this row belongs
    FROM_FIELD,  // the table's own `read`
};

struct sql_column {
    const char *name;
    enum sql_type type;
    enum sql_origin origin;
    const char *member; // "name", or "label.name" for one in the row that `label` refers to
    int field;
    enum sql_table_id target; // whose id it holds
    bool is_of_label;         // it depends on nothing but a span's label
    bool is_ordered;          // it never falls among the rows of one owner
};

struct sql_model;
struct sql_rows;

// Its rows are those of `base`, unless it has a way to count them. Rows that have owners are
// numbered owner by owner, and the owners column by column.
struct sql_table {
    const char *name, *purpose;
    const struct sql_column *columns;
    size_t column_count;
    enum table_id base;
    struct cell (*read)(struct sql_rows *rows, uint32_t row, int field);
    size_t (*count)(struct sql_model *model);
    size_t (*count_owned)(struct sql_model *model, uint32_t owner);
};

const struct sql_table *sql_table(enum sql_table_id table);

// The column's place, or -1.
int sql_find_column(const struct sql_table *table, const char *name);

// As in CREATE TABLE. A column of any type has an empty one.
const char *sql_type_name(enum sql_type type);
