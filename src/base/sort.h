// A stable merge sort that costs little on input that is nearly in order, as traces are.
// It is inlined so that each use is compiled for its own item size and comparison.
#pragma once

#include <stdint.h>

#include "base/search.h"
#include "base/text.h"

#define SORT_INLINE static inline __attribute__((always_inline))

#define SORT_MIN_RUN 16
#define SORT_MAX_ITEM_SIZE 256

// Whether `left` must come before `right`.
typedef bool sort_precedes(const void *left, const void *right);

// Defines such a function from a condition on `left` and `right`, which point to a `type`.
#define ORDER_IF(name, type, condition)                                                            \
    static bool name(const void *left_item, const void *right_item) {                              \
        __typeof__(type) const *left = left_item, *right = right_item;                             \
        return condition;                                                                          \
    }

// The same for a `struct tag`, from keys. The first key that differs decides:
//     ORDER_BY(starts_earlier, interval, RISING(start_ns) FALLING(end_ns))
#define ORDER_BY(name, tag, keys) ORDER_IF(name, struct tag, keys false)
#define RISING(member) left->member != right->member ? left->member < right->member:
#define FALLING(member) left->member != right->member ? left->member > right->member:
#define ALPHABETICAL(member)                                                                       \
    !text_equal(left->member, right->member) ? text_compare(left->member, right->member) < 0:

#define array_sort(array, precedes)                                                                \
    sort_stable((array).items, (array).count, sizeof *(array).items, precedes)

// Returns the end of the ordered run at `start`, after lengthening a short one by insertion.
SORT_INLINE char *sort_take_run(char *start, const char *end, size_t size,
                                sort_precedes *precedes) {
    char *next = start + size;
    for (; next < end; next += size) {
        if (!precedes(next, next - size)) {
            continue;
        }
        if ((size_t)(next - start) >= SORT_MIN_RUN * size) {
            break;
        }
        _Alignas(max_align_t) char item[SORT_MAX_ITEM_SIZE];
        memcpy(item, next, size);
        char *place = next;
        for (; place > start && precedes(item, place - size); place -= size) {
            memcpy(place, place - size, size);
        }
        memcpy(place, item, size);
    }
    return next;
}

// Only the items where the two runs interleave are moved.
SORT_INLINE void sort_merge(char *start, char *middle, const char *end, size_t size,
                            sort_precedes *precedes, struct buffer *scratch) {
    size_t staying;
    SEARCH_FIRST(staying, 0, (size_t)(middle - start) / size,
                 precedes(middle, start + staying * size));
    start += staying * size;
    size_t length = (size_t)(middle - start);
    char *left = memcpy(buffer_reserve(scratch, length), start, length);
    const char *left_end = left + length;
    for (; left < left_end && middle < end; start += size) {
        bool takes_right = precedes(middle, left);
        memcpy(start, takes_right ? middle : left, size);
        middle += takes_right ? size : 0;
        left += takes_right ? 0 : size;
    }
    memcpy(start, left, (size_t)(left_end - left));
}

SORT_INLINE void sort_stable(void *items, size_t count, size_t size, sort_precedes *precedes) {
    if (count < 2) {
        return;
    }
    struct buffer scratch = {0};
    char *pending[64]; // starts of runs that wait to be merged
    size_t depth = 0;
    char *next = items;
    const char *end = next + count * size;
    for (size_t runs = 1; next < end; runs++) {
        pending[depth++] = next;
        next = sort_take_run(next, end, size, precedes);
        // Runs pair up as carries do in binary counting, and all of them after the last.
        for (size_t carry = runs; depth > 1 && (carry % 2 == 0 || next == end); carry /= 2) {
            depth--;
            sort_merge(pending[depth - 1], pending[depth], next, size, precedes, &scratch);
        }
    }
    buffer_free(&scratch);
}

// These two find the first `limit` of many items in little memory. Offer each item, which must be
// a variable, and then keep the first.
#define array_offer(array, limit, item, precedes)                                                  \
    do {                                                                                           \
        if ((array).count < (limit) ||                                                             \
            ((limit) > 0 && precedes(&(item), &(array).items[(limit)-1]))) {                       \
            array_push(array, item);                                                               \
            if ((array).count == (limit) || (array).count / 2 == (limit)) {                        \
                array_keep_first(array, limit, precedes);                                          \
            }                                                                                      \
        }                                                                                          \
    } while (0)

#define array_keep_first(array, limit, precedes)                                                   \
    (array_sort(array, precedes),                                                                  \
     (void)((array).count = (array).count < (limit) ? (array).count : (limit)))

// A radix sort. The values are compared as unsigned.
void sort_integers(int64_t *values, size_t count);
