// The tables and their columns, for someone about to write a query.
#include "sql/query.h"

static void write_table(const struct sql_rows *rows, const struct terminal *terminal) {
    struct buffer words = {0};
    size_t width = terminal_write(terminal, STYLE_BOLD, text_of(rows->name));
    buffer_append(terminal->out, TEXT(": "));
    buffer_printf(&words, "%s (%s row%s)", rows->meaning, units_count(rows->count).text,
                  units_plural(rows->count));
    terminal_wrap(terminal, width + strlen(": "), buffer_text(&words));
    words.length = 0;
    sql_append_column_names(rows, &words);
    buffer_append(terminal->out, TEXT("    "));
    terminal_wrap(terminal, strlen("    "), buffer_text(&words));
}

static void write_text(struct sql_model *model, const struct terminal *terminal) {
    struct buffer empty = {0};
    for (size_t table = 0; table < model->shown.count; table++) {
        const struct sql_rows *rows = sql_model_rows(model, model->shown.items[table]->id);
        if (rows->count > 0) {
            write_table(rows, terminal);
        } else {
            buffer_printf(&empty, "%s%s",
                          empty.length > 0 ? ", " : "Empty in this trace: ", rows->name);
        }
    }
    if (empty.length > 0) {
        buffer_append_byte(&empty, '.');
        buffer_append_byte(terminal->out, '\n');
        terminal_wrap(terminal, 0, buffer_text(&empty));
    }
}

static void write_rows(struct sql_model *model, struct row_stream *output) {
    static const char *const names[] = {"table", "column", "type", "refers_to", "row_count"};
    row_stream_begin(output, names, COUNT_OF(names));
    for (size_t table = 0; table < model->shown.count; table++) {
        const struct sql_rows *rows = sql_model_rows(model, model->shown.items[table]->id);
        for (size_t index = 0; index < rows->table.column_count; index++) {
            const struct column *column = &rows->table.columns[index];
            const struct cell cells[] = {
                cell_of_text(text_of(rows->name)),
                cell_of_text(text_of(column->name)),
                cell_of_known_text(text_of(sql_type_name(column))),
                cell_of_word(column->type == COLUMN_ROW ? model->tables[column->target].name
                                                        : NULL),
                cell_of_integer(rows->count),
            };
            row_stream_add(output, cells, (struct text){0});
        }
    }
}

void list_tables(struct sql_model *model, struct row_stream *output) {
    if (output->format == FORMAT_TEXT) {
        write_text(model, &output->terminal);
    } else {
        write_rows(model, output);
    }
}
