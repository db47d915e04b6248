#include <unistd.h>

#include "sql/query.h"

static bool is_saving(const struct request *request) {
    return request->format == FIRST_OWN_FORMAT;
}

// One word with a dot or a slash is likelier to be a mistyped file.
static bool is_query(const char *operand) {
    return strcmp(operand, "-") != 0 && access(operand, F_OK) != 0 &&
           (strpbrk(operand, " \t\n(") || !strpbrk(operand, "./"));
}

// The sqlite3 shell's ways to ask for the list of tables.
// Syntax: the commands of SQLite's shell.
static bool asks_for_tables(const char *operand) {
    return strcmp(operand, ".tables") == 0 || strcmp(operand, ".schema") == 0;
}

static bool prepare(struct request *request, struct error *error) {
    word_array *operands = &request->traces;
    if (operands->count > 1 && asks_for_tables(array_last(*operands))) {
        operands->count--;
    } else if (operands->count > 1 && is_query(array_last(*operands))) {
        request->query = operands->items[--operands->count];
    } else if (sqlite3_strlike("select %", operands->items[0], 0) == 0 &&
               is_query(operands->items[0])) {
        return error_set(error, "the trace comes first: weft sql TRACE 'QUERY'.");
    }
    struct query_needs needs = {.has_arguments = true};
    if (request->query && !query_rehearse(request->query, &needs, error)) {
        return false;
    }
    request->reading.arguments.keeps_all = needs.has_arguments || is_saving(request);
    request->reading.arguments.keeps_operators = needs.has_owners;
    request->reading.arguments.key = needs.has_frames ? CPU_TIME_ARGUMENT : NULL;
    return true;
}

// The work is done as the rows are written. A database holds the health as a table.
static bool answer_sql(struct answer *answer, struct error *error) {
    (void)error;
    const struct request *request = answer->request;
    answer->schema = request->query ? "weft.sql/1" : "weft.sql_tables/1";
    answer->verdict.note = is_saving(request) ? "" : NULL;
    return true;
}

static struct sql_model *create_model(const struct answer *answer) {
    return sql_model_create(answer->trace, request_framing(answer->request));
}

static bool stream_rows(const struct answer *answer, struct row_stream *rows, struct error *error) {
    if (!answer->request->query) {
        list_tables(create_model(answer), rows);
        return true;
    }
    struct query *query = query_start(create_model(answer), answer->request->query, error);
    bool is_written = query && query_write_rows(query, rows, error);
    handle_close(query ? query->handle : NULL);
    return is_written;
}

static bool write_database(const struct answer *answer, const struct destination *destination,
                           struct error *error) {
    struct query *query = query_start(create_model(answer), answer->request->query, error);
    return query && save_tables(query, destination, error);
}

const struct question sql_question = {
    .usage =
        {
            .name = "sql",
            .purpose = "ask anything else, in SQL",
            .description =
                "Runs a SQLite query on the trace, such as 'select name, side, sum(self_ns) from "
                "spans group by 1, 2'. Without a query, lists the tables and their columns. "
                "arg(span_id, key) gives a span's argument, and percentile(value, 99) a "
                "percentile. -o FILE.sqlite saves the tables as a database, with the rows of any "
                "query as the table result.",
            .operands = "TRACE... [QUERY]",
            .options = OPTIONS(FORMAT_OPTION(TABLE_FORMATS, "sqlite"), SHORT_NAMES_OPTION,
                               BUDGET_OPTION, FRAME_SPAN_OPTION),
        },
    .schema = "weft.sql/1",
    .prepare = prepare,
    .answer = answer_sql,
    .stream = stream_rows,
    .write_text = answer_write_health,
    .write = write_database,
};
