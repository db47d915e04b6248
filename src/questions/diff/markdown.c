// A comparison for a pull request.
#include <ctype.h>

#include "base/display.h"
#include "questions/diff/lines.h"

enum {
    LONGEST_MARKDOWN_NAME = 80
};

// Forges find mentions, issue numbers and links even in escaped text, so each word with a sign
// that could start one, or any markup, is set as code.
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

static void write_markdown_prose(struct buffer *out, struct text prose) {
    struct buffer shown = {0};
    display_append(&shown, prose, SIZE_MAX);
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
    buffer_free(&shown);
}

static struct cell read_line(const struct diff_line *line, size_t column) {
    return table_cell(&(struct table){.rows = line}, 0, &diff_line_columns[column]);
}

static void write_markdown_cell(struct buffer *out, const struct diff_line *line, size_t column) {
    struct text text = cell_text(read_line(line, column));
    struct buffer shown = {0};
    display_append(&shown, text_trim(text), LONGEST_MARKDOWN_NAME);
    if (diff_line_columns[column].type == COLUMN_TEXT && shown.length > 0 &&
        (line->side || column > 0)) {
        write_markdown_code(out, buffer_text(&shown));
    } else {
        buffer_printf(out, text_is(buffer_text(&shown), DIFF_FAILING_VERDICT) ? "**%s**" : "%s",
                      buffer_text(&shown).bytes);
    }
    buffer_free(&shown);
}

static void write_markdown_table(struct buffer *out, const struct diff_lines *lines) {
    index_array shown = {0};
    for (uint32_t column = 0; column < DIFF_LINE_COLUMN_COUNT; column++) {
        bool is_known = false;
        for (size_t line = 0; line < lines->lines.count; line++) {
            is_known |= read_line(&lines->lines.items[line], column).type != CELL_NULL;
        }
        if (is_known) {
            array_push(shown, column);
        }
    }
    for (size_t line = 0; line < lines->lines.count + 2 && shown.count > 0; line++) {
        buffer_append(out, line == 0 ? TEXT("\n|") : TEXT("|"));
        for (size_t index = 0; index < shown.count; index++) {
            const char *title =
                index == 0 ? lines->heading : diff_line_columns[shown.items[index]].heading;
            buffer_append_byte(out, ' ');
            if (line == 0) {
                buffer_append(out, text_trim(text_of(title)));
            } else if (line == 1) {
                buffer_append(out, title[0] == ' ' ? TEXT("--:") : TEXT("---"));
            } else {
                write_markdown_cell(out, &lines->lines.items[line - 2], shown.items[index]);
            }
            buffer_append(out, TEXT(" |"));
        }
        buffer_append_byte(out, '\n');
    }
    array_free(shown);
}

static void write_markdown_paragraph(struct buffer *out, struct text one, struct text other) {
    buffer_append_byte(out, '\n');
    write_markdown_prose(out, one);
    buffer_append(out, other.length > 0 ? TEXT(" ") : TEXT(""));
    write_markdown_prose(out, other);
    buffer_append_byte(out, '\n');
}

void diff_write_markdown(struct buffer *out, const struct diff *diff, size_t limit) {
    buffer_append(out, TEXT("### "));
    diff_append_title(diff, out);
    buffer_append_byte(out, '\n');
    write_markdown_paragraph(out, diff->headline, diff->explanation);
    for (size_t index = 0; index < diff->reasons.count; index++) {
        write_markdown_paragraph(out, diff->reasons.items[index].message,
                                 diff->reasons.items[index].remedy);
    }
    struct diff_tables listed = diff_tables_list(diff, limit);
    for (enum diff_table table = 0; table < DIFF_TABLE_COUNT; table++) {
        write_markdown_table(out, &listed.tables[table]);
    }
    if (listed.omitted_rows > 0) {
        buffer_printf(out, "\n%s more row%s not shown.\n",
                      units_count((int64_t)listed.omitted_rows).text,
                      listed.omitted_rows == 1 ? " is" : "s are");
    }
    diff_tables_free(&listed);
    struct buffer health = {0};
    if (health_has_issues(&diff->digests->health)) {
        health_describe(&diff->digests->health, &health);
    }
    write_markdown_paragraph(out, diff->method, buffer_text(&health));
    buffer_free(&health);
}
