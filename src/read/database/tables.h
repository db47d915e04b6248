// What the readers of the two schemas share.
#pragma once

#include "io/database.h"
#include "read/gpu/importer.h"

// A table of strings by id. They stay out of the trace unless an event uses them, since the table
// also describes the machine and the process's environment.
struct database_strings {
    struct arena arena;
    struct map indices;
    ARRAY(struct text) texts;
};

struct tables {
    struct gpu_importer importer;
    struct database *database;
    struct database_strings strings;
};

// Visits a table's rows, and counts it if it is damaged.
void tables_scan(struct tables *tables, struct table_scan scan);

#define TABLES_SCAN(tables, table, columns, visit, context)                                        \
    tables_scan(tables, (struct table_scan){table, columns, COUNT_OF(columns), visit, context})

// The column if the command wants the argument that it holds, and otherwise NULL.
const char *tables_column_for(const struct tables *tables, const char *key, const char *column);

// Replaces the strings by those of a table with the columns `id` and `column`.
void tables_load_strings(struct tables *tables, const char *table, const char *column);
void tables_free_strings(struct tables *tables);

// The string with the cell's id. It is empty if there is none, and an id that leads nowhere is
// counted.
struct text tables_string(struct tables *tables, struct cell id);

// Adds the cell as an argument of the next event.
void tables_add_argument(struct tables *tables, const char *key, struct cell value);

// Adds three cells as one argument.
void tables_add_triple(struct tables *tables, const char *key, const struct cell *values);
