// The operations of vector.h, for AVX2. Only functions marked as below may use them, so that the
// rest of the program runs on any x86-64.
#pragma once

#include <immintrin.h>
#include <stdbool.h>
#include <stdint.h>

#define VECTOR_TARGET __attribute__((target("avx2,bmi,bmi2")))
#define VECTOR_INLINE static inline VECTOR_TARGET __attribute__((always_inline))

static inline bool vector_is_supported(void) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("bmi2");
}

VECTOR_INLINE __m256i vector_load(const char *bytes) {
    return _mm256_loadu_si256((const __m256i *)bytes);
}

VECTOR_INLINE unsigned vector_first_bit(uint32_t bits) {
    return _tzcnt_u32(bits);
}

VECTOR_INLINE uint32_t vector_equal_bits(const char *left, const char *right) {
    return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(vector_load(left), vector_load(right)));
}

VECTOR_INLINE bool vector_is_within(const char *bytes, const char *lowest, const char *spread) {
    __m256i above = _mm256_sub_epi8(vector_load(bytes), vector_load(lowest));
    __m256i excess = _mm256_subs_epu8(above, vector_load(spread));
    return _mm256_testz_si256(excess, excess);
}

VECTOR_INLINE uint32_t vector_digit_bits(const char *bytes) {
    // Moves '0' to the lowest signed byte, so that one comparison tests both ends of the range.
    __m256i moved = _mm256_add_epi8(vector_load(bytes), _mm256_set1_epi8(0x80 - '0'));
    return (uint32_t)_mm256_movemask_epi8(_mm256_cmpgt_epi8(_mm256_set1_epi8(-0x80 + 10), moved));
}

VECTOR_INLINE uint32_t vector_string_stop_bits(const char *at) {
    __m256i bytes = vector_load(at);
    __m256i quotes = _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('"'));
    __m256i backslashes = _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('\\'));
    __m256i unprintable = _mm256_cmpgt_epi8(_mm256_set1_epi8(' '), bytes); // signed
    return (uint32_t)_mm256_movemask_epi8(
        _mm256_or_si256(_mm256_or_si256(quotes, backslashes), unprintable));
}
