// A comparison for a terminal.
#include "questions/diff/lines.h"

static void append_sentence(struct buffer *out, struct text sentence) {
    buffer_append(out, out->length > 0 && sentence.length > 0 ? TEXT(" ") : TEXT(""));
    buffer_append(out, sentence);
}

const char *diff_describe(const struct diff *diff) {
    struct buffer *out = &(struct buffer){0};
    buffer_printf(out, "%s.", diff_title(diff).bytes);
    append_sentence(out, diff->headline);
    append_sentence(out, diff->explanation);
    for (size_t index = 0; index < diff->reasons.count; index++) {
        append_sentence(out, diff->reasons.items[index].message);
        append_sentence(out, diff->reasons.items[index].remedy);
    }
    return out->bytes;
}

static void write_paragraph(const struct terminal *terminal, struct text one, struct text other) {
    struct buffer words = {0};
    append_sentence(&words, one);
    append_sentence(&words, other);
    terminal_write_paragraph(terminal, 0, &words);
}

void diff_write_text(const struct terminal *terminal, const struct diff *diff, size_t limit) {
    static const enum style styles[] = {[DIFF_INCONCLUSIVE] = STYLE_WARNING,
                                        [DIFF_SAME] = STYLE_BOLD,
                                        [DIFF_SLOWER] = STYLE_BAD,
                                        [DIFF_FASTER] = STYLE_GOOD};
    terminal_write(terminal, styles[diff->verdict], diff_title(diff));
    buffer_append_byte(terminal->out, '\n');
    write_paragraph(terminal, diff->headline, diff->explanation);
    for (size_t index = 0; index < diff->reasons.count; index++) {
        write_paragraph(terminal, diff->reasons.items[index].message,
                        diff->reasons.items[index].remedy);
    }
    struct table tables[DIFF_LISTING_COUNT];
    size_t omitted_rows = diff_list_lines(diff, limit, tables);
    for (enum diff_listing listing = 0; listing < DIFF_LISTING_COUNT; listing++) {
        table_write_apart(&tables[listing], terminal);
    }
    table_write_omitted(terminal, omitted_rows);
    buffer_append_byte(terminal->out, '\n');
    terminal_wrap(terminal, 0, diff->method);
}
