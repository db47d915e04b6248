#include <unistd.h>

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

static struct query *start(const struct answer *answer, struct error *error) {
    struct sql_model *model = sql_model_create(answer->trace, request_framing(answer->request));
    return query_start(model, answer->request->query, error);
}

static bool make_rows(const struct query *query, struct row_stream *output, struct error *error) {
    if (!query->script) {
        listing_write_rows(query->model, output);
    }
    return !query->script || query_write_rows(query, output, error);
}

static bool print(const struct answer *answer, const struct query *query,
                  const struct destination *destination, struct error *error) {
    struct row_stream output = output_create(answer, destination);
    bool is_text = answer->request->format == FORMAT_TEXT;
    if (is_text && !query->script) {
        listing_write_text(query->model, &destination->terminal);
    } else if (!make_rows(query, &output, error)) {
        destination->terminal.out->length = 0;
        return false;
    }
    row_stream_end(&output);
    if (is_text) {
        answer_write_health(answer, &destination->terminal);
    }
    row_stream_flush(&output);
    return true;
}

static bool write_sql(const struct answer *answer, const struct destination *destination,
                      struct error *error) {
    struct query *query = start(answer, error);
    if (!query) {
        return false;
    }
    bool is_written = is_saving(answer->request) ? save_tables(query, destination, error)
                                                 : print(answer, query, destination, error);
    handle_close(query->handle);
    return is_written;
}

static bool tabulate(struct answer *answer, struct error *error) {
    struct query *query = start(answer, error);
    if (!query) {
        return false;
    }
    struct row_stream output = output_create(answer, NULL);
    bool is_made = make_rows(query, &output, error);
    handle_close(query->handle);
    output_tabulate(&output, answer);
    return is_made;
}

static const struct option_type sql_options[] = {
    FORMAT_OPTION(TABLE_FORMATS, "sqlite"),
    SHORT_NAMES_OPTION,
    BUDGET_OPTION,
    FRAME_SPAN_OPTION,
    {0},
};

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
            .options = sql_options,
        },
    .schema = "weft.sql/1",
    .prepare = prepare,
    .answer = answer_sql,
    .write = write_sql,
    .tabulate = tabulate,
};
