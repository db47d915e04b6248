// A comparison for a pull request.
#include <ctype.h>

#include "base/display.h"
#include "base/name_list.h"
#include "questions/diff/parts.h"

#define LONGEST_MARKDOWN_NAME 80

// Code hosts such as GitHub find mentions, issue numbers and links even in escaped text, so each
// word with a sign that could start one, or any markup, is set as code.
static void write_markdown_code(struct buffer *out, struct text text) {
    buffer_append_byte(out, '`');
    for (size_t index = 0; index < text.length; index++) {
        char byte = text.bytes[index];
        // Neither can be escaped within code in a table, so look-alikes stand in for them.
        buffer_append(out, byte == '`'   ? TEXT("ˋ")
                           : byte == '|' ? TEXT("∣")
                                         : (struct text){&text.bytes[index], 1});
    }
    buffer_append_byte(out, '`');
}

static bool is_plain_word(struct text word) {
    for (size_t index = 0; index < word.length; index++) {
        char byte = word.bytes[index];
        bool is_within = index + 1 < word.length && isalpha((unsigned char)word.bytes[index + 1]);
        if (strchr("\\`*_[]<|#@&~$/", byte) || (is_within && strchr(".:", byte))) {
            return false;
        }
    }
    return true;
}

static void write_markdown_paragraph(struct buffer *out, struct text prose) {
    struct buffer shown = {0};
    display_append(&shown, prose, SIZE_MAX);
    buffer_append_byte(out, '\n');
    for (struct text rest = buffer_text(&shown); rest.length > 0;) {
        size_t length = strcspn(rest.bytes, " ");
        struct text word = {rest.bytes, length};
        while (word.length > 1 && strchr(".,;", word.bytes[word.length - 1])) {
            word.length--;
        }
        (is_plain_word(word) ? buffer_append : write_markdown_code)(out, word);
        length += length < rest.length;
        buffer_append(out, text_between(text_end(word), rest.bytes + length));
        rest = text_from(rest, length);
    }
    buffer_append_byte(out, '\n');
}

static struct name_list list_cells(const struct table *table, const struct column *column) {
    struct name_list list = {0};
    for (size_t row = 0; row < table->row_count; row++) {
        struct text text = text_trim(cell_text(table_cell(table, row, column)));
        array_push(list.names, (struct listed_name){.whole = text, .room = LONGEST_MARKDOWN_NAME});
    }
    name_list_show(&list);
    return list;
}

static void write_markdown_table(struct buffer *out, const struct table *table, bool has_totals) {
    ARRAY(const struct column *) shown = {0};
    ARRAY(struct name_list) cells = {0};
    for (size_t index = 0; index < table->column_count; index++) {
        bool is_known = false;
        for (size_t row = 0; row < table->row_count; row++) {
            is_known |= table_cell(table, row, &table->columns[index]).type != CELL_NULL;
        }
        if (is_known) {
            array_push(shown, &table->columns[index]);
            array_push(cells, list_cells(table, &table->columns[index]));
        }
    }
    for (size_t line = 0; line < table->row_count + 2 && shown.count > 0; line++) {
        buffer_append(out, line == 0 ? TEXT("\n|") : TEXT("|"));
        for (size_t index = 0; index < shown.count; index++) {
            const struct column *column = shown.items[index];
            buffer_append_byte(out, ' ');
            if (line == 0) {
                buffer_append(out, text_trim(text_of(column->heading)));
            } else if (line == 1) {
                buffer_append(out, column->heading[0] == ' ' ? TEXT("--:") : TEXT("---"));
            } else {
                struct text text = cells.items[index].names.items[line - 2].shown;
                bool is_span_name = column->type == COLUMN_TEXT && (index > 0 || !has_totals);
                (is_span_name && text.length > 0 ? write_markdown_code : buffer_append)(out, text);
            }
            buffer_append(out, TEXT(" |"));
        }
        buffer_append_byte(out, '\n');
    }
}

void diff_write_markdown(struct buffer *out, const struct diff *diff, size_t limit) {
    buffer_printf(out, "### %s\n", diff->title.bytes);
    for (size_t index = 0; index < diff->paragraphs.count; index++) {
        write_markdown_paragraph(out, diff->paragraphs.items[index]);
    }
    struct table tables[DIFF_LISTING_COUNT];
    int64_t omitted_rows = (int64_t)diff_list_lines(diff, limit, "**slower: fails**", tables);
    for (enum diff_listing listing = 0; listing < DIFF_LISTING_COUNT; listing++) {
        write_markdown_table(out, &tables[listing], listing == DIFF_TOTALS);
    }
    if (omitted_rows > 0) {
        buffer_printf(out, "\n%s more row%s not shown.\n", units_count(omitted_rows).text,
                      omitted_rows == 1 ? " is" : "s are");
    }
    struct buffer ending = {0};
    buffer_append(&ending, diff->method);
    if (health_has_issues(&diff->digests->health)) {
        buffer_append_byte(&ending, ' ');
        health_describe(&diff->digests->health, &ending);
    }
    write_markdown_paragraph(out, buffer_text(&ending));
}
