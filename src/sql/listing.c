#include "sql/listing.h"

#include "base/units.h"
#include "questions/common/health_report.h"

static void write_table(const struct sql_rows *rows, const struct terminal *terminal) {
    const struct sql_table *table = rows->table;
    struct buffer words = {0};
    size_t width = terminal_write(terminal, STYLE_BOLD, text_of(table->name));
    buffer_append(terminal->out, TEXT(": "));
    buffer_printf(&words, "%s (%s row%s)", table->purpose, units_count(rows->count).text,
                  units_plural(rows->count));
    terminal_wrap(terminal, width + strlen(": "), buffer_text(&words));
    words.length = 0;
    for (size_t index = 0; index < table->column_count; index++) {
        buffer_printf(&words, "%s%s", index > 0 ? ", " : "", table->columns[index].name);
    }
    buffer_append(terminal->out, TEXT("    "));
    terminal_wrap(terminal, strlen("    "), buffer_text(&words));
    buffer_free(&words);
}

void listing_write_text(struct sql_model *model, const struct terminal *terminal) {
    struct buffer empty = {0};
    for (enum sql_table_id id = SQL_FIRST_TABLE; id < SQL_TABLE_END; id++) {
        const struct sql_rows *rows = sql_model_rows(model, id);
        if (rows->count > 0) {
            write_table(rows, terminal);
        } else {
            buffer_printf(&empty, "%s%s",
                          empty.length > 0 ? ", " : "Empty in this trace: ", rows->table->name);
        }
    }
    if (empty.length > 0) {
        buffer_append_byte(&empty, '.');
        buffer_append_byte(terminal->out, '\n');
        terminal_wrap(terminal, 0, buffer_text(&empty));
    }
    buffer_free(&empty);
}

void listing_write_rows(struct sql_model *model, struct row_stream *stream) {
    static const char *const names[] = {"table", "column", "type", "refers_to", "row_count"};
    for (size_t index = 0; index < COUNT_OF(names); index++) {
        row_stream_add_column(stream, names[index]);
    }
    struct table heading = health_table_of_heading("weft.sql_tables/1", model->trace);
    row_stream_begin(stream, &heading);
    for (enum sql_table_id id = SQL_FIRST_TABLE; id < SQL_TABLE_END; id++) {
        const struct sql_rows *rows = sql_model_rows(model, id);
        for (size_t index = 0; index < rows->table->column_count; index++) {
            const struct sql_column *column = &rows->table->columns[index];
            const struct cell cells[] = {
                cell_of_text(text_of(rows->table->name)),
                cell_of_text(text_of(column->name)),
                cell_of_known_text(text_of(sql_type_name(column->type))),
                column->target ? cell_of_text(text_of(sql_table(column->target)->name)) : NULL_CELL,
                cell_of_integer(rows->count),
            };
            row_stream_add(stream, cells, (struct text){0});
        }
    }
}
