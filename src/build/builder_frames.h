// Gives the builder the rows of model/frames.h.
#pragma once

#include "build/builder.h"

// Adds a frame of which only the start is known so far, and returns its index.
uint32_t builder_begin_frame(struct builder *builder, uint32_t track, string_id set, int64_t number,
                             int64_t start_ns);

// The latest frame with that number, or NO_INDEX.
uint32_t builder_find_frame(const struct builder *builder, string_id set, int64_t number);

// For the reader to fill in, with times that it has also given to builder_cover_time. The pointer
// is good until the next frame begins.
struct frame *builder_frame(struct builder *builder, uint32_t frame);

int64_t builder_count_unfinished_frames(const struct builder *builder);

void builder_add_frame_note(struct builder *builder, struct frame_note note);

// It is not drawn; a reader adds an instant for that.
void builder_add_loop_event(struct builder *builder, struct loop_event event);
