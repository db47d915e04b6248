#include "base/strings.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

// Open addressing, at most half full. EMPTY_STRING is never stored, so it marks a free slot.
struct string_slot {
    uint32_t hash;
    string_id id;
};

static uint32_t hash_of(struct text text) {
    return (uint32_t)XXH3_64bits(text.bytes, text.length);
}

// The slot that holds the text, or the free one where it belongs.
static inline struct string_slot *find_slot(const struct strings *strings, struct text text,
                                            uint32_t hash) {
    size_t mask = strings->slot_count - 1;
    for (size_t index = hash & mask;; index = (index + 1) & mask) {
        struct string_slot *slot = &strings->slots[index];
        if (slot->id == EMPTY_STRING ||
            (slot->hash == hash && text_equal(strings->texts.items[slot->id - 1], text))) {
            return slot;
        }
    }
}

static void grow_slots(struct strings *strings) {
    struct string_slot *old_slots = strings->slots;
    size_t old_count = strings->slot_count;
    strings->slot_count = old_count ? old_count * 2 : 64;
    strings->slots = memory_allocate(strings->slot_count, sizeof *strings->slots);
    for (size_t index = 0; index < old_count; index++) {
        struct string_slot slot = old_slots[index];
        if (slot.id != EMPTY_STRING) {
            *find_slot(strings, strings_text(strings, slot.id), slot.hash) = slot;
        }
    }
    memory_free(old_slots);
}

string_id strings_intern(struct strings *strings, struct text text) {
    if (text.length == 0) {
        return EMPTY_STRING;
    }
    if (strings->texts.count * 2 >= strings->slot_count) {
        grow_slots(strings);
    }
    uint32_t hash = hash_of(text);
    struct string_slot *slot = find_slot(strings, text, hash);
    if (slot->id == EMPTY_STRING) {
        array_push(strings->texts, arena_copy(&strings->arena, text));
        *slot = (struct string_slot){hash, (string_id)strings->texts.count};
    }
    return slot->id;
}

string_id strings_find(const struct strings *strings, struct text text) {
    if (text.length == 0) {
        return EMPTY_STRING;
    }
    string_id id = strings->slots ? find_slot(strings, text, hash_of(text))->id : EMPTY_STRING;
    return id == EMPTY_STRING ? NO_INDEX : id;
}

void strings_forget(struct strings *strings, string_id id) {
    if (id != EMPTY_STRING) {
        strings->texts.items[id - 1] = TEXT("");
    }
}

void strings_free(struct strings *strings) {
    arena_free(&strings->arena);
    array_free(strings->texts);
    memory_free(strings->slots);
    *strings = (struct strings){0};
}
