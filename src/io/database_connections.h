// What opening a database and scanning it share. Private to those two.
#pragma once

#include <sqlite3.h>

#include "base/arena.h"
#include "io/database.h"

// One thread takes in all that the others decode, so more would only wait.
#define DATABASE_MAX_JOBS 8

struct database {
    struct database_facts facts;
    struct arena names;
    struct buffer uri;   // of a plain file
    struct buffer image; // of any other
    unsigned jobs;
    sqlite3 *connections[DATABASE_MAX_JOBS];
    struct handle *handle; // closes the connections and their statements
};

// Returns one of SQLite's statuses, unless it says that memory ran out, which would pass for
// damage.
int database_checked(int status);

// The worker's own connection, opened when first asked for. NULL if that fails.
sqlite3 *database_connection(struct database *database, unsigned worker);

// Takes SQLite's own printf, in which "%w" quotes a name. Returns NULL on failure.
sqlite3_stmt *database_prepare(sqlite3 *connection, const char *format, ...);

// Whether a pragma that lists a table's columns has this one.
bool database_lists_column(struct database *database, const char *pragma, const char *table,
                           const char *column);
