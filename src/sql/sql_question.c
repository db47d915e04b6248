#include <unistd.h>

#include "cli/result.h"
#include "io/output.h"
#include "sql/listing.h"
#include "sql/query.h"
#include "sql/save.h"

static bool is_saving(const struct request *request) {
    const char *output = request->values[OPTION_OUTPUT];
    const char *ending = output ? strrchr(output, '.') : NULL;
    return ending &&
           (sqlite3_stricmp(ending, ".sqlite") == 0 || sqlite3_stricmp(ending, ".sqlite3") == 0 ||
            sqlite3_stricmp(ending, ".db") == 0);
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

// SQLite would apply the earlier database's journal to the new one, and ruin it.
static bool check_no_journal(const char *path, struct error *error) {
    static const char *const endings[] = {"-wal", "-journal"};
    bool is_clear = true;
    for (size_t index = 0; index < COUNT_OF(endings) && is_clear; index++) {
        struct buffer journal = {0};
        output_follow_links(path, &journal);
        buffer_append(&journal, text_of(endings[index]));
        char first = 0;
        output_read_start(journal.bytes, &first, 1);
        is_clear = !first || error_set(error,
                                       "cannot write %s: %s holds changes to it; close the program "
                                       "that has it open, or choose another name.",
                                       path, journal.bytes);
        buffer_free(&journal);
    }
    return is_clear;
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
    if (is_saving(request) && request->values[OPTION_FORMAT]) {
        return error_set(error, "%s will be a database, so --format has no meaning.",
                         request->values[OPTION_OUTPUT]);
    }
    if (is_saving(request) && !check_no_journal(request->values[OPTION_OUTPUT], error)) {
        return false;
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
    const char *output = job->request->values[OPTION_OUTPUT];
    if (!job->unfinished_path) {
        error_set(job->error, "cannot write %s: a database must be an ordinary file.", output);
    } else if (!save_tables(connection, job->unfinished_path, statement)) {
        error_set(job->error, "cannot write %s: %s.", output, sqlite3_errmsg(connection));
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
    struct sql_model model = {job->selection->trace, request->framing};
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

const struct command sql_command = {
    .name = "sql",
    .purpose = "ask anything else, in SQL",
    .description =
        "Runs a SQLite query on the trace, such as 'select name, side, sum(self_ns) from spans "
        "group by 1, 2'. Without a query, lists the tables and their columns. arg(span_id, key) "
        "gives a "
        "span's argument, and percentile(value, 99) a percentile. -o FILE.sqlite saves the tables "
        "as a database, with the rows of any query as the table result.",
    .options = OPTION_BIT(OPTION_FORMAT) | OPTION_BIT(OPTION_SHORT_NAMES) |
               OPTION_BIT(OPTION_BUDGET) | OPTION_BIT(OPTION_FRAME_SPAN) | COMMON_OPTIONS,
    .choices = {[OPTION_FORMAT] = CHOICES(TABLE_FORMATS)},
    .prepare = prepare,
    .run = run,
    .operands = "TRACE... [QUERY]",
};
