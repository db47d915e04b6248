#include "cli/result.h"

#include <signal.h>

#include "questions/common/health_report.h"

struct json_writer result_json(const struct job *job) {
    return (struct json_writer){job->terminal.out, .indented_levels = 2, .names_units = true};
}

struct row_stream result_stream(const struct job *job) {
    static const enum row_format formats[] = {
        [FORMAT_TEXT] = ROWS_AS_TEXT, [FORMAT_JSON] = ROWS_AS_JSON, [FORMAT_CSV] = ROWS_AS_CSV};
    signal(SIGPIPE, SIG_IGN);
    return (struct row_stream){job->terminal, job->file, formats[job->format], job->is_shown};
}

void result_write_health(const struct job *job) {
    if (health_has_issues(&job->selection->trace->health)) {
        health_write_verdict(&job->terminal, &job->selection->trace->health);
    }
}

static void write_text(const struct job *job, const struct table *table, size_t omitted_rows) {
    const struct terminal *terminal = &job->terminal;
    if (table->row_count > 0) {
        table_write_text(table, terminal);
    } else if (omitted_rows == 0) {
        buffer_append(terminal->out, TEXT("There are no spans to show.\n"));
    }
    table_write_omitted(terminal, omitted_rows);
    result_write_health(job);
}

void result_write_table(const struct job *job, const char *schema, const struct table *table,
                        size_t omitted_rows) {
    if (job->format == FORMAT_TEXT) {
        write_text(job, table, omitted_rows);
    } else if (job->format == FORMAT_CSV) {
        table_write_csv(table, job->terminal.out, job->is_shown);
    } else {
        struct json_writer json = result_json(job);
        health_open_json(&json, schema, job->selection->trace);
        table_write_json(table, &json, "rows");
        json_write_integer(&json, "omitted_rows", (int64_t)omitted_rows);
        json_close_object(&json);
    }
}

size_t result_limit_rows(const struct job *job, struct table *table) {
    size_t limit = job->request->limit;
    size_t omitted = table->row_count > limit ? table->row_count - limit : 0;
    table->row_count -= omitted;
    return omitted;
}
