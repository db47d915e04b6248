// A comparison for people: its rows spelt out, and its text for a terminal.
#include "base/display.h"
#include "questions/diff/parts.h"

// What is not known has no bytes, or is NULL.
struct diff_line {
    struct text name, cause;
    const char *side, *per, *interval, *calls, *verdict;
    const char *before, *after, *change, *share;
};

#define LINE(member, kind, heading, dispensable)                                                   \
    COLUMN_OF(diff_line, member, NULL, kind, HEADED(heading, dispensable))

static const struct column line_columns[] = {
    LINE(name, AS_TEXT, "name", 0),
    LINE(side, AS_WORD, "side", 4),
    LINE(per, AS_WORD, "per", 0),
    LINE(before, AS_WORD, "   before", 0),
    LINE(after, AS_WORD, "    after", 0),
    LINE(change, AS_WORD, "   change", 3),
    LINE(share, AS_WORD, "      %", 0),
    LINE(interval, AS_WORD, "interval", 1),
    LINE(verdict, AS_WORD, "verdict", 0),
    LINE(calls, AS_WORD, "calls", 2),
    LINE(cause, AS_TEXT, "explained by", 5),
};

static const struct table_type line_type =
    TABLE_TYPE(diff_line, "diff_line", line_columns, "a row as people read it");

// Times and bytes share a column, so its cells are words, which a table aligns to the left.
static const char *pad(struct figure figure, int64_t width) {
    int padding = (int)larger(width - (int64_t)display_width(text_of(figure.text)), 0);
    return text_printf("%*s%s", padding, "", figure.text).bytes;
}

// A share of the median before, or else an amount.
static struct figure spell_bound(const struct diff_row *row, double bound) {
    return row->medians[BEFORE] > 0 ? diff_spell_share(row, bound) : diff_amount(row, bound, true);
}

static const char *spell_calls(double calls) {
    return calls < 100 ? text_printf("%.3g", calls).bytes
                       : text_printf("%s", units_count(diff_round(calls)).text).bytes;
}

static struct figure spell_share(const struct diff_row *row) {
    if (row->call_change == CALLS_NEW || row->call_change == CALLS_GONE) {
        return row->call_change == CALLS_NEW ? (struct figure){"new"} : (struct figure){"gone"};
    }
    return row->medians[BEFORE] > 0 ? diff_spell_share(row, diff_row_change(row))
                                    : (struct figure){"-"};
}

static struct diff_line spell_line(const struct diff *diff, const struct diff_row *row,
                                   const char *failing_verdict) {
    struct diff_line line = {
        .name = diff_row_title(row),
        .cause = diff_cause_name(diff, row),
        .side = row->name_index == NO_INDEX ? NULL : side_name(row->side),
        .before = pad(diff_amount(row, row->medians[BEFORE], false), 9),
        .after = pad(diff_amount(row, row->medians[AFTER], false), 9),
        .change = pad(diff_amount(row, diff_row_change(row), true), 9),
        .share = pad(spell_share(row), 7),
    };
    if (diff->steps != NO_STEPS) {
        line.per = row->scope == SCOPE_STEP ? step_noun(diff->steps) : "run";
    }
    if (diff_row_is_tested(row)) {
        line.verdict = row->fails_gate ? failing_verdict : diff_row_verdict_name(row);
        line.interval = text_printf("%s to %s", spell_bound(row, row->low).text,
                                    spell_bound(row, row->high).text)
                            .bytes;
    }
    if (row->call_change != CALLS_ALIKE) {
        line.calls =
            text_printf("%s → %s", spell_calls(row->calls[BEFORE]), spell_calls(row->calls[AFTER]))
                .bytes;
    }
    return line;
}

size_t diff_list_lines(const struct diff *diff, size_t limit, const char *failing_verdict,
                       struct table tables[DIFF_LISTING_COUNT]) {
    const char *const headings[] = {[DIFF_TOTALS] = "total",
                                    [DIFF_SPANS] = diff_group_noun(diff->group),
                                    [DIFF_CALLS] = "also new, gone or called more"};
    ARRAY(struct diff_line) lines[DIFF_LISTING_COUNT] = {0};
    for (size_t index = 0; index < diff->totals.count; index++) {
        array_push(lines[DIFF_TOTALS],
                   spell_line(diff, &diff->totals.items[index], failing_verdict));
    }
    for (size_t index = 0; index < diff->rows.count; index++) {
        const struct diff_row *row = &diff->rows.items[index];
        bool is_news = row->call_change != CALLS_ALIKE && row->call_change != CALLS_FEWER;
        if (diff_row_is_shown(diff, index, limit)) {
            array_push(lines[DIFF_SPANS], spell_line(diff, row, failing_verdict));
        } else if (is_news && lines[DIFF_CALLS].count < limit / 4) {
            array_push(lines[DIFF_CALLS], spell_line(diff, row, failing_verdict));
        }
    }
    for (enum diff_listing listing = 0; listing < DIFF_LISTING_COUNT; listing++) {
        tables[listing] = table_of_array(line_type, lines[listing]);
        tables[listing].omits_unknown_columns = true;
        table_edit_column(&tables[listing], "name")->heading = headings[listing];
    }
    return diff->rows.count - lines[DIFF_SPANS].count - lines[DIFF_CALLS].count;
}

void diff_write_text(const struct answer *answer, const struct terminal *terminal) {
    static const enum style styles[] = {[DIFF_INCONCLUSIVE] = STYLE_WARNING,
                                        [DIFF_SAME] = STYLE_BOLD,
                                        [DIFF_SLOWER] = STYLE_BAD,
                                        [DIFF_FASTER] = STYLE_GOOD};
    const struct diff *diff = answer->result;
    terminal_write(terminal, styles[diff->verdict], diff->title);
    buffer_append_byte(terminal->out, '\n');
    for (size_t index = 0; index < diff->paragraphs.count; index++) {
        if (diff->paragraphs.items[index].length > 0) {
            terminal_wrap(terminal, 0, text_trim(diff->paragraphs.items[index]));
        }
    }
    struct table tables[DIFF_LISTING_COUNT];
    size_t omitted_rows = diff_list_lines(diff, answer->request->limit, "slower: fails", tables);
    for (enum diff_listing listing = 0; listing < DIFF_LISTING_COUNT; listing++) {
        table_write_apart(&tables[listing], terminal);
    }
    table_write_omitted(terminal, omitted_rows);
    buffer_append_byte(terminal->out, '\n');
    terminal_wrap(terminal, 0, diff->method);
    answer_write_health(answer, terminal);
}
