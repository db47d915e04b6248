// How one table's rows are found for one part of a query.
#pragma once

#include <sqlite3.h>

#include "sql/model.h"

#define PLAN_MAX_ORDER 4

// The values of the constraints follow in this order: equal, least, most.
struct query_plan {
    int equal_column;   // or -1
    int bounded_column; // the ordered one, if either of the next two is set
    bool has_least, has_most;
    int order[PLAN_MAX_ORDER]; // columns of the label
    size_t order_count;
};

// Answers SQLite's question. It checks every constraint again, so a plan may find too many rows.
void plan_choose(struct sql_rows *rows, sqlite3_index_info *question);

// What plan_choose left as the index's number.
struct query_plan plan_unpack(int number);
