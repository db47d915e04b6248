// Gives the spans of an export's extra lanes back to their home tracks, so that parents and self
// times are what they were before it.
#include "base/decimal.h"
#include "build/draft.h"
#include "model/exchange.h"

// Returns false if the text does not end as an extra lane's name does.
static bool strip_overlap(struct text *text) {
    if (!text_ends_with(*text, TEXT(")"))) {
        return false;
    }
    struct text rest = {text->bytes, text->length - 1};
    while (rest.length > 0 && is_digit(text_end(rest)[-1])) {
        rest.length--;
    }
    if (rest.length == text->length - 1 || !text_ends_with(rest, TEXT(OVERLAP_PREFIX))) {
        return false;
    }
    text->length = rest.length - strlen(OVERLAP_PREFIX);
    return true;
}

// NO_INDEX for an ordinary track. In JSON an async lane's name is its category, so its id is
// marked.
static string_id name_of_home(const struct builder *builder, const struct track_draft *track) {
    struct text name = builder_text(builder, track->naming.name);
    if (strip_overlap(&name)) {
        return strings_find(&builder->trace.strings, name);
    }
    if (track->kind != TRACK_ASYNC || !id_is_text(track->id)) {
        return NO_INDEX;
    }
    struct text id = strings_text(&builder->id_texts, (string_id)track->id);
    return strip_overlap(&id) ? track->naming.name : NO_INDEX;
}

static void move_spans(struct track_draft *lane, struct track_draft *home) {
    array_append(home->spans, lane->spans.items, lane->spans.count);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        home->has_side[side] |= lane->has_side[side];
        lane->has_side[side] = false;
    }
    home->is_used |= lane->is_used;
    lane->is_used = false;
    array_free(lane->spans);
}

void fold_overlaps(struct builder *builder) {
    struct map latest = {0}; // by process and name
    for (uint32_t index = 0; index < builder->tracks.count; index++) {
        struct track_draft *track = &builder->tracks.items[index];
        uint32_t home = map_get(&latest, track->process, name_of_home(builder, track));
        if (home == NO_INDEX) {
            *map_at(&latest, track->process, track->naming.name) = index;
        } else if (track->is_used) {
            move_spans(track, &builder->tracks.items[home]);
            array_push(builder->folded_lanes, (struct folded_lane){index, home});
        }
    }
    map_free(&latest);
}
