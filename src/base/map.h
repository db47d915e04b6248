// A hash map from a pair of 64-bit keys to an index. A zeroed map is empty.
#pragma once

#include "base/array.h"

struct map_slot {
    uint64_t first, second;
    uint32_t value;
    uint32_t is_used;
};

struct map {
    struct map_slot *slots;
    size_t count, slot_count;
};

void map_grow(struct map *map);
void map_free(struct map *map);

static inline uint64_t map_pack(uint32_t high, uint32_t low) {
    return (uint64_t)high << 32 | low;
}

static inline struct map_slot *map_find_slot(const struct map *map, uint64_t first,
                                             uint64_t second) {
    uint64_t hash = first * 0x9E3779B97F4A7C15U;
    hash = (hash ^ hash >> 32 ^ second) * 0xD6E8FEB86659FD93U;
    size_t mask = map->slot_count - 1;
    for (size_t index = (hash ^ hash >> 32) & mask;; index = (index + 1) & mask) {
        struct map_slot *slot = &map->slots[index];
        if (!slot->is_used || (slot->first == first && slot->second == second)) {
            return slot;
        }
    }
}

// The key's value, which starts as NO_INDEX. The pointer is good until the next map_at.
static inline uint32_t *map_at(struct map *map, uint64_t first, uint64_t second) {
    if (map->count * 2 >= map->slot_count) {
        map_grow(map);
    }
    struct map_slot *slot = map_find_slot(map, first, second);
    if (!slot->is_used) {
        *slot = (struct map_slot){first, second, NO_INDEX, 1};
        map->count++;
    }
    return &slot->value;
}

// The key's value, which becomes `fresh` if it has none. To find or add an item of an array, pass
// the array's count, and then extend the array to hold the result.
static inline uint32_t map_intern(struct map *map, uint64_t first, uint64_t second, size_t fresh) {
    uint32_t *value = map_at(map, first, second);
    return *value == NO_INDEX ? *value = (uint32_t)fresh : *value;
}

// NO_INDEX if the key is absent.
static inline uint32_t map_get(const struct map *map, uint64_t first, uint64_t second) {
    const struct map_slot *slot = map->slots ? map_find_slot(map, first, second) : NULL;
    return slot && slot->is_used ? slot->value : NO_INDEX;
}
