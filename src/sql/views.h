// The views that need an analysis, and so cannot stand beside their tables in the model's schema.
#pragma once

#include "sql/model.h"

extern const struct table_type spans_view, arguments_view, steps_view, frames_view, wave_lines_view,
    wave_instructions_view, wave_states_view, wave_samples_view;

// The rows of frames_view, which are not the model's.
frame_rows sql_judge_frames(struct sql_model *model);

// Turns one of the model's frames into its row of that view.
struct cell sql_find_frame(const struct table *table, size_t frame);

// A path's stored column, and any reference that leads to it.
struct column_path {
    const struct column *reference, *member;
};

struct column_path sql_follow_path(enum table_id table, const char *path);
