#include "questions/diff/functions.h"

#include "base/sort.h"
#include "read/vocabulary/inference.h"

void frame_matcher_see(struct frame_matcher *matcher, struct strings *strings, string_id name,
                       bool is_after) {
    struct frame_name frame = vocabulary_split_frame(strings_text(strings, name));
    if (frame.line == UNKNOWN || map_get(&matcher->seen, name, is_after) != NO_INDEX) {
        return;
    }
    *map_at(&matcher->seen, name, is_after) = 0;
    struct buffer place = {0};
    buffer_append(&place, frame.file);
    buffer_append_byte(&place, '\0');
    buffer_append(&place, frame.function);
    diff_functions *list = is_after ? &matcher->fresh : &matcher->before;
    array_push(*list, (struct diff_function){.place = strings_intern(strings, buffer_text(&place)),
                                             .name = name,
                                             .line = frame.line});
    buffer_free(&place);
}

ORDER_BY(function_precedes, diff_function, RISING(place) RISING(line))

// The functions at the start of the list that have the place.
static diff_functions take_place(diff_functions *rest, string_id place) {
    while (rest->count > 0 && rest->items->place < place) {
        *rest = (diff_functions){.items = rest->items + 1, .count = rest->count - 1};
    }
    diff_functions taken = {.items = rest->items};
    for (; rest->count > 0 && rest->items->place == place; taken.count++) {
        *rest = (diff_functions){.items = rest->items + 1, .count = rest->count - 1};
    }
    return taken;
}

// A file may have many functions of one name, such as each class's forward. They keep their order.
// Where one side has more, those that are furthest from a partner are left over.
static void pair_functions(struct frame_matcher *matcher, diff_functions before,
                           diff_functions after) {
    bool has_fewer_before = before.count < after.count;
    diff_functions few = has_fewer_before ? before : after,
                   many = has_fewer_before ? after : before;
    int64_t moved = 0; // by how many lines the last pair lay apart
    for (size_t index = 0, partner = 0; index < few.count; index++, partner++) {
        double line = (double)few.items[index].line + (double)moved;
        while (many.count - partner > few.count - index &&
               fabs((double)many.items[partner + 1].line - line) <
                   fabs((double)many.items[partner].line - line)) {
            partner++;
        }
        moved = many.items[partner].line - few.items[index].line;
        struct diff_function *earlier = &before.items[has_fewer_before ? index : partner];
        earlier->is_taken = true;
        *map_at(&matcher->names, after.items[has_fewer_before ? partner : index].name, 0) =
            earlier->name;
    }
}

void frame_matcher_match(struct frame_matcher *matcher) {
    array_sort(matcher->before, function_precedes);
    array_sort(matcher->fresh, function_precedes);
    diff_functions before = matcher->before, after = matcher->fresh;
    while (after.count > 0) {
        string_id place = after.items->place;
        diff_functions earlier = take_place(&before, place);
        pair_functions(matcher, earlier, take_place(&after, place));
    }
    matcher->fresh.count = 0;
    ARRAY_KEEP(struct diff_function, function, matcher->before, !function->is_taken);
}
