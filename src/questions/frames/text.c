// `weft frames` for a person to read.
#include <inttypes.h>

#include "questions/frames/result.h"

enum {
    MOST_MINOR_ROWS = 8,
    MOST_NAMES = 6,
};

static void write_table(const struct terminal *terminal, struct table table, size_t limit) {
    table = table_limited(table, limit);
    table.omits_unknown_columns = true;
    table_write_apart(&table, terminal);
    if (table.omitted_rows > 0) {
        buffer_printf(terminal->out, "and %s more, in --format json\n",
                      units_count((int64_t)table.omitted_rows).text);
    }
}

static struct table table_of_spreads(const char *title, named_spreads spreads) {
    struct table table = table_of_array(named_spread_type, spreads);
    table_edit_column(&table, "name")->heading = title;
    return table;
}

static void describe_frames(const struct frames *frames, struct buffer *words) {
    int64_t count = (int64_t)frames->rows.count;
    buffer_printf(words, "%s %s%s", units_count(count).text,
                  frames->origin == FROM_STEPS ? "step" : "frame", units_plural(count));
    if (!isnan(frames->per_second)) {
        buffer_printf(words, ", %.1f a second", frames->per_second);
    }
    if (frames->budget_ns == UNKNOWN) {
        buffer_append(words, TEXT(". The trace has no budget; give one with --budget. "));
    } else {
        buffer_printf(words, ". %s (%s) went over the budget of %s. ",
                      units_count(frames->over_budget).text,
                      units_share(share_of(frames->over_budget, count)).text,
                      units_duration(frames->budget_ns).text);
    }
    const char *opening = "Verdicts: ";
    for (size_t verdict = 0; verdict < COUNT_OF(verdict_names); verdict++) {
        if (frames->verdicts.frames[verdict] > 0) {
            buffer_printf(words, "%s%s %s", opening,
                          units_count(frames->verdicts.frames[verdict]).text,
                          verdict_names[verdict]);
            opening = ", ";
        }
    }
    buffer_append(words, opening[0] == ',' ? TEXT(".") : TEXT(""));
}

static void describe_gaps(const struct frames *frames, struct buffer *words) {
    if (frames->gaps.total_ns == 0) {
        return;
    }
    buffer_printf(words, "Between frames: %s", units_duration(frames->gaps.total_ns).text);
    if (frames->gaps.handlers_ns > 0) {
        buffer_printf(words, ", %s of it in handlers",
                      units_duration(frames->gaps.handlers_ns).text);
    }
    if (frames->gaps.asleep_ns != UNKNOWN) {
        buffer_printf(words, ", %s asleep and %s busy", units_duration(frames->gaps.asleep_ns).text,
                      units_duration(frames->gaps.busy_ns).text);
    }
    buffer_append_byte(words, '.');
}

static void list_names(const char *title, const named_counts *counts, struct buffer *words) {
    for (size_t index = 0; index < counts->count && index < MOST_NAMES; index++) {
        buffer_append(words, text_of(index == 0 ? title : ", "));
        buffer_append(words, counts->items[index].name);
        buffer_printf(words, " (%s)", units_count(counts->items[index].frames).text);
    }
    if (counts->count > 0) {
        buffer_append(words, counts->count > MOST_NAMES ? TEXT(", and more.") : TEXT("."));
    }
}

static void write_overview(const struct terminal *terminal, const struct frames_result *result) {
    const struct frames *frames = &result->frames;
    struct buffer words = {0};
    describe_frames(frames, &words);
    terminal_write_paragraph(terminal, 0, &words);
    describe_gaps(frames, &words);
    terminal_write_paragraph(terminal, 0, &words);
    list_names("Causes: ", &frames->causes, &words);
    terminal_write_paragraph(terminal, 0, &words);
    list_names("Holders: ", &frames->holders, &words);
    terminal_write_paragraph(terminal, 0, &words);

    struct named_spread wholes[] = {{TEXT("work"), frames->work}, {TEXT("pacing"), frames->pacing}};
    write_table(terminal, table_of_spreads("each frame", (named_spreads){wholes, COUNT_OF(wholes)}),
                SIZE_MAX);
    write_table(terminal, table_of_array(stage_row_type, result->inference), SIZE_MAX);
    write_table(terminal, table_of_spreads("phase", frames->phases), MOST_MINOR_ROWS);
    write_table(terminal, table_of_spreads("from an input", frames->input_path), SIZE_MAX);
    write_table(terminal, table_of_array(burn_type, frames->burns), MOST_MINOR_ROWS);
    write_table(terminal, table_of_array(frame_counter_type, frames->counters), MOST_MINOR_ROWS);
    write_table(terminal, table_of_array(frame_line_type, result->rows), SIZE_MAX);
    table_write_omitted(terminal, result->omitted_rows);
}

static void write_note(const struct terminal *terminal, const char *title, struct text note) {
    if (note.bytes) {
        terminal_wrap(terminal, 0,
                      text_printf("%c%s: %s.", title[0] - 'a' + 'A', title + 1, note.bytes));
    }
}

static void write_explanation(const struct terminal *terminal, const struct frames_result *result) {
    const struct frame_line *line = &result->rows.items[0];
    const struct frame_row *typical = &result->typical->row;
    struct buffer words = {0};
    buffer_printf(&words, "Frame %" PRId64 " at %s ", line->row.number,
                  units_exact_time(line->row.start_ns).text);
    if (line->row.work_ns == UNKNOWN) {
        buffer_append(&words, TEXT("never finished."));
    } else {
        buffer_printf(&words, "did %s of work after a gap of %s.",
                      units_duration(line->row.work_ns).text,
                      units_duration(line->row.gap_ns).text);
    }
    if (!result->is_own_typical) {
        buffer_printf(&words, " A typical one, %" PRId64 ", did %s after %s.", typical->number,
                      units_duration(typical->work_ns).text, units_duration(typical->gap_ns).text);
    }
    terminal_write_paragraph(terminal, 0, &words);
    write_note(terminal, verdict_name(line->row.verdict), line->reason);
    write_note(terminal, "causes", line->causes);
    write_note(terminal, "holders", line->holders);
    write_table(terminal, result->counter_changes, MOST_MINOR_ROWS);
    table_write_apart(&result->span_changes, terminal);
    table_write_omitted(terminal, result->span_changes.omitted_rows);
}

void frames_write_text(const struct answer *answer, const struct terminal *terminal) {
    const struct frames_result *result = answer->result;
    (result->typical ? write_explanation : write_overview)(terminal, result);
    answer_write_health(answer, terminal);
}
