// Growable typed arrays. A zeroed array is empty. The macros evaluate the array more than once.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "base/memory.h"

// Bulk data is addressed by 32-bit index; this one refers to nothing.
#define NO_INDEX UINT32_MAX

#define COUNT_OF(fixed_array) (sizeof(fixed_array) / sizeof *(fixed_array))

#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

#define array_reserve(array, wanted)                                                               \
    ((wanted) > (array).capacity                                                                   \
         ? (void)((array).items = array_grow((array).items, &(array).capacity, (wanted),           \
                                             sizeof *(array).items))                               \
         : (void)0)

// The value must not mention the array's count.
#define array_push(array, ...)                                                                     \
    (array_reserve(array, (array).count + 1), (array).items[(array).count] = (__VA_ARGS__),        \
     (void)(array).count++)

// Lengthens the array to at least `wanted` items, the new ones set to `filler`.
#define array_extend(array, wanted, ...)                                                           \
    while ((array).count < (wanted))                                                               \
    array_push(array, __VA_ARGS__)

// Adds copies of `added` items, which must not lie in the array.
#define array_append(array, first, added)                                                          \
    do {                                                                                           \
        if ((added) > 0) {                                                                         \
            array_reserve(array, (array).count + (added));                                         \
            memcpy((array).items + (array).count, first, (added) * sizeof *(array).items);         \
            (array).count += (added);                                                              \
        }                                                                                          \
    } while (0)

// A loop in which `item` points to each in turn. The array must not grow meanwhile.
// NOLINTBEGIN(bugprone-macro-parentheses): a type and a declared name cannot be in parentheses.
#define ARRAY_EACH(type, item, array)                                                              \
    for (type *item = (array).items; item && item < (array).items + (array).count; item++)

// Removes the items for which the condition is false. The others keep their order.
#define ARRAY_KEEP(type, item, array, condition)                                                   \
    do {                                                                                           \
        size_t kept_count = 0;                                                                     \
        ARRAY_EACH (type, item, array) {                                                           \
            if (condition) {                                                                       \
                (array).items[kept_count++] = *item;                                               \
            }                                                                                      \
        }                                                                                          \
        (array).count = kept_count;                                                                \
    } while (0)
// NOLINTEND(bugprone-macro-parentheses)

#define array_last(array) ((array).items[(array).count - 1])

#define array_free(array)                                                                          \
    (memory_free((array).items), (array).items = NULL, (void)((array).count = (array).capacity = 0))

// The layout of every ARRAY, for code that knows its rows only by their description.
struct any_array {
    char *items;
    size_t count, capacity;
};

typedef ARRAY(uint32_t) index_array;

void *array_grow(void *items, size_t *capacity, size_t wanted, size_t item_size);
