#include "questions/question.h"
#include "questions/values/tables.h"

#define KEY(key, row_type, title) #key,
#define TABLE(key, row_type, title) tables.key,
#define WRITE(key, row_type, title) section_write_table(terminal, title, tables.key);

static bool answer_values(struct answer *answer, struct error *error) {
    (void)error;
    static const char *const keys[] = {EACH_VALUE_TABLE(KEY)};
    struct values values = values_compute(answer->selection);
    struct value_tables tables = values_tabulate(&values, answer->request->limit);
    answer_keep(answer, &tables);
    if (answer->request->format == FORMAT_CSV) { // stacking copies every cell
        answer->main_table =
            table_stack((struct table[]){EACH_VALUE_TABLE(TABLE)}, keys, COUNT_OF(keys));
    }
    return true;
}

static void write_text(const struct answer *answer, const struct terminal *terminal) {
    struct value_tables tables = *(const struct value_tables *)answer->result;
    // The series say nothing more than the scalars unless a label is repeated.
    if (table_whole_count(&tables.scalars) == table_whole_count(&tables.scalar_series)) {
        tables.scalar_series = (struct table){0};
    }
    EACH_VALUE_TABLE(WRITE)
    if (terminal->out->length == 0) {
        buffer_append(
            terminal->out,
            TEXT("There are no counters, scalars, tensor statistics or gradients to show.\n"));
    }
    answer_write_health(answer, terminal);
}

const struct question values_question = {
    .usage =
        {
            .name = "values",
            .purpose = "counters, losses, tensor statistics and gradients",
            .description =
                "Lists what the program measured beside time, and judges gradients against the "
                "expectations of their families. A repeated label is another observation. Rows "
                "that are non-finite or unexpected are the last that --top leaves out.",
            .options = OPTIONS(FORMAT_OPTION(TABLE_FORMATS), LIMIT_OPTIONS(20), RANGE_OPTIONS,
                               STEP_OPTION, MATCH_OPTIONS),
        },
    .schema = "weft.values/1",
    .type = &values_type,
    .answer = answer_values,
    .write_text = write_text,
    .page_sections = values_page_sections,
};
