#include "questions/values/tables.h"

#include "questions/common/health_report.h"
#include "questions/legacy.h"
#include "table/sections.h"

static void write_text(const struct job *job, const struct values *values,
                       const struct value_tables *tables) {
    const struct terminal *terminal = &job->terminal;
    const struct value_table *scalars = &tables->of[TABLE_SCALARS];
    bool has_repeats =
        scalars->table.row_count + scalars->omitted_rows > values->scalar_series.count;
    for (size_t index = 0; index < VALUE_TABLE_COUNT; index++) {
        const struct value_table *table = &tables->of[index];
        if (index != TABLE_SCALAR_SERIES || has_repeats) {
            section_write_table(terminal, table->title, table->table, table->omitted_rows);
        }
    }
    if (terminal->out->length == 0) {
        buffer_append(
            terminal->out,
            TEXT("There are no counters, scalars, tensor statistics or gradients to show.\n"));
    }
    result_write_health(job);
}

static void write_json(const struct job *job, const struct value_tables *tables) {
    struct json_writer json = result_json(job);
    health_open_json(&json, "weft.values/1", job->selection->trace);
    for (size_t index = 0; index < VALUE_TABLE_COUNT; index++) {
        table_write_json(&tables->of[index].table, &json, tables->of[index].key);
    }
    json_open_object(&json, "omitted_rows");
    for (size_t index = 0; index < VALUE_TABLE_COUNT; index++) {
        json_write_integer(&json, tables->of[index].key, (int64_t)tables->of[index].omitted_rows);
    }
    json_close_object(&json);
    json_close_object(&json);
}

static void run(const struct job *job) {
    struct values values = values_compute(job->selection);
    total_rows totals = totals_list(job->selection);
    struct value_tables tables = values_tabulate(&values, &totals, job->request->limit);
    if (job->format == FORMAT_TEXT) {
        write_text(job, &values, &tables);
    } else if (job->format == FORMAT_CSV) {
        values_write_csv(&job->terminal, &tables);
    } else {
        write_json(job, &tables);
    }
    array_free(totals);
    values_free(&values);
}

static const struct option_type values_options[] = {
    FORMAT_OPTION(TABLE_FORMATS), LIMIT_OPTIONS(20), RANGE_OPTIONS, STEP_OPTION, MATCH_OPTIONS, {0},
};

LEGACY_WRITE(run)

const struct question values_question = {
    .usage =
        {
            .name = "values",
            .purpose = "counters, losses, tensor statistics and gradients",
            .description =
                "Lists what the program measured beside time, and judges gradients against the "
                "expectations of their families. A repeated label is another observation. Rows "
                "that are non-finite or unexpected are the last that --top leaves out.",
            .options = values_options,
        },
    .schema = "weft.values/1",
    .answer = legacy_answer,
    .write = legacy_write,
};
