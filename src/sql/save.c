// The tables as an ordinary SQLite database, with an index on every column that holds ids.
#include "sql/query.h"

// The caller makes the file appear whole or not at all, so SQLite need not.
#define BEGINNING                                                                                  \
    "PRAGMA saved.page_size = 16384; PRAGMA saved.journal_mode = OFF;"                             \
    "PRAGMA saved.synchronous = OFF; PRAGMA saved.secure_delete = OFF; SAVEPOINT saving;"

static void append_table(struct buffer *script, const struct sql_rows *rows) {
    const struct column *first = &rows->table.columns[ID_COLUMN + 1];
    const struct column *end = rows->table.columns + rows->table.column_count;
    const char *name = rows->name;
    buffer_printf(script, "CREATE TABLE saved.%s(id INTEGER PRIMARY KEY", name);
    for (const struct column *column = first; column < end; column++) {
        buffer_printf(script, ", \"%s\" %s", column->name, sql_type_name(column));
        if (column->type == COLUMN_ROW) {
            buffer_printf(script, " REFERENCES %s", rows->model->tables[column->target].name);
        }
    }
    buffer_printf(script, "); INSERT INTO saved.%s SELECT * FROM main.%s;", name, name);
    for (const struct column *column = first; column < end; column++) {
        if (column->type == COLUMN_ROW) {
            buffer_printf(script, "CREATE INDEX saved.%s_by_%s ON %s(%s) WHERE %s IS NOT NULL;",
                          name, column->name, name, column->name, column->name);
        }
    }
}

static bool run(sqlite3 *connection, const char *script) {
    return sqlite3_exec(connection, script, NULL, NULL, NULL) == SQLITE_OK;
}

static bool attach(sqlite3 *connection, const char *path) {
    // A name that starts with "file:" would be taken for a URI.
    char *statement = sqlite3_mprintf("ATTACH '%s%q' AS saved", path[0] == '/' ? "" : "./", path);
    if (!statement) {
        memory_exhausted();
    }
    sqlite3_set_authorizer(connection, NULL, NULL);
    bool is_attached = run(connection, statement);
    sqlite3_free(statement);
    return is_attached;
}

bool save_tables(const struct query *query, const struct destination *destination,
                 struct error *error) {
    const char *path = destination->path;
    const char *name = destination->name ? destination->name : "the answer";
    if (!path) {
        return error_set(error, "cannot write %s: a database must be an ordinary file.", name);
    }
    struct buffer script = {0};
    for (size_t index = 0; index < query->model->shown.count; index++) {
        append_table(&script, query->model->shown.items[index]);
    }
    // The statistics let SQLite's planner tell a span's few arguments from a track's many spans.
    buffer_append(&script, TEXT("ANALYZE saved;"));
    // Last, since a comment that the user left open would swallow whatever followed it.
    if (query->statement) {
        buffer_printf(&script, "CREATE TABLE saved.result AS %s", sqlite3_sql(query->statement));
    }
    sqlite3 *connection = query->connection;
    bool is_saved = attach(connection, path) && run(connection, BEGINNING) &&
                    run(connection, script.bytes) && run(connection, "RELEASE saving");
    scope_check();
    return is_saved || error_set(error, "cannot write %s: %s.", name, sqlite3_errmsg(connection));
}
