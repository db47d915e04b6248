// Prints the five names that take the most time in some traces, through libweft-analysis.
//
//     cc slowest.c $(pkg-config --cflags --libs weft-analysis) -o slowest
//     ./slowest trace.json
#include <stdio.h>
#include <string.h>
#include <weft/analysis.h>

// A null cell if the table has no such column.
static struct weft_cell cell_at(const struct weft_table *table, size_t row, const char *name) {
    for (size_t column = 0; column < table->column_count; column++) {
        if (strcmp(table->columns[column].name, name) == 0) {
            return table->cells[row * table->column_count + column];
        }
    }
    return (struct weft_cell){.type = WEFT_CELL_NULL};
}

int main(int count, char **arguments) {
    const char *const *paths = (const char *const *)arguments + (count > 0);
    const char *words[] = {"--top=5", NULL};
    struct weft_settings settings = {.max_memory_bytes = INT64_C(4) << 30};
    struct weft_error error;

    weft_session *session = weft_session_open(paths, &settings, &error);
    weft_answer *answer = session ? weft_session_ask(session, "top", words, &error) : NULL;
    const struct weft_table *rows = answer ? weft_answer_table(answer, "rows", &error) : NULL;
    if (!rows) {
        fprintf(stderr, "%s\n", error.message);
        weft_session_close(session);
        return 1;
    }
    for (size_t row = 0; row < rows->row_count; row++) {
        struct weft_cell self = cell_at(rows, row, "self_ns");
        if (self.type == WEFT_CELL_INTEGER) {
            printf("%12.3f ms  %s\n", (double)self.integer / 1e6, cell_at(rows, row, "name").text);
        }
    }
    if (weft_answer_verdict(answer).has_loss) {
        puts(weft_answer_verdict(answer).health);
    }
    weft_session_close(session);
    return 0;
}
