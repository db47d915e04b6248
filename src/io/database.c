// Opens a database so that it can do no harm, and answers questions about its schema.
#include <stdarg.h>
#include <sys/stat.h>

#include "base/units.h"
#include "io/database_connections.h"

#define IS_DAMAGED "is a damaged SQLite database (%s); copy or export it again."

enum {
    // Places in the file's header.
    PAGE_SIZE_AT = 16,
    JOURNAL_VERSIONS_AT = 18,
    CHANGE_COUNTER_AT = 24,
    PAGE_COUNT_AT = 28,
    COUNTED_CHANGE_AT = 92,
    HEADER_SIZE = 100,

    SMALLEST_PAGE = 512,
    LARGEST_PAGE = 1 << 16,
    UNPACKING_STEP = 1 << 20,
    MAX_SQL_BYTES = 1 << 16,
    MAX_SCHEMA_STEPS = 1 << 20, // of SQLite's machine, which takes about 7 for a table or view
};

bool database_has_signature(struct text head) {
    return text_starts_with(head, TEXT("SQLite format 3\0"));
}

int database_checked(int status) {
    if (status == SQLITE_NOMEM) {
        memory_exhausted();
    }
    return status;
}

static int64_t big_endian(struct text header, size_t offset, size_t width) {
    int64_t value = 0;
    for (size_t index = offset; index < offset + width; index++) {
        value = value << 8 | (unsigned char)header.bytes[index];
    }
    return value;
}

static int64_t page_size(struct text header) {
    int64_t size = big_endian(header, PAGE_SIZE_AT, 2);
    return size == 1 ? LARGEST_PAGE : larger(size, SMALLEST_PAGE);
}

// 0 if the last writer did not keep it up to date.
static int64_t stated_size(struct text header) {
    bool is_current =
        big_endian(header, CHANGE_COUNTER_AT, 4) == big_endian(header, COUNTED_CHANGE_AT, 4);
    return is_current ? big_endian(header, PAGE_COUNT_AT, 4) * page_size(header) : 0;
}

static bool has_file_beside(const char *path, const char *suffix) {
    struct stat status;
    return stat(text_printf("%s%s", path, suffix).bytes, &status) == 0 && status.st_size > 0;
}

// An immutable file gets no lock, journal or shared-memory file, even if it is in WAL mode.
static void make_uri(struct buffer *uri, const char *path) {
    buffer_append(uri, path[0] == '/' ? TEXT("file:") : TEXT("file:./"));
    for (const char *byte = path; *byte; byte++) {
        buffer_printf(uri, "%%%02X", (unsigned char)*byte);
    }
    buffer_append(uri, TEXT("?immutable=1"));
}

static bool unpack(struct database *database, struct stream *stream, struct text header,
                   struct error *error) {
    struct buffer *image = &database->image;
    int64_t size = stated_size(header);
    for (size_t length = 1; length > 0; image->length += length) {
        if (larger(size, (int64_t)image->length) > DATABASE_MAX_UNPACKED_BYTES) {
            return error_set(error,
                             "is a database of over %s, which is too much to unpack in memory; "
                             "give weft the whole, unpacked file.",
                             units_bytes(DATABASE_MAX_UNPACKED_BYTES).text);
        }
        bool is_past_end = size > 0 && (int64_t)image->length > size;
        char *room = buffer_reserve(image, UNPACKING_STEP);
        length = is_past_end ? 0 : stream_read(stream, room, UNPACKING_STEP);
    }
    database->facts.bytes = (int64_t)image->length;
    // SQLite would fill a part of a page with zeros, and it has no WAL mode in memory.
    image->length -= image->length % (size_t)page_size(header);
    memset(image->bytes + JOURNAL_VERSIONS_AT, 1, 2);
    return true;
}

static void restrict_connection(sqlite3 *connection, bool is_cut) {
    sqlite3_db_config(connection, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    sqlite3_db_config(connection, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_db_config(connection, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    // The connection stays read-only. This is how SQLite is told to accept a file that is too
    // short.
    sqlite3_db_config(connection, SQLITE_DBCONFIG_WRITABLE_SCHEMA, is_cut, NULL);
    sqlite3_drop_modules(connection, NULL);
    sqlite3_limit(connection, SQLITE_LIMIT_SQL_LENGTH, MAX_SQL_BYTES);
}

static int connect_to(struct database *database, sqlite3 **connection) {
    struct buffer *image = &database->image;
    int status =
        sqlite3_open_v2(image->bytes ? ":memory:" : database->uri.bytes, connection,
                        SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, NULL);
    if (status == SQLITE_OK && image->bytes) {
        sqlite3_int64 size = (sqlite3_int64)image->length;
        // It reads nothing yet, so it fails only for lack of memory, whatever its status says.
        if (sqlite3_deserialize(*connection, "main", (unsigned char *)image->bytes, size, size,
                                SQLITE_DESERIALIZE_READONLY) != SQLITE_OK) {
            status = SQLITE_NOMEM;
        }
    }
    if (status == SQLITE_OK) {
        restrict_connection(*connection, database->facts.is_cut);
    }
    return database_checked(status);
}

// A scan uses each page once, so a small cache stays in the processor's.
static int configure(sqlite3 *connection) {
    return database_checked(sqlite3_exec(
        connection, "PRAGMA cell_size_check = ON; PRAGMA cache_size = 32", NULL, NULL, NULL));
}

sqlite3 *database_connection(struct database *database, unsigned worker) {
    sqlite3 **connection = &database->connections[worker];
    if (!*connection &&
        (connect_to(database, connection) != SQLITE_OK || configure(*connection) != SQLITE_OK)) {
        sqlite3_close(*connection);
        *connection = NULL;
    }
    return *connection;
}

sqlite3_stmt *database_prepare(sqlite3 *connection, const char *format, ...) {
    va_list values;
    va_start(values, format);
    char *sql = sqlite3_vmprintf(format, values);
    va_end(values);
    if (!sql) {
        memory_exhausted();
    }
    sqlite3_stmt *statement = NULL;
    int status = sqlite3_prepare_v2(connection, sql, -1, &statement, NULL);
    sqlite3_free(sql);
    database_checked(status);
    return statement;
}

// NULL if the value is.
static const char *column_text(sqlite3_stmt *statement, int column) {
    const char *text = (const char *)sqlite3_column_text(statement, column);
    database_checked(sqlite3_errcode(sqlite3_db_handle(statement)));
    return text;
}

static int list_tables(struct database *database, sqlite3 *connection) {
    sqlite3_stmt *names = database_prepare(
        connection, "SELECT name FROM sqlite_master WHERE type IN ('table', 'view')");
    while (names && database_checked(sqlite3_step(names)) == SQLITE_ROW) {
        const char *name = column_text(names, 0);
        if (name) {
            array_push(database->facts.tables, arena_copy(&database->names, text_of(name)).bytes);
        }
    }
    return names ? sqlite3_finalize(names) : sqlite3_errcode(connection);
}

static int give_up(void *context) {
    (void)context;
    return 1;
}

static int read_schema(struct database *database) {
    int status = connect_to(database, &database->connections[0]);
    if (status != SQLITE_OK) {
        return status;
    }
    sqlite3 *connection = database->connections[0];
    sqlite3_progress_handler(connection, MAX_SCHEMA_STEPS, give_up, NULL);
    status = configure(connection);
    if (status == SQLITE_OK) {
        status = list_tables(database, connection);
    }
    sqlite3_progress_handler(connection, 0, NULL, NULL);
    // The end of a long schema lies among the rows, so a cut may take it.
    return database->facts.is_cut && database->facts.tables.count > 0 ? SQLITE_OK : status;
}

static bool load(struct database *database, struct stream *stream, const char *path,
                 struct error *error) {
    struct text header = stream_peek(stream, HEADER_SIZE);
    if (header.length < HEADER_SIZE) {
        return error_set(error, DATABASE_IS_CUT);
    }
    if ((page_size(header) & (page_size(header) - 1)) != 0) {
        return error_set(error, IS_DAMAGED, "its page size is impossible");
    }
    struct database_facts *facts = &database->facts;
    facts->has_journal =
        path && (has_file_beside(path, "-wal") || has_file_beside(path, "-journal"));
    if (path && stream->size % page_size(header) == 0) {
        make_uri(&database->uri, path);
        facts->bytes = stream->size;
    } else if (!unpack(database, stream, header, error)) {
        return false;
    }
    facts->is_cut = facts->bytes < stated_size(header);
    int status = read_schema(database);
    if (facts->is_cut && facts->tables.count == 0) {
        return error_set(error, DATABASE_IS_CUT);
    }
    return status == SQLITE_OK ||
           error_set(error, IS_DAMAGED,
                     status == SQLITE_INTERRUPT ? "its schema has no end" : sqlite3_errstr(status));
}

static void close_connections(void *object) {
    struct database *database = object;
    for (size_t worker = 0; worker < DATABASE_MAX_JOBS; worker++) {
        sqlite3 *connection = database->connections[worker];
        // A scan that was stopped has left its statements.
        for (sqlite3_stmt *left; connection && (left = sqlite3_next_stmt(connection, NULL));) {
            sqlite3_finalize(left);
        }
        sqlite3_close(connection);
    }
}

struct database *database_open(struct stream *stream, const char *path, unsigned jobs,
                               struct error *error) {
    struct database *database = memory_allocate(1, sizeof *database);
    database->handle = handle_create(close_connections);
    database->handle->object = database;
    database->jobs =
        sqlite3_threadsafe() ? (unsigned)smaller(larger(jobs, 1), DATABASE_MAX_JOBS) : 1;
    return load(database, stream, path, error) ? database : NULL;
}

void database_close(struct database *database) {
    handle_close(database->handle);
    buffer_free(&database->image);
}

const struct database_facts *database_facts(const struct database *database) {
    return &database->facts;
}

bool database_has_table(struct database *database, const char *table) {
    return database_checked(sqlite3_table_column_metadata(database->connections[0], "main", table,
                                                          NULL, NULL, NULL, NULL, NULL, NULL)) ==
           SQLITE_OK;
}

bool database_lists_column(struct database *database, const char *pragma, const char *table,
                           const char *column) {
    sqlite3_stmt *columns =
        database_prepare(database->connections[0], "PRAGMA %s(\"%w\")", pragma, table);
    bool is_found = false;
    while (columns && !is_found && database_checked(sqlite3_step(columns)) == SQLITE_ROW) {
        is_found = sqlite3_stricmp(column_text(columns, 1), column) == 0;
    }
    sqlite3_finalize(columns);
    return is_found;
}

// table_info leaves computed columns out. Asked about a view, it would expand it.
bool database_has_column(struct database *database, const char *table, const char *column) {
    return database_has_table(database, table) &&
           database_lists_column(database, "table_info", table, column);
}

bool database_has_rows(struct database *database, const char *table) {
    if (!database_has_table(database, table)) {
        return false;
    }
    sqlite3_stmt *rows = database_prepare(database->connections[0], "SELECT 1 FROM \"%w\"", table);
    bool has_rows = rows && database_checked(sqlite3_step(rows)) != SQLITE_DONE;
    sqlite3_finalize(rows);
    return has_rows;
}
