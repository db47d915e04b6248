// Frames as `weft frames` judges them.
#include "sql/views.h"

static void add_frames(struct sql_model *model, const struct selection *selection, const char *name,
                       frame_rows *rows) {
    struct frames judged =
        frames_judge(selection, (struct frame_options){.span_name = name,
                                                       .budget_ns = model->framing.budget_ns});
    ARRAY_EACH (const struct frame_row, row, judged.rows) {
        if (row->frame != NO_INDEX) {
            model->row_of_frame[row->frame] = (uint32_t)rows->count;
        }
        array_push(*rows, *row);
    }
    array_free(judged.rows);
}

// The frames that `weft frames` shows come first. Unless they were chosen by name, those of every
// other set follow.
frame_rows sql_judge_frames(struct sql_model *model) {
    const struct trace *trace = model->trace;
    size_t count = trace->framing.frames.count;
    model->row_of_frame = memory_allocate(count, sizeof *model->row_of_frame);
    for (size_t frame = 0; frame < count; frame++) {
        model->row_of_frame[frame] = NO_INDEX;
    }
    struct selection everything = selection_of_everything(trace);
    frame_rows rows = {0};
    add_frames(model, &everything, model->framing.span_name, &rows);
    for (size_t frame = 0; frame < count && !model->framing.span_name; frame++) {
        if (model->row_of_frame[frame] == NO_INDEX) {
            add_frames(model, &everything,
                       trace_text(trace, trace->framing.frames.items[frame].set).bytes, &rows);
        }
    }
    return rows;
}

struct cell sql_find_frame(const struct table *table, size_t frame) {
    struct sql_model *model = sql_model_of(table);
    sql_model_rows(model, TABLE_FRAMES);
    return cell_of_index(model->row_of_frame[frame]);
}

static struct cell give_name(const struct table *table, size_t row) {
    const struct trace *trace = table->context;
    const struct frame_row *frame = table_row(table, row);
    string_id name = frame->frame == NO_INDEX ? trace_span_label(trace, frame->span)->name
                                              : trace->framing.frames.items[frame->frame].set;
    return cell_of_known_text(trace_text(trace, name));
}

static struct cell give_verdict(const struct table *table, size_t row) {
    return cell_of_word(verdict_name(((const struct frame_row *)table_row(table, row))->verdict));
}

static const struct column frames[] = {
    COLUMN_OF(frame_row, number, "as the program counts them", AS_NUMBER, OR_NULL),
    COMPUTED_COLUMN("name", give_name, "of its set or span", AS_TEXT),
    COLUMN_OF(frame_row, start_ns, "when it began", AS_TIME, OR_NULL),
    COLUMN_OF(frame_row, end_ns, "when it ended", AS_TIME, OR_NULL),
    COLUMN_OF(frame_row, work_ns, "its time without the wait for the display", AS_DURATION,
              OR_NULL),
    COLUMN_OF(frame_row, render_ns, "time spent rendering", AS_DURATION, OR_NULL),
    COLUMN_OF(frame_row, wait_ns, "its wait for the display", AS_DURATION, OR_NULL),
    COLUMN_OF(frame_row, gap_ns, "the time since the frame before", AS_DURATION, OR_NULL),
    COLUMN_OF(frame_row, budget_ns, "the time that it may take", AS_DURATION, OR_NULL),
    COMPUTED_COLUMN("verdict", give_verdict, "such as slow", AS_WORD),
    NAMED_COLUMN("span_id", frame_row, span, "that stands for it", AS_ROW(TABLE_SPANS), OR_NULL),
    NAMED_COLUMN("track_id", frame_row, track, "the thread that ran it", AS_ROW(TABLE_TRACKS)),
};

const struct table_type frames_view =
    TABLE_TYPE(frame_row, "frames", frames, "frames or steps, with their verdicts");
