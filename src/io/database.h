// The tables of an SQLite file that nobody vouches for. Only stored values are read: no view,
// trigger, virtual table or computed column of the file ever runs, and nothing is written or
// locked.
#pragma once

#include "base/array.h"
#include "base/cell.h"
#include "io/stream.h"

// A database that is not a plain file is held in memory, up to this size.
#define DATABASE_MAX_UNPACKED_BYTES INT64_C(16000000000)

#define DATABASE_IS_CUT "is an SQLite database that is cut short; copy it again."

struct database_facts {
    ARRAY(const char *) tables; // and views, in the order of the file
    int64_t bytes;
    bool is_cut;      // shorter than its header says
    bool has_journal; // changes that were never merged into it lie beside it
};

struct database;

bool database_has_signature(struct text head);

// `path` is where the stream's bytes lie as they are, or NULL. On failure it returns NULL, and the
// error is the rest of a sentence that starts with the file's name.
struct database *database_open(struct stream *stream, const char *path, unsigned jobs,
                               struct error *error);
void database_close(struct database *database);

const struct database_facts *database_facts(const struct database *database);

// False for views.
bool database_has_table(struct database *database, const char *table);
bool database_has_column(struct database *database, const char *table, const char *column);
bool database_has_rows(struct database *database, const char *table);

// The cells last only for the call, and their texts may not be valid UTF-8. A blob, or a column
// that the table lacks, is null.
typedef void row_visitor(void *context, const struct cell *row);

struct table_scan {
    const char *table;
    const char *const *columns; // a NULL one is not read
    size_t column_count;
    row_visitor *visit;
    void *context;
};

// Visits the rows in order, one at a time but on any thread. A table that is absent has none.
// Returns false if the table is damaged or is only a view; what could be read was then visited.
bool database_scan(struct database *database, struct table_scan scan);
