#include "sql/query.h"

#include "base/unicode.h"
#include "sql/views.h"
#include "sql/virtual_table.h"

// Sorts and temporary tables stay in memory up to 256 MiB, and then go to temporary files.
#define SETTINGS "PRAGMA cache_size = -262144; PRAGMA temp.cache_size = -262144;"

// How often a query looks whether it was cancelled, in SQLite's instructions.
#define STEPS_BETWEEN_CHECKS 10000

static void close_query(void *object) {
    struct query *query = object;
    query->model->is_closing = true;
    sqlite3_finalize(query->statement);
    sqlite3_close(query->connection);
}

static int is_interrupted(void *context) {
    (void)context;
    return scope_is_stopped();
}

// `needs` may be NULL. Attaching a file is also how VACUUM INTO writes one.
static int authorize(void *context, int action, const char *first, const char *second,
                     const char *database, const char *view) {
    (void)database, (void)view;
    struct query_needs *needs = context;
    if (needs && action == SQLITE_READ) {
        needs->has_arguments |= sqlite3_stricmp(first, arguments_view.name) == 0;
        needs->has_frames |= sqlite3_stricmp(first, frames_view.name) == 0;
        needs->has_owners |= second && sql_follows_operators(second);
    } else if (needs && action == SQLITE_FUNCTION) {
        needs->has_arguments |= sqlite3_stricmp(second, ARGUMENT_FUNCTION) == 0;
    }
    return action == SQLITE_ATTACH ? SQLITE_DENY : SQLITE_OK;
}

// Returns NULL on failure.
static struct query *open_query(struct sql_model *model, const char *script,
                                struct query_needs *needs, struct error *error) {
    struct query *query = memory_allocate(1, sizeof *query);
    *query = (struct query){.model = model, .script = script, .handle = handle_create(close_query)};
    query->handle->object = query;
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    if (sqlite3_open_v2(":memory:", &query->connection, flags, NULL) != SQLITE_OK ||
        sqlite3_exec(query->connection, SETTINGS, NULL, NULL, NULL) != SQLITE_OK ||
        virtual_tables_create(query->connection, model) != SQLITE_OK ||
        functions_create(query->connection, model) != SQLITE_OK) {
        error_set(error, "cannot start SQLite: %s.", sqlite3_errmsg(query->connection));
        return NULL;
    }
    sqlite3_progress_handler(query->connection, STEPS_BETWEEN_CHECKS, is_interrupted, NULL);
    sqlite3_set_authorizer(query->connection, authorize, needs);
    return query;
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
static bool prepare_next(struct query *query, const char **rest, struct error *error) {
    const char *start = skip_blanks(*rest);
    sqlite3_finalize(query->statement);
    if (sqlite3_prepare_v2(query->connection, start, -1, &query->statement, rest) != SQLITE_OK) {
        return complain_of_statement(query, start, error);
    }
    if (!query->statement) {
        return error_set(error,
                         "the query is empty; without one, `weft sql TRACE` lists the tables.");
    }
    *rest = skip_blanks(*rest);
    bool is_last = !**rest;
    return is_last == (sqlite3_column_count(query->statement) > 0) ||
           complain_at(query->script, start,
                       is_last ? "the last statement must give rows, as SELECT does"
                               : "only the last statement may give rows",
                       error);
}

bool query_rehearse(const char *script, struct query_needs *needs, struct error *error) {
    const struct trace *empty = memory_allocate(1, sizeof *empty);
    struct sql_model *model = sql_model_create(empty, (struct frame_options){.budget_ns = UNKNOWN});
    *needs = (struct query_needs){0};
    struct query *query = open_query(model, script, needs, error);
    if (!query || !prepare_next(query, &script, error)) {
        return false;
    }
    // Later statements cannot be tried until earlier ones have run.
    needs->has_arguments |= *script != '\0';
    handle_close(query->handle);
    return true;
}

static bool run_all_but_last(struct query *query, struct error *error) {
    for (const char *rest = query->script;;) {
        const char *start = skip_blanks(rest);
        bool is_prepared = prepare_next(query, &rest, error);
        if (!is_prepared || !*rest) {
            return is_prepared;
        }
        if (sqlite3_step(query->statement) != SQLITE_DONE) {
            return complain_of_statement(query, start, error);
        }
    }
}

struct query *query_start(struct sql_model *model, const char *script, struct error *error) {
    struct query *query = open_query(model, script, NULL, error);
    return query && (!script || run_all_but_last(query, error)) ? query : NULL;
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
    int type = sqlite3_value_type(value);
    return type == SQLITE_TEXT || type == SQLITE_BLOB ? read_text(value, spelt)
                                                      : cell_of_sql_number(value);
}

bool query_write_rows(const struct query *query, struct row_stream *output, struct error *error) {
    int count = sqlite3_column_count(query->statement);
    const char **names = memory_allocate((size_t)count, sizeof *names);
    for (int column = 0; column < count; column++) {
        names[column] = sqlite3_column_name(query->statement, column);
    }
    row_stream_begin(output, names, (size_t)count);
    struct cell *cells = memory_allocate((size_t)count, sizeof *cells);
    struct buffer *spelt = memory_allocate((size_t)count, sizeof *spelt);
    int status;
    while ((status = sqlite3_step(query->statement)) == SQLITE_ROW) {
        for (int column = 0; column < count; column++) {
            cells[column] =
                read_cell(sqlite3_column_value(query->statement, column), &spelt[column]);
        }
        if (!row_stream_add(output, cells, (struct text){0})) {
            return true;
        }
    }
    return status == SQLITE_DONE || complain_of_row(query, output->row_count, error);
}
