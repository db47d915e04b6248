// Frames, which a reader begins and then fills in as it learns more.
#include "build/draft.h"

uint32_t builder_begin_frame(struct builder *builder, uint32_t track, string_id set, int64_t number,
                             int64_t start_ns) {
    uint32_t index = (uint32_t)builder->trace.framing.frames.count;
    *map_at(&builder->frame_numbers, set, (uint64_t)number) = index;
    builder_add_row(builder, TABLE_FRAMES,
                    &(struct frame){.number = number,
                                    .start_ns = start_ns,
                                    .end_ns = UNKNOWN,
                                    .present_ns = UNKNOWN,
                                    .render_ns = UNKNOWN,
                                    .wait_ns = UNKNOWN,
                                    .budget_ns = UNKNOWN,
                                    .track = track,
                                    .set = set});
    return index;
}

uint32_t builder_find_frame(const struct builder *builder, string_id set, int64_t number) {
    return map_get(&builder->frame_numbers, set, (uint64_t)number);
}

struct frame *builder_frame(struct builder *builder, uint32_t frame) {
    return &builder->trace.framing.frames.items[frame];
}

int64_t builder_count_unfinished_frames(const struct builder *builder) {
    const struct frame_tables *tables = &builder->trace.framing;
    int64_t count = 0;
    for (size_t index = 0; index < tables->frames.count; index++) {
        count += tables->frames.items[index].end_ns == UNKNOWN;
    }
    return count;
}
