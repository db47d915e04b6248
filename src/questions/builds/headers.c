#include "questions/builds/headers.h"

#include "base/paths.h"
#include "read/vocabulary/vocabulary.h"

// Stands for an ending that several headers have.
#define AMBIGUOUS EMPTY_STRING

// A relative path with more parts than this is told from others by these alone.
#define MOST_ENDING_PARTS 16

static string_id resolve(struct headers *headers, struct text beside, struct text path) {
    return strings_intern(&headers->paths, paths_resolve(&headers->scratch, beside, path));
}

void headers_add(struct headers *headers, struct text spelling) {
    string_id id = resolve(headers, TEXT(""), spelling);
    struct text path = strings_text(&headers->paths, id);
    if (path.length == spelling.length) {
        *map_at(&headers->spelling_of_path, id, 0) = strings_intern(&headers->paths, spelling);
    }
    if (!paths_is_absolute(path) || vocabulary_is_system_header(path)) {
        return;
    }
    // An ending has at least two parts, since unrelated headers often share a file name.
    for (size_t count = 2; count <= MOST_ENDING_PARTS; count++) {
        string_id ending = strings_intern(&headers->paths, paths_last_parts(path, count));
        uint32_t *absolute = map_at(&headers->absolute_of_ending, ending, 0);
        *absolute = *absolute == NO_INDEX || *absolute == id ? id : AMBIGUOUS;
    }
}

// A relative path is the one absolute path that ends as it does. Failing that, it is the same as
// any other that leads to the same place from its unit's folder.
static string_id identify(struct headers *headers, struct text unit, struct text spelling) {
    string_id id = resolve(headers, TEXT(""), spelling);
    struct text path = strings_text(&headers->paths, id);
    if (paths_is_absolute(path)) {
        return id;
    }
    string_id place = resolve(headers, unit, path);
    while (text_starts_with(path, TEXT("../"))) {
        path = text_from(path, strlen("../"));
    }
    struct text ending = text_find(path, TEXT("/"))
                             ? paths_last_parts(path, MOST_ENDING_PARTS)
                             : paths_last_parts(strings_text(&headers->paths, place), 2);
    uint32_t absolute =
        map_get(&headers->absolute_of_ending, strings_intern(&headers->paths, ending), 0);
    if (absolute != NO_INDEX && absolute != AMBIGUOUS) {
        return absolute;
    }
    uint32_t *name = map_at(&headers->name_of_place, place, 0);
    *name = *name == NO_INDEX ? id : *name;
    return *name;
}

struct text headers_name(struct headers *headers, struct text unit, struct text spelling) {
    string_id path = identify(headers, unit, spelling);
    string_id plain = map_get(&headers->spelling_of_path, path, 0);
    return strings_text(&headers->paths, plain == NO_INDEX ? path : plain);
}
