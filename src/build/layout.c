// Names the processes and tracks that hold anything, and puts them in the order they are shown in.
#include "base/sort.h"
#include "build/draft.h"
#include "model/merge.h"

// A process or track with what orders it. Keys are compared from the first, and then ids.
struct placement {
    int64_t keys[4];
    event_id id;
    const struct strings *id_texts;
    uint32_t draft;
};

typedef ARRAY(struct placement) placement_array;

static bool is_shown_before(const void *left_item, const void *right_item) {
    const struct placement *left = left_item;
    const struct placement *right = right_item;
    for (size_t key = 0; key < COUNT_OF(left->keys); key++) {
        if (left->keys[key] != right->keys[key]) {
            return left->keys[key] < right->keys[key];
        }
    }
    return id_compare(left->id_texts, left->id, right->id) < 0;
}

static void sort_placements(placement_array *placements) {
    array_sort(*placements, is_shown_before);
}

static string_id take_string(struct builder *builder, struct buffer *buffer) {
    string_id id = builder_string(builder, buffer_text(buffer));
    buffer_free(buffer);
    return id;
}

static string_id id_string(struct builder *builder, event_id id) {
    struct buffer text = {0};
    id_append(&builder->id_texts, id, &text);
    return take_string(builder, &text);
}

// Without a name, an id that is words serves as one, and a number follows the noun.
static void append_name(const struct builder *builder, string_id name, const char *noun,
                        event_id id, struct buffer *out) {
    struct buffer id_text = {0};
    id_append(&builder->id_texts, id, &id_text);
    struct text words = text_trim(buffer_text(&id_text));
    if (name != EMPTY_STRING) {
        buffer_append(out, builder_text(builder, name));
    } else if (id_is_text(id) && words.length > 0 && words.bytes[0] != '-') {
        buffer_append(out, words);
    } else {
        buffer_printf(out, "%s%s", noun, words.length > 0 ? " " : "");
        buffer_append(out, words);
    }
    buffer_free(&id_text);
}

static struct process name_process(struct builder *builder, const struct process_draft *draft) {
    const struct naming *naming = &draft->naming;
    bool is_device = draft->side == SIDE_DEVICE;
    struct buffer name = {0};
    if (is_device) {
        append_name(builder, naming->device_name, "GPU", draft->id, &name);
    } else {
        append_name(builder, naming->name, draft->id == NO_ID ? "whole trace" : "process",
                    draft->id, &name);
    }
    struct process process = {.source = draft->source,
                              .side = draft->side,
                              .names_source = naming->names_source,
                              .detail = is_device ? naming->device_model : naming->detail,
                              .has_own_clock = naming->has_own_clock};
    process.name = take_string(builder, &name);
    process.id = id_string(builder, draft->id);
    return process;
}

static void lay_out_processes(struct builder *builder) {
    bool uses_ranks = trace_has_distinct_ranks(&builder->trace);
    placement_array order = {0};
    for (uint32_t index = 0; index < builder->processes.count; index++) {
        struct process_draft *draft = &builder->processes.items[index];
        draft->final_index = NO_INDEX;
        int64_t rank = builder->trace.sources.items[draft->source].rank;
        if (draft->is_used) {
            array_push(order, (struct placement){.keys = {uses_ranks ? rank : draft->source,
                                                          draft->id == NO_ID, draft->side,
                                                          draft->naming.sort_index},
                                                 .id = draft->id,
                                                 .id_texts = &builder->id_texts,
                                                 .draft = index});
        }
    }
    sort_placements(&order);
    for (uint32_t place = 0; place < order.count; place++) {
        struct process_draft *draft = &builder->processes.items[order.items[place].draft];
        draft->final_index = place;
        struct process process = name_process(builder, draft);
        array_push(builder->trace.processes, process);
    }
    array_free(order);
}

static struct track name_track(struct builder *builder, const struct track_draft *draft) {
    static const char *const nouns[] = {[TRACK_THREAD] = "thread",
                                        [TRACK_STREAM] = "stream",
                                        [TRACK_ASYNC] = "async",
                                        [TRACK_MARKS] = "marks"};
    struct buffer name = {0};
    append_name(builder, draft->naming.name, nouns[draft->kind],
                draft->kind == TRACK_ASYNC ? NO_ID : draft->id, &name);
    struct track track = {.process = builder->processes.items[draft->process].final_index,
                          .kind = draft->kind,
                          .span_count = (uint32_t)draft->spans.count};
    track.name = take_string(builder, &name);
    track.id = id_string(builder, draft->id);
    return track;
}

static placement_array order_tracks(struct builder *builder) {
    placement_array order = {0};
    for (uint32_t index = 0; index < builder->tracks.count; index++) {
        struct track_draft *draft = &builder->tracks.items[index];
        draft->final_index = NO_INDEX;
        bool is_async = draft->kind == TRACK_ASYNC && !draft->keeps_order;
        if (draft->is_used) {
            // Lanes of one category stay together, in the order of the file.
            array_push(
                order,
                (struct placement){
                    .keys = {builder->processes.items[draft->process].final_index, draft->kind,
                             is_async ? draft->naming.name : draft->naming.sort_index},
                    .id = is_async ? 0 : draft->id,
                    .id_texts = &builder->id_texts,
                    .draft = index});
        }
    }
    sort_placements(&order);
    return order;
}

static void lay_out_tracks(struct builder *builder) {
    struct trace *trace = &builder->trace;
    placement_array order = order_tracks(builder);
    for (uint32_t place = 0; place < order.count; place++) {
        struct track_draft *draft = &builder->tracks.items[order.items[place].draft];
        if (draft->spans.count >= NO_INDEX - trace->spans.count) {
            scope_stop(STOP_ROW_LIMIT);
        }
        draft->final_index = place;
        struct track track = name_track(builder, draft);
        track.first_span = trace->spans.count;
        trace->spans.count += track.span_count;
        struct process *process = &trace->processes.items[track.process];
        process->first_track = process->track_count++ == 0 ? place : process->first_track;
        array_push(trace->tracks, track);
        array_push(builder->track_order, order.items[place].draft);
    }
    array_free(order);
}

void lay_out(struct builder *builder) {
    lay_out_processes(builder);
    lay_out_tracks(builder);
    for (size_t index = 0; index < builder->folded_lanes.count; index++) {
        struct folded_lane folded = builder->folded_lanes.items[index];
        builder->tracks.items[folded.lane].final_index =
            builder->tracks.items[folded.home].final_index;
    }
}
