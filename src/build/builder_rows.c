#include "build/builder_rows.h"

#include "build/draft.h"

uint32_t builder_count_processes(const struct builder *builder) {
    return (uint32_t)builder->processes.count;
}

uint32_t builder_count_tracks(const struct builder *builder) {
    return (uint32_t)builder->tracks.count;
}

struct text builder_process_id_text(const struct builder *builder, uint32_t process) {
    event_id id = builder->processes.items[process].id;
    return id_is_text(id) ? strings_text(&builder->id_texts, (string_id)id) : TEXT("");
}

struct track_survey builder_survey_track(const struct builder *builder, uint32_t track) {
    const struct track_draft *draft = &builder->tracks.items[track];
    return (struct track_survey){
        .process = draft->process,
        .has_side = {draft->has_side[SIDE_HOST], draft->has_side[SIDE_DEVICE]}};
}

void builder_restate_track(struct builder *builder, uint32_t track, label_restater *restate,
                           void *context) {
    struct track_draft *draft = &builder->tracks.items[track];
    struct map restated = {0};
    draft->has_side[SIDE_HOST] = draft->has_side[SIDE_DEVICE] = false;
    for (size_t index = 0; index < draft->spans.count; index++) {
        uint32_t *old = &draft->spans.items[index].label;
        uint32_t *new = map_at(&restated, *old, 0);
        if (*new == NO_INDEX) {
            struct label label = restate(context, builder->trace.labels.items[*old]);
            draft->has_side[span_kind_side(label.kind)] = true;
            *new = builder_label(builder, label);
        }
        *old = *new;
    }
    map_free(&restated);
}

void builder_move_track(struct builder *builder, uint32_t track, uint32_t process,
                        struct text prefix) {
    struct track_draft *draft = &builder->tracks.items[track];
    buffer_append(&builder->spelling, prefix);
    id_append(&builder->id_texts, draft->id, &builder->spelling);
    draft->id = id_of_text(&builder->id_texts, buffer_text(&builder->spelling));
    draft->process = process;
    builder->spelling.length = 0;
}
