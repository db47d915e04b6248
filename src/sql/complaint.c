// SQLite's errors as weft's: the place, the cause, and what to do.
#include "sql/query.h"

#include <ctype.h>
#include <strings.h>

bool complain_at(const char *script, const char *place, const char *cause, struct error *error) {
    size_t line = 1, column = 1;
    for (const char *byte = script; byte < place; byte++) {
        line += *byte == '\n';
        bool starts_character = (*byte & 0xC0) != 0x80;
        column = *byte == '\n' ? 1 : column + starts_character;
    }
    return error_set(error, "the query, line %zu, column %zu: %s.", line, column, cause);
}

static bool is_in_word(char byte) {
    return isalnum((unsigned char)byte) || byte == '_';
}

// Where the word stands alone in the text, in either case; or NULL.
static const char *find_word(const char *text, const char *word) {
    for (const char *at = text; *word && (at = strcasestr(at, word)); at++) {
        if ((at == text || !is_in_word(at[-1])) && !is_in_word(at[strlen(word)])) {
            return at;
        }
    }
    return NULL;
}

// SQLite gives no place for some errors, but ends their messages with the name at fault.
// Syntax: SQLite's messages.
static const char *find_place(sqlite3 *connection, const char *statement) {
    int offset = sqlite3_error_offset(connection);
    if (offset >= 0) {
        return statement + offset;
    }
    const char *message = sqlite3_errmsg(connection);
    if (strcmp(message, "incomplete input") == 0) {
        return statement + strlen(statement);
    }
    const char *name = strstr(message, ": ");
    const char *found = name ? find_word(statement, name + strlen(": ")) : NULL;
    return found ? found : statement;
}

static void list_columns_of_named_tables(const struct sql_model *model, const char *statement,
                                         struct buffer *cause) {
    const size_t room = 600; // of an error's message
    for (size_t table = 0; table < model->shown.count && cause->length < room; table++) {
        const struct sql_rows *rows = model->shown.items[table];
        if (find_word(statement, rows->name)) {
            buffer_printf(cause, "; %s has ", rows->name);
            sql_append_column_names(rows, cause);
        }
    }
}

// Syntax: SQLite's messages.
static const char *describe_cause(const struct query *query, const char *statement) {
    scope_check(); // an interrupted query is no fault of its own
    int status = sqlite3_errcode(query->connection);
    if (status == SQLITE_NOMEM) {
        memory_exhausted();
    }
    if (status == SQLITE_AUTH) {
        return "a query may not open or write a file; to work with other databases, save the "
               "tables with -o FILE.sqlite";
    }
    struct text message = text_of(sqlite3_errmsg(query->connection));
    struct buffer cause = {0};
    buffer_append(&cause, message);
    if (text_starts_with(message, TEXT("no such column"))) {
        list_columns_of_named_tables(query->model, statement, &cause);
    } else if (text_starts_with(message, TEXT("no such table"))) {
        buffer_append(&cause, TEXT("; `weft sql TRACE` lists the tables"));
    }
    return cause.bytes;
}

bool complain_of_statement(const struct query *query, const char *statement, struct error *error) {
    return complain_at(query->script, find_place(query->connection, statement),
                       describe_cause(query, statement), error);
}

bool complain_of_row(const struct query *query, size_t rows_before, struct error *error) {
    return error_set(error, "the query failed at row %zu of its result: %s.", rows_before + 1,
                     describe_cause(query, ""));
}
