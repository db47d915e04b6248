#include "build/builder_frames.h"

#include "base/sort.h"
#include "build/draft.h"

uint32_t builder_begin_frame(struct builder *builder, uint32_t track, string_id set, int64_t number,
                             int64_t start_ns) {
    struct frame_tables *tables = &builder->trace.framing;
    uint32_t index = (uint32_t)tables->frames.count;
    builder_cover_event(builder, start_ns);
    builder->tracks.items[track].is_used = true;
    *map_at(&builder->frame_numbers, map_pack(draft_current_source(builder), set),
            (uint64_t)number) = index;
    array_push(tables->frames, (struct frame){number, start_ns, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN,
                                              UNKNOWN, track, set});
    return index;
}

uint32_t builder_find_frame(const struct builder *builder, string_id set, int64_t number) {
    return map_get(&builder->frame_numbers, map_pack(draft_current_source(builder), set),
                   (uint64_t)number);
}

struct frame *builder_frame(struct builder *builder, uint32_t frame) {
    return &builder->trace.framing.frames.items[frame];
}

int64_t builder_count_unfinished_frames(const struct builder *builder) {
    const struct frame_tables *tables = &builder->trace.framing;
    int64_t count = 0;
    for (size_t index = tables->frames.count;
         index-- > 0 &&
         tables->frames.items[index].track >= array_last(builder->sources).first_track;) {
        count += tables->frames.items[index].end_ns == UNKNOWN;
    }
    return count;
}

void builder_add_frame_note(struct builder *builder, struct frame_note note) {
    array_push(builder->trace.framing.notes, note);
}

void builder_add_loop_event(struct builder *builder, struct loop_event event) {
    event.source = draft_current_source(builder);
    builder_cover_event(builder, event.time_ns);
    array_push(builder->trace.framing.loop_events, event);
}

static int64_t shifted(int64_t time_ns, int64_t shift_ns) {
    return time_ns == UNKNOWN ? UNKNOWN : time_ns + shift_ns;
}

static bool note_precedes(const void *left, const void *right) {
    return ((const struct frame_note *)left)->frame < ((const struct frame_note *)right)->frame;
}

static bool loop_event_precedes(const void *left_item, const void *right_item) {
    const struct loop_event *left = left_item;
    const struct loop_event *right = right_item;
    return left->source != right->source ? left->source < right->source
                                         : left->time_ns < right->time_ns;
}

void place_frames(struct builder *builder) {
    struct frame_tables *tables = &builder->trace.framing;
    for (size_t index = 0; index < tables->frames.count; index++) {
        struct frame *frame = &tables->frames.items[index];
        int64_t shift_ns = draft_source_of(builder, frame->track)->shift_ns;
        frame->start_ns += shift_ns;
        frame->end_ns = shifted(frame->end_ns, shift_ns);
        frame->present_ns = shifted(frame->present_ns, shift_ns);
        frame->track = builder->tracks.items[frame->track].final_index;
    }
    for (size_t index = 0; index < tables->loop_events.count; index++) {
        struct loop_event *event = &tables->loop_events.items[index];
        event->time_ns += builder->sources.items[event->source].shift_ns;
    }
    array_sort(tables->notes, note_precedes);
    array_sort(tables->loop_events, loop_event_precedes);
}
