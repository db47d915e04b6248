#include "questions/frames/tables.h"

#include "base/sort.h"

#define LINE(...) COLUMN(struct frame_line, __VA_ARGS__)

static const struct column line_columns[] = {
    LINE(process, "process", "process", COLUMN_TEXT, 0),
    LINE(row.number, "frame", "frame", COLUMN_NUMBER, 0),
    LINE(row.start_ns, "start_ns", "start", COLUMN_TIME, 2),
    LINE(row.end_ns, "end_ns", NULL, COLUMN_TIME, 0),
    LINE(row.work_ns, "work_ns", "work", COLUMN_DURATION, 0),
    LINE(row.core_ns, "core_ns", NULL, COLUMN_DURATION, 0),
    LINE(row.render_ns, "render_ns", "render", COLUMN_DURATION, 3),
    LINE(row.wait_ns, "wait_ns", NULL, COLUMN_DURATION, 0),
    LINE(row.gap_ns, "gap_ns", "gap", COLUMN_DURATION, 1),
    LINE(row.pacing_ns, "pacing_ns", NULL, COLUMN_DURATION, 0),
    LINE(row.budget_ns, "budget_ns", NULL, COLUMN_DURATION, 0),
    LINE(verdict, "verdict", "verdict", COLUMN_WORD, 0),
    LINE(reason, "reason", "reason", COLUMN_TEXT, 0),
    LINE(causes, "causes", NULL, COLUMN_TEXT, 0),
    LINE(holders, "holders", NULL, COLUMN_TEXT, 0),
};

static const struct column spread_columns[] = {
    COLUMN(struct named_spread, name, "name", "name", COLUMN_TEXT, 0),
    COLUMN(struct named_spread, spread.count, "count", "frames", COLUMN_COUNT, 1),
    COLUMN(struct named_spread, spread.mean_ns, "mean_ns", "mean", COLUMN_DURATION, 0),
    COLUMN(struct named_spread, spread.p50_ns, "p50_ns", "p50", COLUMN_DURATION, 0),
    COLUMN(struct named_spread, spread.p95_ns, "p95_ns", "p95", COLUMN_DURATION, 0),
    COLUMN(struct named_spread, spread.max_ns, "max_ns", "max", COLUMN_DURATION, 0),
};

static const struct column burn_columns[] = {
    COLUMN(struct burn, first_frame, "first_frame", "burn from frame", COLUMN_NUMBER, 0),
    COLUMN(struct burn, frames, "frames", "frames", COLUMN_COUNT, 0),
    COLUMN(struct burn, start_ns, "start_ns", "start", COLUMN_TIME, 0),
    COLUMN(struct burn, duration_ns, "duration_ns", "duration", COLUMN_DURATION, 0),
};

static const struct column count_columns[] = {
    COLUMN(struct named_count, name, "name", NULL, COLUMN_TEXT, 0),
    COLUMN(struct named_count, frames, "count", NULL, COLUMN_COUNT, 0),
};

static const struct column counter_columns[] = {
    COLUMN(struct frame_counter, name, "name", "counter", COLUMN_TEXT, 0),
    COLUMN(struct frame_counter, kind, "kind", "kind", COLUMN_WORD, 1),
    COLUMN(struct frame_counter, mean, "mean", "mean", COLUMN_REAL, 0),
    COLUMN(struct frame_counter, min, "min", "min", COLUMN_REAL, 0),
    COLUMN(struct frame_counter, max, "max", "max", COLUMN_REAL, 0),
    COLUMN(struct frame_counter, last, "last", "last", COLUMN_REAL, 0),
};

static const struct column change_columns[] = {
    COLUMN(struct span_change, name, "name", "name", COLUMN_TEXT, 0),
    COLUMN(struct span_change, side, "side", "side", COLUMN_SIDE, 2),
    COLUMN(struct span_change, change_ns, "change_ns", "change", COLUMN_DURATION, 0),
    COLUMN(struct span_change, self_ns, "self_ns", "self", COLUMN_DURATION, 0),
    COLUMN(struct span_change, typical_self_ns, "typical_self_ns", "typical", COLUMN_DURATION, 0),
    COLUMN(struct span_change, count, "count", "count", COLUMN_COUNT, 1),
    COLUMN(struct span_change, typical_count, "typical_count", "typical", COLUMN_COUNT, 1),
};

static const struct column counter_change_columns[] = {
    COLUMN(struct counter_change, name, "name", "counter", COLUMN_TEXT, 0),
    COLUMN(struct counter_change, value, "value", "value", COLUMN_REAL, 0),
    COLUMN(struct counter_change, typical_value, "typical_value", "typical", COLUMN_REAL, 0),
};

static struct text keep(struct frame_lines *lines, struct buffer *words) {
    struct text kept =
        words->length > 0 ? arena_copy(&lines->texts, buffer_text(words)) : (struct text){0};
    words->length = 0;
    return kept;
}

void frame_lines_add(struct frame_lines *lines, const struct frames *frames,
                     const struct frame_row *row) {
    const struct trace *trace = frames->trace;
    struct frame_line line = {*row, verdict_name(row->verdict)};
    struct buffer words = {0};
    frame_describe_verdict(frames, row, &words);
    line.reason = keep(lines, &words);
    frame_describe_notes(trace, row, FRAME_CAUSE, &words);
    line.causes = keep(lines, &words);
    frame_describe_notes(trace, row, FRAME_HOLDER, &words);
    line.holders = keep(lines, &words);
    if (trace->sources.count > 1) {
        line.process = trace_text(trace, trace_track_process(trace, row->track)->name);
    }
    buffer_free(&words);
    array_push(lines->lines, line);
}

typedef const struct frame_row *row_pointer;

static bool has_more_work(const void *left, const void *right) {
    return (*(const row_pointer *)left)->work_ns > (*(const row_pointer *)right)->work_ns;
}

static bool is_worse(const void *left, const void *right) {
    bool is_left_bad = verdict_is_bad((*(const row_pointer *)left)->verdict);
    bool is_right_bad = verdict_is_bad((*(const row_pointer *)right)->verdict);
    return is_left_bad != is_right_bad ? is_left_bad : has_more_work(left, right);
}

static bool is_earlier(const void *left, const void *right) {
    return *(const row_pointer *)left < *(const row_pointer *)right;
}

struct frame_lines frame_lines_of_worst(const struct frames *frames, size_t limit,
                                        bool is_by_work) {
    ARRAY(row_pointer) chosen = {0};
    sort_precedes *precedes = is_by_work ? has_more_work : is_worse;
    for (size_t index = 0; index < frames->rows.count; index++) {
        row_pointer row = &frames->rows.items[index];
        array_offer(chosen, limit, row, precedes);
    }
    array_keep_first(chosen, limit, precedes);
    if (!is_by_work) {
        array_sort(chosen, is_earlier);
    }
    struct frame_lines lines = {.omitted = frames->rows.count - chosen.count};
    for (size_t index = 0; index < chosen.count; index++) {
        frame_lines_add(&lines, frames, chosen.items[index]);
    }
    array_free(chosen);
    return lines;
}

void frame_lines_free(struct frame_lines *lines) {
    array_free(lines->lines);
    arena_free(&lines->texts);
}

struct table frames_table_of_lines(const struct frame_lines *lines) {
    return TABLE_OF(line_columns, lines->lines);
}

struct table frames_table_of_phases(const named_spreads *spreads) {
    return TABLE_OF(spread_columns, *spreads);
}

struct table frames_table_of_burns(const struct frames *frames) {
    return TABLE_OF(burn_columns, frames->burns);
}

struct table frames_table_of_counters(const struct frames *frames) {
    return TABLE_OF(counter_columns, frames->counters);
}

struct table frames_table_of_changes(const struct frame_explanation *explanation) {
    return TABLE_OF(change_columns, explanation->spans);
}

struct table frames_table_of_counter_changes(const struct frame_explanation *explanation) {
    return TABLE_OF(counter_change_columns, explanation->counters);
}

static void write_spread(struct json_writer *json, const char *key, struct frame_spread spread) {
    json_open_object(json, key);
    struct table table = {spread_columns + 1, COUNT_OF(spread_columns) - 1};
    table_write_json_row(&table, json, &(struct named_spread){.spread = spread});
    json_close_object(json);
}

void frames_write_figures_json(struct json_writer *json, const struct frames *frames) {
    json_write_string(json, "origin", frames->origin);
    json_write_integer(json, "frame_count", (int64_t)frames->rows.count);
    json_write_integer(json, "budget_ns", frames->budget_ns);
    json_write_integer(json, "over_budget", frames->over_budget);
    json_write_double(json, "per_second", frames->per_second);
    json_open_object(json, "verdicts");
    for (enum verdict verdict = VERDICT_LATE; verdict < VERDICT_COUNT; verdict++) {
        json_write_integer(json, verdict_name(verdict), frames->verdicts[verdict]);
    }
    json_close_object(json);
    write_spread(json, "work", frames->work);
    write_spread(json, "pacing", frames->pacing);
    json_open_object(json, "gaps");
    json_write_integer(json, "total_ns", frames->gaps.total_ns);
    json_write_integer(json, "handlers_ns", frames->gaps.handlers_ns);
    json_write_integer(json, "asleep_ns", frames->gaps.asleep_ns);
    json_write_integer(json, "busy_ns", frames->gaps.busy_ns);
    json_close_object(json);
    table_write_json(&TABLE_OF(spread_columns, frames->phases), json, "phases");
    table_write_json(&TABLE_OF(spread_columns, frames->input_path), json, "input_path");
    table_write_json(&TABLE_OF(burn_columns, frames->burns), json, "burns");
    table_write_json(&TABLE_OF(count_columns, frames->causes), json, "causes");
    table_write_json(&TABLE_OF(count_columns, frames->holders), json, "holders");
    table_write_json(&TABLE_OF(counter_columns, frames->counters), json, "counters");
}
