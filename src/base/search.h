// The one binary search. It is a macro, so that the condition is compiled in place.
#pragma once

#include <stddef.h>

// Sets `index` to the first value in [first, end) for which the condition holds, or to `end` if
// there is none. The condition is an expression of `index`, and must hold for every later value
// too:
//
//     size_t span;
//     SEARCH_FIRST(span, 0, count, start_ns[span] >= time_ns);
#define SEARCH_FIRST(index, first, end, ...)                                                       \
    do {                                                                                           \
        size_t search_low = (first), search_high = (end);                                          \
        while (search_low < search_high) {                                                         \
            (index) = (__typeof__(index))(search_low + (search_high - search_low) / 2);            \
            if (__VA_ARGS__) {                                                                     \
                search_high = (index);                                                             \
            } else {                                                                               \
                search_low = (size_t)(index) + 1;                                                  \
            }                                                                                      \
        }                                                                                          \
        (index) = (__typeof__(index))search_low;                                                   \
    } while (0)
