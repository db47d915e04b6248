// A comparison for a terminal.
#include "questions/common/health_report.h"
#include "questions/diff/lines.h"

static void append_sentence(struct buffer *out, struct text sentence) {
    buffer_append(out, out->length > 0 && sentence.length > 0 ? TEXT(" ") : TEXT(""));
    buffer_append(out, sentence);
}

void diff_describe(const struct diff *diff, struct buffer *out) {
    diff_append_title(diff, out);
    buffer_append_byte(out, '.');
    append_sentence(out, diff->headline);
    append_sentence(out, diff->explanation);
    for (size_t index = 0; index < diff->reasons.count; index++) {
        append_sentence(out, diff->reasons.items[index].message);
        append_sentence(out, diff->reasons.items[index].remedy);
    }
}

static void write_paragraph(const struct terminal *terminal, struct text one, struct text other) {
    struct buffer words = {0};
    append_sentence(&words, one);
    append_sentence(&words, other);
    terminal_write_paragraph(terminal, 0, &words);
}

static void write_table(const struct terminal *terminal, const struct diff_lines *lines) {
    struct column named[DIFF_LINE_COLUMN_COUNT];
    memcpy(named, diff_line_columns, sizeof diff_line_columns);
    named[0].heading = lines->heading;
    struct table table = TABLE_OF(named, lines->lines);
    table.omits_unknown_columns = true;
    table_write_apart(&table, terminal);
}

void diff_write_text(const struct terminal *terminal, const struct diff *diff, size_t limit) {
    static const enum style styles[] = {STYLE_WARNING, STYLE_BOLD, STYLE_BAD, STYLE_GOOD};
    struct buffer title = {0};
    diff_append_title(diff, &title);
    terminal_write(terminal, styles[diff->verdict], buffer_text(&title));
    buffer_append_byte(terminal->out, '\n');
    buffer_free(&title);
    write_paragraph(terminal, diff->headline, diff->explanation);
    for (size_t index = 0; index < diff->reasons.count; index++) {
        write_paragraph(terminal, diff->reasons.items[index].message,
                        diff->reasons.items[index].remedy);
    }
    struct diff_tables listed = diff_tables_list(diff, limit);
    for (enum diff_table table = 0; table < DIFF_TABLE_COUNT; table++) {
        write_table(terminal, &listed.tables[table]);
    }
    table_write_omitted(terminal, listed.omitted_rows);
    diff_tables_free(&listed);
    buffer_append_byte(terminal->out, '\n');
    terminal_wrap(terminal, 0, diff->method);
    if (health_has_issues(&diff->digests->health)) {
        health_write_verdict(terminal, &diff->digests->health);
    }
}
