// The few vector operations that the fast scanner is written over. Each of the first three reads
// VECTOR_SIZE bytes and gives a bit a byte, with the first byte's lowest.
//
//     vector_equal_bits(left, right)   the bytes that are the same in both
//     vector_digit_bits(bytes)         '0' to '9'
//     vector_string_stop_bits(bytes)   quotes, backslashes, control bytes and bytes beyond ASCII
//     vector_first_bit(bits)           the lowest that is set, or VECTOR_SIZE if none is
//     vector_is_within(bytes, lowest, spread)
//                                      whether each byte exceeds its lowest by at most its spread
//
// A function that calls them is marked VECTOR_TARGET or VECTOR_INLINE, and runs only if
// vector_is_supported(). On other processors VECTOR_SIZE is not defined.
#pragma once

#include <stdbool.h>

#if defined(__x86_64__)
#define VECTOR_SIZE 32
#include "io/json/vector_avx2.h"
#elif defined(__aarch64__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define VECTOR_SIZE 32
#include "io/json/vector_neon.h"
#else
static inline bool vector_is_supported(void) {
    return false;
}
#endif
