// The views that need an analysis, and so cannot stand beside their tables in the model's schema.
#pragma once

#include "sql/model.h"

extern const struct table_type spans_view, arguments_view, steps_view, frames_view, wave_lines_view,
    wave_instructions_view, wave_states_view, wave_samples_view;

// The columns of spans_view that say whose a span is.
typedef struct cell span_cell(const struct table *table, size_t span);
span_cell sql_give_operator, sql_give_operator_span, sql_give_module, sql_give_instance,
    sql_give_function, sql_give_annotation, sql_give_phase, sql_give_work_kind, sql_give_step;

// Whether that column of spans_view depends on the arguments of operators.
bool sql_follows_operators(const char *column);

// The rows of frames_view, which are not the model's.
frame_rows sql_judge_frames(struct sql_model *model);

// Turns one of the model's frames into its row of that view.
struct cell sql_find_frame(const struct table *table, size_t frame);

// A path's stored column, and any reference that leads to it.
struct column_path {
    const struct column *reference, *member;
};

struct column_path sql_follow_path(enum table_id table, const char *path);
