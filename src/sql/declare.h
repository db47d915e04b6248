// How tables are declared. Private to the files that declare them.
#pragma once

#include "sql/model.h"

#define ID "id", SQL_INTEGER, FROM_ROW_NUMBER
#define MEMBER(type, path) SQL_##type, FROM_MEMBER, .member = (path)
#define SAME(type, name) (name), MEMBER(type, name)
#define LINK(table, path) MEMBER(INTEGER, path), .target = SQL_##table
#define OWNER(table) SQL_INTEGER, FROM_OWNER, .target = SQL_##table
#define FIELD(type, number) SQL_##type, FROM_FIELD, .field = (number)
#define FIELD_LINK(table, number) FIELD(INTEGER, number), .target = SQL_##table
#define COLUMNS(array) (array), COUNT_OF(array)

// Each has its own part of the tables, by their ids.
extern const struct sql_table span_tables[SQL_TABLE_END], timeline_tables[SQL_TABLE_END],
    frame_tables[SQL_TABLE_END], measurement_tables[SQL_TABLE_END], wave_tables[SQL_TABLE_END],
    source_tables[SQL_TABLE_END];

static inline struct cell cell_of_string(const struct trace *trace, string_id string) {
    return cell_of_known_text(trace_text(trace, string));
}
