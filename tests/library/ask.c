// Usage: ask tables|write PATH QUESTION [WORD...]
// `tables` prints the answer's tables as JSON. `write` prints the answer as the library writes it,
// in the locale of the environment, and then one half in that locale.
#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <string.h>

#include "support.h"

static void print_text(const char *text, size_t length) {
    putchar('"');
    for (size_t index = 0; index < length; index++) {
        unsigned char byte = (unsigned char)text[index];
        printf(byte < ' ' || byte == '"' || byte == '\\' ? "\\u%04x" : "%c", byte);
    }
    putchar('"');
}

static void print_cell(struct weft_cell cell) {
    if (cell.type == WEFT_CELL_TEXT) {
        print_text(cell.text, cell.length);
    } else if (cell.type == WEFT_CELL_INTEGER) {
        printf("%" PRId64, cell.integer);
    } else if (cell.type == WEFT_CELL_UNSIGNED) {
        printf("%" PRIu64, cell.unsigned_integer);
    } else if (cell.type == WEFT_CELL_FLAG) {
        printf("%s", cell.integer ? "true" : "false");
    } else if (cell.type == WEFT_CELL_REAL && isfinite(cell.real)) {
        printf("%.17g", cell.real);
    } else {
        printf("null");
    }
}

static void print_table(const struct weft_table *table) {
    printf("\"%s\": [", table->name);
    for (size_t row = 0; row < table->row_count; row++) {
        printf("%s{", row > 0 ? "," : "");
        for (size_t column = 0; column < table->column_count; column++) {
            printf("%s", column > 0 ? "," : "");
            print_text(table->columns[column].name, strlen(table->columns[column].name));
            putchar(':');
            print_cell(table->cells[row * table->column_count + column]);
        }
        puts("}");
    }
    putchar(']');
}

static void print_tables(weft_answer *answer, struct weft_error *error) {
    size_t count;
    const struct weft_table *tables = weft_answer_tables(answer, &count, error);
    for (size_t index = 0; index < count; index++) {
        putchar(index == 0 ? '{' : ',');
        print_table(&tables[index]);
    }
    puts("}");
}

int main(int count, char **arguments) {
    if (count < 4) {
        return 2;
    }
    bool writes = strcmp(arguments[1], "write") == 0;
    setlocale(LC_NUMERIC, writes ? "" : "C");
    struct weft_error error;
    weft_session *session = weft_session_open(WORDS(arguments[2]), NULL, &error);
    weft_answer *answer =
        weft_session_ask(session, arguments[3], (const char *const *)arguments + 4, &error);
    if (answer && writes) {
        weft_answer_write(answer, &(struct weft_output){.file = stdout}, &error);
        printf("%.1f\n", 0.5);
    } else if (answer) {
        print_tables(answer, &error);
    }
    weft_session_close(session);
    fputs(error.message, stderr);
    return (int)error.status;
}
