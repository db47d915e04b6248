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

ORDER_IF(is_shown_before, struct placement,
         RISING(keys[0]) RISING(keys[1]) RISING(keys[2]) RISING(keys[3])
                 id_compare(left->id_texts, left->id, right->id) < 0)

static string_id id_string(struct builder *builder, event_id id) {
    id_append(&builder->id_texts, id, &builder->spelling);
    return builder_take_spelling(builder);
}

// Without a name, an id that is words serves as one, and a number follows the noun.
static string_id choose_name(struct builder *builder, string_id name, const char *noun,
                             event_id id) {
    if (name != EMPTY_STRING) {
        return name;
    }
    struct buffer id_text = {0};
    id_append(&builder->id_texts, id, &id_text);
    struct text words = text_trim(buffer_text(&id_text));
    if (!id_is_text(id) || words.length == 0 || words.bytes[0] == '-') {
        buffer_printf(&builder->spelling, "%s%s", noun, words.length > 0 ? " " : "");
    }
    buffer_append(&builder->spelling, words);
    buffer_free(&id_text);
    return builder_take_spelling(builder);
}

static struct process name_process(struct builder *builder, const struct process_draft *draft) {
    const struct naming *naming = &draft->naming;
    bool is_device = draft->side == SIDE_DEVICE;
    const char *noun = is_device ? "GPU" : draft->id == NO_ID ? "whole trace" : "process";
    struct process process = {.source = draft->source,
                              .side = draft->side,
                              .names_source = naming->names_source,
                              .detail = is_device ? naming->device_model : naming->detail,
                              .has_own_clock = naming->has_own_clock};
    process.name =
        choose_name(builder, is_device ? naming->device_name : naming->name, noun, draft->id);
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
    array_sort(order, is_shown_before);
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
    struct track track = {.process = builder->processes.items[draft->process].final_index,
                          .kind = draft->kind,
                          .span_count = (uint32_t)draft->spans.count};
    track.name = choose_name(builder, draft->naming.name, nouns[draft->kind],
                             draft->kind == TRACK_ASYNC ? NO_ID : draft->id);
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
    array_sort(order, is_shown_before);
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
        trace->spans.count += track.span_count;
        trace->processes.items[track.process].track_count++;
        array_push(trace->tracks, track);
        array_push(builder->track_order, order.items[place].draft);
    }
    array_free(order);
}

void lay_out(struct builder *builder) {
    lay_out_processes(builder);
    lay_out_tracks(builder);
    trace_find_first_rows(&builder->trace);
    ARRAY_EACH (const struct folded_lane, folded, builder->folded_lanes) {
        builder->tracks.items[folded->lane].final_index =
            builder->tracks.items[folded->home].final_index;
    }
}
