#include "sql/query.h"

#include "base/unicode.h"
#include "questions/common/health_report.h"
#include "sql/complaint.h"
#include "sql/functions.h"
#include "sql/virtual_table.h"

// Sorts and temporary tables stay in memory up to 256 MiB, and then go to temporary files.
#define SETTINGS "PRAGMA cache_size = -262144; PRAGMA temp.cache_size = -262144;"

bool query_connect(sqlite3 **connection, struct sql_model *model, struct error *error) {
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    bool is_ready = sqlite3_open_v2(":memory:", connection, flags, NULL) == SQLITE_OK &&
                    sqlite3_exec(*connection, SETTINGS, NULL, NULL, NULL) == SQLITE_OK &&
                    virtual_tables_create(*connection, model) == SQLITE_OK &&
                    functions_create(*connection, model->trace) == SQLITE_OK;
    return is_ready || error_set(error, "cannot start SQLite: %s.", sqlite3_errmsg(*connection));
}

// `needs` may be NULL. Attaching a file is also how VACUUM INTO writes one.
static int authorize(void *context, int action, const char *first, const char *second,
                     const char *database, const char *view) {
    (void)database;
    (void)view;
    struct query_needs *needs = context;
    if (needs && action == SQLITE_READ) {
        needs->has_arguments |= sqlite3_stricmp(first, sql_table(SQL_ARGUMENTS)->name) == 0;
        needs->has_frames |= sqlite3_stricmp(first, sql_table(SQL_FRAMES)->name) == 0;
    } else if (needs && action == SQLITE_FUNCTION) {
        needs->has_arguments |= sqlite3_stricmp(second, ARGUMENT_FUNCTION) == 0;
    }
    return action == SQLITE_ATTACH ? SQLITE_DENY : SQLITE_OK;
}

// Passes over white space, comments and empty statements.
static const char *skip_blanks(const char *rest) {
    for (;;) {
        rest += strspn(rest, " \t\n\f\r;");
        bool is_line = strncmp(rest, "--", 2) == 0;
        if (!is_line && strncmp(rest, "/*", 2) != 0) {
            return rest;
        }
        const char *closer = is_line ? "\n" : "*/";
        const char *end = strstr(rest + 2, closer);
        rest = end ? end + strlen(closer) : rest + strlen(rest);
    }
}

// Moves `rest` to the next statement, or to the script's end.
static sqlite3_stmt *prepare_next(sqlite3 *connection, const char *script, const char **rest,
                                  struct error *error) {
    const char *start = skip_blanks(*rest);
    sqlite3_stmt *statement = NULL;
    if (sqlite3_prepare_v2(connection, start, -1, &statement, rest) != SQLITE_OK) {
        complain_of_statement(connection, script, start, error);
    } else if (!statement) {
        error_set(error, "the query is empty; without one, `weft sql TRACE` lists the tables.");
    } else {
        *rest = skip_blanks(*rest);
        bool is_last = !**rest;
        if (is_last != (sqlite3_column_count(statement) > 0)) {
            sqlite3_finalize(statement);
            complain_at(script, start,
                        is_last ? "the last statement must give rows, as SELECT does"
                                : "only the last statement may give rows",
                        error);
            return NULL;
        }
    }
    return statement;
}

bool query_rehearse(const char *script, struct query_needs *needs, struct error *error) {
    struct trace empty = {0};
    struct sql_model model = {&empty, {.budget_ns = UNKNOWN}};
    sqlite3 *connection;
    sqlite3_stmt *statement = NULL;
    *needs = (struct query_needs){0};
    if (query_connect(&connection, &model, error)) {
        sqlite3_set_authorizer(connection, authorize, needs);
        const char *rest = script;
        statement = prepare_next(connection, script, &rest, error);
        // Later statements cannot be tried until earlier ones have run.
        needs->has_arguments |= statement && *rest;
    }
    bool is_sound = statement != NULL;
    sqlite3_finalize(statement);
    sqlite3_close(connection);
    sql_model_free(&model);
    return is_sound;
}

sqlite3_stmt *query_prepare(sqlite3 *connection, const char *script, struct error *error) {
    sqlite3_set_authorizer(connection, authorize, NULL);
    for (const char *rest = script;;) {
        const char *start = skip_blanks(rest);
        sqlite3_stmt *statement = prepare_next(connection, script, &rest, error);
        if (!statement || !*rest) {
            return statement;
        }
        bool is_done = sqlite3_step(statement) == SQLITE_DONE;
        if (!is_done) {
            complain_of_statement(connection, script, start, error);
        }
        sqlite3_finalize(statement);
        if (!is_done) {
            return NULL;
        }
    }
}

static bool is_ascii(struct text text) {
    unsigned char bits = 0;
    for (size_t index = 0; index < text.length; index++) {
        bits |= (unsigned char)text.bytes[index];
    }
    return bits < 0x80;
}

// A blob becomes hexadecimal. A query can make text that is not UTF-8, which is repaired.
static struct cell read_text(sqlite3_value *value, struct buffer *spelt) {
    bool is_blob = sqlite3_value_type(value) == SQLITE_BLOB;
    const char *bytes = sqlite3_value_blob(value); // which, unlike its text, is never a copy
    struct text text = {bytes ? bytes : "", (size_t)sqlite3_value_bytes(value)};
    if (!is_blob && (is_ascii(text) || unicode_is_valid(text))) {
        return cell_of_text(text);
    }
    spelt->length = 0;
    for (size_t index = 0; is_blob && index < text.length; index++) {
        buffer_printf(spelt, "%02X", (unsigned char)text.bytes[index]);
    }
    if (!is_blob) {
        unicode_append_repaired(spelt, text);
    }
    return cell_of_text(buffer_text(spelt));
}

// Only one thread uses the connection, so its values need no protection.
static struct cell read_cell(sqlite3_value *value, struct buffer *spelt) {
    switch (sqlite3_value_type(value)) {
    case SQLITE_NULL:
        return NULL_CELL;
    case SQLITE_INTEGER:
        return cell_of_integer(sqlite3_value_int64(value));
    case SQLITE_FLOAT:
        return cell_of_real(sqlite3_value_double(value));
    default:
        return read_text(value, spelt);
    }
}

bool query_write_rows(sqlite3_stmt *statement, const struct trace *trace, struct row_stream *stream,
                      struct error *error) {
    int count = sqlite3_column_count(statement);
    for (int column = 0; column < count; column++) {
        row_stream_add_column(stream, sqlite3_column_name(statement, column));
    }
    struct table heading = health_table_of_heading("weft.sql/1", trace);
    row_stream_begin(stream, &heading);
    struct cell *cells = memory_allocate((size_t)count, sizeof *cells);
    struct buffer *spelt = memory_allocate((size_t)count, sizeof *spelt);
    int status;
    while ((status = sqlite3_step(statement)) == SQLITE_ROW) {
        for (int column = 0; column < count; column++) {
            cells[column] = read_cell(sqlite3_column_value(statement, column), &spelt[column]);
        }
        if (!row_stream_add(stream, cells, (struct text){0})) {
            break;
        }
    }
    for (int column = 0; column < count; column++) {
        buffer_free(&spelt[column]);
    }
    memory_free(spelt);
    memory_free(cells);
    return status == SQLITE_ROW || status == SQLITE_DONE ||
           complain_of_row(sqlite3_db_handle(statement), stream->row_count, error);
}
