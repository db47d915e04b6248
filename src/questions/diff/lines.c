#include "questions/diff/lines.h"

#include "base/display.h"

const struct column diff_line_columns[] = {
    COLUMN(struct diff_line, name, NULL, "name", COLUMN_TEXT, 0),
    COLUMN(struct diff_line, side, NULL, "side", COLUMN_WORD, 4),
    COLUMN(struct diff_line, per, NULL, "per", COLUMN_WORD, 0),
    COLUMN(struct diff_line, before, NULL, "   before", COLUMN_WORD, 0),
    COLUMN(struct diff_line, after, NULL, "    after", COLUMN_WORD, 0),
    COLUMN(struct diff_line, change, NULL, "   change", COLUMN_WORD, 3),
    COLUMN(struct diff_line, share, NULL, "      %", COLUMN_WORD, 0),
    COLUMN(struct diff_line, interval, NULL, "interval", COLUMN_WORD, 1),
    COLUMN(struct diff_line, verdict, NULL, "verdict", COLUMN_WORD, 0),
    COLUMN(struct diff_line, calls, NULL, "calls", COLUMN_WORD, 2),
    COLUMN(struct diff_line, cause, NULL, "explained by", COLUMN_TEXT, 5),
};

static const char *keep(struct diff_lines *lines, struct buffer *text) {
    const char *kept = text->length > 0 ? arena_copy(&lines->texts, buffer_text(text)).bytes : NULL;
    buffer_free(text);
    return kept;
}

// Times and bytes share a column, so its cells are words, which a table aligns to the left.
static const char *keep_aligned(struct diff_lines *lines, const char *figure, int width) {
    struct buffer text = {0};
    int padding = (int)larger(width - (int64_t)display_width(text_of(figure)), 0);
    buffer_printf(&text, "%*s%s", padding, "", figure);
    return keep(lines, &text);
}

static const char *spell_interval(struct diff_lines *lines, const struct diff_row *row) {
    struct buffer text = {0};
    if (diff_row_is_tested(row) && row->medians[BEFORE] > 0) {
        buffer_printf(&text, "%s to %s", diff_signed_share(diff_row_share(row, row->low)).text,
                      diff_signed_share(diff_row_share(row, row->high)).text);
    } else if (diff_row_is_tested(row)) {
        buffer_printf(&text, "%s to %s", diff_amount(row, row->low, true).text,
                      diff_amount(row, row->high, true).text);
    }
    return keep(lines, &text);
}

static const char *spell_calls(struct diff_lines *lines, const struct diff_row *row) {
    struct buffer text = {0};
    for (enum phase phase = 0; phase < PHASE_COUNT && row->call_change != CALLS_ALIKE; phase++) {
        double calls = row->calls[phase];
        buffer_append(&text, phase == AFTER ? TEXT(" → ") : TEXT(""));
        if (calls < 100) {
            buffer_printf(&text, "%.3g", calls);
        } else {
            buffer_append(&text, text_of(units_count(diff_round(calls)).text));
        }
    }
    return keep(lines, &text);
}

static struct figure spell_share(const struct diff_row *row) {
    if (row->call_change == CALLS_NEW || row->call_change == CALLS_GONE) {
        return row->call_change == CALLS_NEW ? (struct figure){"new"} : (struct figure){"gone"};
    }
    return row->medians[BEFORE] > 0 ? diff_signed_share(diff_row_share(row, diff_row_change(row)))
                                    : (struct figure){"-"};
}

static void add_line(struct diff_lines *lines, const struct diff *diff,
                     const struct diff_row *row) {
    const char *const scopes[] = {diff->step_noun ? "run" : NULL, diff->step_noun, "run"};
    const char *verdict = diff_verdict_name(row->verdict, row->total == TOTAL_PEAK_MEMORY);
    struct diff_line line = {
        .name = row->name,
        .cause = row->cause == NO_INDEX ? (struct text){0} : diff_path_name(diff, row->cause)->text,
        .side = row->name_index == NO_INDEX ? NULL : side_name(row->side),
        .per = scopes[row->scope],
        .interval = spell_interval(lines, row),
        .calls = spell_calls(lines, row),
        .verdict = row->fails_gate           ? DIFF_FAILING_VERDICT
                   : diff_row_is_tested(row) ? verdict
                                             : NULL,
        .before = keep_aligned(lines, diff_amount(row, row->medians[BEFORE], false).text, 9),
        .after = keep_aligned(lines, diff_amount(row, row->medians[AFTER], false).text, 9),
        .change = keep_aligned(lines, diff_amount(row, diff_row_change(row), true).text, 9),
        .share = keep_aligned(lines, spell_share(row).text, 7),
    };
    array_push(lines->lines, line);
}

struct diff_tables diff_tables_list(const struct diff *diff, size_t limit) {
    struct diff_tables listed = {{{"total"}, {"span"}, {"also new, gone or called more"}}};
    for (size_t index = 0; index < diff->totals.count; index++) {
        add_line(&listed.tables[DIFF_TOTALS], diff, &diff->totals.items[index]);
    }
    for (size_t index = 0; index < diff->rows.count; index++) {
        const struct diff_row *row = &diff->rows.items[index];
        bool is_news = row->call_change != CALLS_ALIKE && row->call_change != CALLS_FEWER;
        if (diff_row_is_shown(diff, index, limit)) {
            add_line(&listed.tables[DIFF_SPANS], diff, row);
        } else if (is_news && listed.tables[DIFF_CALLS].lines.count < limit / 4) {
            add_line(&listed.tables[DIFF_CALLS], diff, row);
        } else {
            listed.omitted_rows++;
        }
    }
    return listed;
}

void diff_tables_free(struct diff_tables *listed) {
    for (enum diff_table table = 0; table < DIFF_TABLE_COUNT; table++) {
        array_free(listed->tables[table].lines);
        arena_free(&listed->tables[table].texts);
    }
}

void diff_append_title(const struct diff *diff, struct buffer *out) {
    static const char *const titles[] = {"Inconclusive", "No change", "Slower", "Faster"};
    static const char *const gates[] = {NULL, "passes", "fails", "cannot decide"};
    buffer_append(out, text_of(titles[diff->verdict]));
    if (diff->gate != GATE_ABSENT) {
        buffer_printf(out, ": the %g%% gate %s", diff->threshold * 100, gates[diff->gate]);
    }
}
