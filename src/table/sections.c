#include "table/sections.h"

void section_write_title(const struct terminal *terminal, const char *title) {
    buffer_append(terminal->out, terminal->out->length > 0 ? TEXT("\n") : TEXT(""));
    terminal_write(terminal, STYLE_BOLD, text_of(title));
    buffer_append_byte(terminal->out, '\n');
}

void section_write_table(const struct terminal *terminal, const char *title, struct table table,
                         size_t omitted_rows) {
    if (table.row_count + omitted_rows == 0) {
        return;
    }
    section_write_title(terminal, title);
    table.omits_unknown_columns = true;
    if (table.row_count > 0) {
        table_write_text(&table, terminal);
    }
    table_write_omitted(terminal, omitted_rows);
}
