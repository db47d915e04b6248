#include "questions/frames/text.h"

#include <inttypes.h>

#include "base/units.h"

enum {
    MOST_MINOR_ROWS = 8,
    MOST_NAMES = 6,
};

// `title` replaces the heading of the first column, if it is given.
static void write_table(const struct terminal *terminal, struct table table, const char *title,
                        size_t limit) {
    struct column columns[TABLE_MAX_COLUMNS];
    table.columns = memcpy(columns, table.columns, table.column_count * sizeof *columns);
    columns[0].heading = title ? title : columns[0].heading;
    table.omits_unknown_columns = true;
    size_t omitted = table_limit(&table, limit);
    table_write_apart(&table, terminal);
    if (omitted > 0) {
        buffer_printf(terminal->out, "and %s more, in --format json\n",
                      units_count((int64_t)omitted).text);
    }
}

static void describe_frames(const struct frames *frames, struct buffer *words) {
    int64_t count = (int64_t)frames->rows.count;
    buffer_printf(words, "%s %s%s", units_count(count).text,
                  strcmp(frames->origin, "steps") == 0 ? "step" : "frame", units_plural(count));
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
    for (enum verdict verdict = VERDICT_LATE; verdict < VERDICT_COUNT; verdict++) {
        if (frames->verdicts[verdict] > 0) {
            buffer_printf(words, "%s%s %s", opening, units_count(frames->verdicts[verdict]).text,
                          verdict_name(verdict));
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

void frames_write_text(const struct terminal *terminal, const struct frames *frames,
                       const struct frame_lines *worst) {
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
    write_table(terminal, frames_table_of_phases(&(named_spreads){wholes, COUNT_OF(wholes)}),
                "each frame", SIZE_MAX);
    write_table(terminal, frames_table_of_phases(&frames->phases), "phase", MOST_MINOR_ROWS);
    write_table(terminal, frames_table_of_phases(&frames->input_path), "from an input", SIZE_MAX);
    write_table(terminal, frames_table_of_burns(frames), NULL, MOST_MINOR_ROWS);
    write_table(terminal, frames_table_of_counters(frames), NULL, MOST_MINOR_ROWS);
    write_table(terminal, frames_table_of_lines(worst), NULL, SIZE_MAX);
    table_write_omitted(terminal, worst->omitted);
}

void frames_write_explanation(const struct terminal *terminal,
                              const struct frame_explanation *explanation,
                              const struct frame_lines *pair, size_t limit) {
    const struct frame_line *line = &pair->lines.items[0];
    const struct frame_row *typical = explanation->typical;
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
    if (typical != explanation->frame) {
        buffer_printf(&words, " A typical one, %" PRId64 ", did %s after %s.", typical->number,
                      units_duration(typical->work_ns).text, units_duration(typical->gap_ns).text);
    }
    terminal_write_paragraph(terminal, 0, &words);
    const struct {
        const char *title;
        struct text text;
    } notes[] = {
        {line->verdict, line->reason}, {"causes", line->causes}, {"holders", line->holders}};
    for (size_t index = 0; index < COUNT_OF(notes); index++) {
        if (notes[index].text.bytes) {
            buffer_printf(&words, "%c%s: %s.", notes[index].title[0] - 'a' + 'A',
                          notes[index].title + 1, notes[index].text.bytes);
            terminal_write_paragraph(terminal, 0, &words);
        }
    }
    write_table(terminal, frames_table_of_counter_changes(explanation), NULL, MOST_MINOR_ROWS);
    struct table changes = frames_table_of_changes(explanation);
    size_t omitted = table_limit(&changes, limit);
    write_table(terminal, changes, NULL, SIZE_MAX);
    table_write_omitted(terminal, omitted);
}
