// The tables as an ordinary SQLite database, with an index on every column that holds ids.
#pragma once

#include "sql/query.h"

// The file must be empty, and is of no use if this fails: it keeps no journal. The rows of any
// script are saved too, as the table `result`.
bool save_tables(const struct query *query, const struct destination *destination,
                 struct error *error);
