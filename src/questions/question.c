#include "questions/question.h"

#include "questions/common/health_report.h"
#include "questions/inputs.h"

struct table answer_as_table(const struct answer *answer) {
    struct table table = table_create(answer->type, answer->result, 1);
    table.strings = &answer->trace->strings;
    table.context = answer->trace;
    return table;
}

struct trace *answer_with_health(struct answer *answer, const struct health *health,
                                 const struct strings *strings) {
    struct trace *trace = memory_allocate(1, sizeof *trace);
    trace->health = *health;
    trace->strings = *strings;
    answer->trace = trace;
    return trace;
}

bool question_prepare(const struct question *question, struct request *request,
                      struct error *error) {
    request->reading.arguments = question->arguments;
    return (question->reads_own_inputs || inputs_check(request, error)) &&
           (!question->prepare || question->prepare(request, error));
}

struct weft_verdict verdict_complete(struct weft_verdict verdict, const struct health *health,
                                     bool is_health_written) {
    verdict.has_loss |= health_level(health) != LEVEL_COMPLETE;
    verdict.has_issues |= verdict.has_loss || health_has_issues(health);
    if (!verdict.health) {
        struct buffer sentence = {0};
        health_describe(health, &sentence);
        verdict.health = sentence.bytes;
    }
    if (!verdict.note) {
        verdict.note = verdict.has_issues && !is_health_written ? verdict.health : "";
    }
    verdict.conclusion = verdict.conclusion ? verdict.conclusion : "";
    return verdict;
}

bool question_answer(const struct question *question, const struct request *request,
                     const struct trace *trace, struct answer *answer, struct error *error) {
    struct selection *selection = trace ? memory_allocate(1, sizeof *selection) : NULL;
    *answer = (struct answer){.request = request,
                              .trace = trace,
                              .selection = selection,
                              .schema = question->schema,
                              .type = question->type};
    if ((trace && !selection_create(selection, trace, request->filter, error)) ||
        !question->answer(answer, error)) {
        return false;
    }
    struct table *table = &answer->main_table;
    table->strings = table->strings ? table->strings : &answer->trace->strings;
    table->context = table->context ? table->context : answer->trace;
    answer->verdict =
        verdict_complete(answer->verdict, &answer->trace->health, request->format <= FORMAT_JSON);
    return true;
}

// Top-level members and rows get a line each.
static void write_json(const struct answer *answer, const struct terminal *terminal) {
    struct json_writer json = {
        .out = terminal->out, .indented_levels = 2, .duration_unit = terminal->duration_unit};
    struct table result = answer_as_table(answer);
    health_open_json(&json, answer->schema, answer->trace);
    table_write_json_members(&result, &json, 0);
    json_close_object(&json);
}

static bool stream_rows(const struct question *question, const struct answer *answer,
                        const struct destination *destination, struct error *error) {
    struct row_stream rows = {.terminal = destination->terminal,
                              .file = destination->file,
                              .format = answer->request->format,
                              .heading = health_table_of_heading(answer->schema, answer->trace)};
    if (!question->stream(answer, &rows, error)) {
        return false;
    }
    row_stream_end(&rows);
    if (rows.format == FORMAT_TEXT && question->write_text) {
        question->write_text(answer, &rows.terminal);
    }
    row_stream_flush(&rows);
    return true;
}

bool question_tabulate(const struct question *question, struct answer *answer,
                       struct error *error) {
    static const struct table_type row = {.name = "streamed_row", .meaning = "one row of cells"};
    static const struct column columns[] = {COLUMN_OF(listing, rows, "every row", AS_TABLE(row))};
    static const struct table_type type =
        TABLE_TYPE(listing, "streamed_rows", columns, "the rows of a query or a dump");
    struct row_stream rows = {.terminal.duration_unit = trace_duration_unit(answer->trace),
                              .format = FORMAT_CSV};
    bool is_made = question->stream(answer, &rows, error);
    answer->type = &type;
    answer_with_listing(answer, row_stream_kept(&rows));
    return is_made;
}

bool question_write(const struct question *question, const struct answer *answer,
                    struct destination destination, struct error *error) {
    struct terminal *terminal = &destination.terminal;
    unsigned format = answer->request->format;
    terminal->duration_unit = trace_duration_unit(answer->trace);
    if (format >= FIRST_OWN_FORMAT) {
        return question->write(answer, &destination, error);
    }
    if (question->stream) {
        return stream_rows(question, answer, &destination, error);
    }
    if (format == FORMAT_TEXT) {
        question->write_text(answer, terminal);
    } else if (format == FORMAT_JSON) {
        write_json(answer, terminal);
    } else {
        table_write_csv(&answer->main_table, terminal);
    }
    return true;
}

void answer_with_listing(struct answer *answer, struct table rows) {
    answer_keep(answer, &(struct listing){.rows = rows});
    answer->main_table = rows;
}

void listing_write_rows_as_text(const struct answer *answer, const struct terminal *terminal) {
    const struct table *rows = &answer->main_table;
    if (rows->row_count > 0) {
        table_write_text(rows, terminal);
    } else if (rows->omitted_rows == 0) {
        buffer_append(terminal->out, TEXT("There are no spans to show.\n"));
    }
    table_write_omitted(terminal, rows->omitted_rows);
    answer_write_health(answer, terminal);
}

void answer_write_health(const struct answer *answer, const struct terminal *terminal) {
    if (health_has_issues(&answer->trace->health)) {
        health_write_verdict(terminal, &answer->trace->health);
    }
}
