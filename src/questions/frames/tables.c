// The tables of `weft frames`.
#include "questions/frames/result.h"

const char *const verdict_names[VERDICT_NONE] = {
    [VERDICT_LATE] = "late",     [VERDICT_BLOCKED] = "blocked", [VERDICT_SLOW] = "slow",
    [VERDICT_WAITED] = "waited", [VERDICT_WASTED] = "wasted",   [VERDICT_BURN] = "burn",
    [VERDICT_FINE] = "fine"};

#define FRAME(key, ...) NAMED_COLUMN(#key, frame_line, row.key, __VA_ARGS__)

static const struct column line_columns[] = {
    COLUMN_OF(frame_line, process, "if there are several files", AS_TEXT, OR_NULL,
              HEADED("process", 0)),
    NAMED_COLUMN("frame", frame_line, row.number, "its number", AS_NUMBER, HEADED("frame", 0)),
    FRAME(start_ns, "from the trace's start", AS_TIME, HEADED("start", 2)),
    FRAME(end_ns, "null if it never finished", AS_TIME, OR_NULL),
    FRAME(work_ns, "core and render", AS_DURATION, OR_NULL, HEADED("work", 0)),
    STEP_LOAD_COLUMNS(frame_line),
    FRAME(core_ns, "the frame itself", AS_DURATION, OR_NULL),
    FRAME(render_ns, "drawing it", AS_DURATION, OR_NULL, HEADED("render", 3)),
    FRAME(wait_ns, "for the display", AS_DURATION, OR_NULL),
    FRAME(gap_ns, "since the frame before ended", AS_DURATION, HEADED("gap", 1)),
    FRAME(pacing_ns, "since the frame before started", AS_DURATION, OR_NULL),
    FRAME(budget_ns, "that its work may take", AS_DURATION, OR_NULL),
    FRAME(verdict, "the first that holds", AS_CHOICE(verdict_names), OR_NULL, HEADED("verdict", 0)),
    COLUMN_OF(frame_line, reason, "for the verdict", AS_TEXT, OR_NULL, HEADED("reason", 0)),
    COLUMN_OF(frame_line, causes, "what asked for it", AS_TEXT, OR_NULL),
    COLUMN_OF(frame_line, holders, "what kept frames coming", AS_TEXT, OR_NULL),
};

const struct table_type frame_line_type =
    TABLE_TYPE(frame_line, "frame_line", line_columns, "one frame or step");

#define SPREAD(tag, path, key, heading)                                                            \
    NAMED_COLUMN(#key, tag, path key, "for a frame", AS_DURATION, OR_NULL, HEADED(heading, 0))
#define SPREAD_COLUMNS(tag, path)                                                                  \
    NAMED_COLUMN("count", tag, path count, "of frames", AS_COUNT, HEADED("frames", 1)),            \
        SPREAD(tag, path, mean_ns, "mean"), SPREAD(tag, path, p50_ns, "p50"),                      \
        SPREAD(tag, path, p95_ns, "p95"), SPREAD(tag, path, max_ns, "max")

static const struct column spread_columns[] = {SPREAD_COLUMNS(frame_spread, )};

static const struct table_type spread_type =
    TABLE_TYPE(frame_spread, "frame_spread", spread_columns, "a time of each frame");

static const struct column phase_columns[] = {
    COLUMN_OF(named_spread, name, "of the phase", AS_TEXT, HEADED("name", 0)),
    SPREAD_COLUMNS(named_spread, spread.),
};

const struct table_type named_spread_type =
    TABLE_TYPE(named_spread, "frame_phase", phase_columns, "the time of a part of each frame");

static const struct column burn_columns[] = {
    COLUMN_OF(burn, first_frame, "its number", AS_NUMBER, HEADED("burn from frame", 0)),
    COLUMN_OF(burn, frames, "how many", AS_COUNT, HEADED("frames", 0)),
    COLUMN_OF(burn, start_ns, "of the first", AS_TIME, HEADED("start", 0)),
    COLUMN_OF(burn, duration_ns, "to the end of the last", AS_DURATION, HEADED("duration", 0)),
};

const struct table_type burn_type =
    TABLE_TYPE(burn, "burn", burn_columns, "a long run of frames that no input asked for");

static const struct column count_columns[] = {
    COLUMN_OF(named_count, name, "as the program gave it", AS_TEXT),
    NAMED_COLUMN("count", named_count, frames, "of frames that have it", AS_COUNT),
};

static const struct table_type count_type =
    TABLE_TYPE(named_count, "frame_note_count", count_columns, "a cause or a holder");

#define VALUES(key)                                                                                \
    COLUMN_OF(frame_counter, key, "of its values", AS_REAL, OR_NULL, HEADED(#key, 0))

static const struct column counter_columns[] = {
    COLUMN_OF(frame_counter, name, "as the program gave it", AS_TEXT, HEADED("counter", 0)),
    COLUMN_OF(frame_counter, kind, "counter or gauge", AS_WORD, HEADED("kind", 1)),
    VALUES(mean),
    VALUES(min),
    VALUES(max),
    VALUES(last),
};

const struct table_type frame_counter_type = TABLE_TYPE(
    frame_counter, "frame_counter", counter_columns, "a total for each frame, or a gauge");

static const struct column change_columns[] = {
    COLUMN_OF(span_change, name, "of the spans", AS_TEXT, HEADED("name", 0)),
    COLUMN_OF(span_change, side, "where they ran", AS_SIDE, HEADED("side", 2)),
    COLUMN_OF(span_change, change_ns, "in their self time", AS_DURATION, HEADED("change", 0)),
    COLUMN_OF(span_change, self_ns, "in this frame and its gap", AS_DURATION, HEADED("self", 0)),
    COLUMN_OF(span_change, typical_self_ns, "in the other", AS_DURATION, HEADED("typical", 0)),
    COLUMN_OF(span_change, count, "in this frame and its gap", AS_COUNT, HEADED("count", 1)),
    COLUMN_OF(span_change, typical_count, "in the other", AS_COUNT, HEADED("typical", 1)),
};

const struct table_type span_change_type = TABLE_TYPE(span_change, "span_change", change_columns,
                                                      "a name in this frame and a typical one");

static const struct column counter_change_columns[] = {
    COLUMN_OF(counter_change, name, "of the counter or gauge", AS_TEXT, HEADED("counter", 0)),
    COLUMN_OF(counter_change, value, "in this frame", AS_REAL, OR_NULL, HEADED("value", 0)),
    COLUMN_OF(counter_change, typical_value, "in the other", AS_REAL, OR_NULL,
              HEADED("typical", 0)),
};

const struct table_type counter_change_type =
    TABLE_TYPE(counter_change, "counter_change", counter_change_columns,
               "a counter in this frame and a typical one");

#define VERDICT(key, verdict, meaning)                                                             \
    NAMED_COLUMN(key, verdict_counts, frames[verdict], meaning, AS_COUNT)

static const struct column verdict_columns[] = {
    VERDICT("late", VERDICT_LATE, "an input waited longer than the budget"),
    VERDICT("blocked", VERDICT_BLOCKED, "the loop was busy through a long gap"),
    VERDICT("slow", VERDICT_SLOW, "the work went over the budget"),
    VERDICT("waited", VERDICT_WAITED, "the thread was off the processor for much of it"),
    VERDICT("wasted", VERDICT_WASTED, "it drew nothing new"),
    VERDICT("burn", VERDICT_BURN, "one of a long run that no input asked for"),
    VERDICT("fine", VERDICT_FINE, "within the budget"),
};

static const struct table_type verdicts_type = TABLE_TYPE(
    verdict_counts, "verdict_counts", verdict_columns, "how many frames got each verdict");

static const struct column gap_columns[] = {
    COLUMN_OF(frame_gaps, total_ns, "in all", AS_DURATION),
    COLUMN_OF(frame_gaps, handlers_ns, "in the program's event handlers", AS_DURATION),
    COLUMN_OF(frame_gaps, asleep_ns, "with the loop asleep", AS_DURATION, OR_NULL),
    COLUMN_OF(frame_gaps, busy_ns, "the rest", AS_DURATION, OR_NULL),
};

static const struct table_type gaps_type =
    TABLE_TYPE(frame_gaps, "frame_gaps", gap_columns, "the time between frames");

static const char *const origin_names[] = {
    [FROM_FRAMES] = "frames", [FROM_STEPS] = "steps", [FROM_SPANS] = "spans"};

static const struct column frames_columns[] = {
    COLUMN_OF(frames, origin, "what was taken as the frames", AS_CHOICE(origin_names)),
    NAMED_COLUMN("frame_count", frames, rows.count, "in the selection", AS_COUNT),
    COLUMN_OF(frames, budget_ns, "of the last frame that has one", AS_DURATION, OR_NULL),
    COLUMN_OF(frames, over_budget, "frames whose work took longer", AS_COUNT, OR_NULL),
    COLUMN_OF(frames, per_second, "by the mean pacing", AS_REAL, OR_NULL),
    COLUMN_OF(frames, verdicts, "counted", AS_RECORD(verdicts_type)),
    COLUMN_OF(frames, work, "of the finished frames", AS_RECORD(spread_type)),
    COLUMN_OF(frames, pacing, "from one start to the next", AS_RECORD(spread_type)),
    COLUMN_OF(frames, gaps, "after the first frame", AS_RECORD(gaps_type)),
    COLUMN_OF(frames, phases, "the longest first, then the display's", AS_ARRAY(named_spread_type)),
    COLUMN_OF(frames, input_path, "from an input to its frame's display",
              AS_ARRAY(named_spread_type)),
    COLUMN_OF(frames, burns, "in order", AS_ARRAY(burn_type)),
    COLUMN_OF(frames, causes, "the commonest first", AS_ARRAY(count_type)),
    COLUMN_OF(frames, holders, "the commonest first", AS_ARRAY(count_type)),
    COLUMN_OF(frames, counters, "counters, then gauges", AS_ARRAY(frame_counter_type)),
};

const struct table_type frames_type =
    TABLE_TYPE(frames, "frame_figures", frames_columns, "figures over all frames");

static const struct column result_columns[] = {
    COLUMNS_OF(frames_result, frames, AS_RECORD(frames_type)),
    STAGE_ROWS_COLUMN(frames_result),
    COLUMN_OF(frames_result, typical, "with --frame: the one whose work is the median",
              AS_POINTER(frame_line_type), OR_ABSENT),
    COLUMN_OF(frames_result, span_changes, "with --frame: the largest first",
              AS_TABLE(span_change_type), OR_ABSENT),
    COLUMN_OF(frames_result, counter_changes, "with --frame", AS_TABLE(counter_change_type),
              OR_ABSENT),
    COLUMN_OF(frames_result, rows, "the worst frames, or that of --frame",
              AS_ARRAY(frame_line_type)),
    COLUMN_OF(frames_result, omitted_rows, "the other frames", AS_COUNT),
};

const struct table_type frames_result_type =
    TABLE_TYPE(frames_result, "frames", result_columns, "frames, and why some were slow");
