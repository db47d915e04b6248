#include <unistd.h>

#include "questions/legacy.h"
#include "sql/listing.h"
#include "sql/query.h"
#include "sql/save.h"

static bool is_saving(const struct request *request) {
    return request->format == FIRST_OWN_FORMAT;
}

// One word with a dot or a slash is likelier to be a mistyped file.
static bool is_query(const char *operand) {
    return strcmp(operand, "-") != 0 && access(operand, F_OK) != 0 &&
           (strpbrk(operand, " \t\n(") || !strpbrk(operand, "./"));
}

// The sqlite3 shell's ways to ask for the list of tables.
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
    request->reading.arguments.key = needs.has_frames ? CPU_TIME_ARGUMENT : NULL;
    return true;
}

static void save(const struct job *job, sqlite3 *connection, sqlite3_stmt *statement) {
    if (!job->unfinished_path) {
        error_set(job->error, "cannot write the database: it must be an ordinary file.");
    } else if (!save_tables(connection, job->unfinished_path, statement)) {
        error_set(job->error, "cannot write the database: %s.", sqlite3_errmsg(connection));
    }
}

static void print(const struct job *job, struct sql_model *model, sqlite3_stmt *statement) {
    struct row_stream stream = result_stream(job);
    if (statement) {
        query_write_rows(statement, model->trace, &stream, job->error);
    } else if (job->format == FORMAT_TEXT) {
        listing_write_text(model, &job->terminal);
    } else {
        listing_write_rows(model, &stream);
    }
    if (job->error->message[0]) {
        job->terminal.out->length = 0;
    } else {
        row_stream_end(&stream);
        if (job->format == FORMAT_TEXT) {
            result_write_health(job);
        }
        row_stream_flush(&stream);
    }
    row_stream_free(&stream);
}

static void run(const struct job *job) {
    const struct request *request = job->request;
    struct sql_model model = {job->selection->trace, request_framing(request)};
    sqlite3 *connection;
    sqlite3_stmt *statement = NULL;
    if (query_connect(&connection, &model, job->error) &&
        (!request->query || (statement = query_prepare(connection, request->query, job->error)))) {
        if (is_saving(request)) {
            save(job, connection, statement);
        } else {
            print(job, &model, statement);
        }
    }
    sqlite3_finalize(statement);
    sqlite3_close(connection);
    sql_model_free(&model);
}

static const struct option_type sql_options[] = {
    FORMAT_OPTION(TABLE_FORMATS, "sqlite"),
    SHORT_NAMES_OPTION,
    BUDGET_OPTION,
    FRAME_SPAN_OPTION,
    {0},
};

LEGACY_WRITE(run)

const struct question sql_question = {
    .usage =
        {
            .name = "sql",
            .purpose = "ask anything else, in SQL",
            .description = "Runs a SQLite query on the trace, such as 'select name, side, "
                           "sum(self_ns) from spans "
                           "group by 1, 2'. Without a query, lists the tables and their columns. "
                           "arg(span_id, key) "
                           "gives a "
                           "span's argument, and percentile(value, 99) a percentile. -o "
                           "FILE.sqlite saves the tables "
                           "as a database, with the rows of any query as the table result.",
            .operands = "TRACE... [QUERY]",
            .options = sql_options,
        },
    .schema = "weft.sql/1",
    .prepare = prepare,
    .answer = legacy_answer,
    .write = legacy_write,
};
