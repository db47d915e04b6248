// The operations of vector.h, for NEON. A vector is two registers.
#pragma once

#include <arm_neon.h>
#include <stdbool.h>
#include <stdint.h>

#define VECTOR_TARGET
#define VECTOR_INLINE static inline __attribute__((always_inline))

// Every 64-bit Arm processor has NEON.
static inline bool vector_is_supported(void) {
    return true;
}

VECTOR_INLINE uint8x16_t vector_load_half(const char *bytes, int half) {
    return vld1q_u8((const uint8_t *)bytes + 16 * half);
}

// NEON has no instruction for this. Each lane keeps its own bit, and three rounds of adding
// neighbours bring eight lanes into one.
VECTOR_INLINE uint32_t vector_gather_bits(uint8x16_t low, uint8x16_t high) {
    uint8x16_t weights = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201U));
    uint8x16_t sums = vpaddq_u8(vandq_u8(low, weights), vandq_u8(high, weights));
    sums = vpaddq_u8(sums, sums);
    sums = vpaddq_u8(sums, sums);
    return vgetq_lane_u32(vreinterpretq_u32_u8(sums), 0);
}

VECTOR_INLINE unsigned vector_first_bit(uint32_t bits) {
    return bits ? (unsigned)__builtin_ctz(bits) : 32;
}

VECTOR_INLINE uint32_t vector_equal_bits(const char *left, const char *right) {
    return vector_gather_bits(vceqq_u8(vector_load_half(left, 0), vector_load_half(right, 0)),
                              vceqq_u8(vector_load_half(left, 1), vector_load_half(right, 1)));
}

VECTOR_INLINE uint8x16_t vector_find_excess(const char *bytes, const char *lowest,
                                            const char *spread, int half) {
    uint8x16_t above = vsubq_u8(vector_load_half(bytes, half), vector_load_half(lowest, half));
    return vqsubq_u8(above, vector_load_half(spread, half));
}

VECTOR_INLINE bool vector_is_within(const char *bytes, const char *lowest, const char *spread) {
    return vmaxvq_u8(vorrq_u8(vector_find_excess(bytes, lowest, spread, 0),
                              vector_find_excess(bytes, lowest, spread, 1))) == 0;
}

VECTOR_INLINE uint8x16_t vector_mark_digits(uint8x16_t bytes) {
    return vcltq_u8(vsubq_u8(bytes, vdupq_n_u8('0')), vdupq_n_u8(10));
}

VECTOR_INLINE uint32_t vector_digit_bits(const char *bytes) {
    return vector_gather_bits(vector_mark_digits(vector_load_half(bytes, 0)),
                              vector_mark_digits(vector_load_half(bytes, 1)));
}

VECTOR_INLINE uint8x16_t vector_mark_string_stops(uint8x16_t bytes) {
    uint8x16_t quotes = vceqq_u8(bytes, vdupq_n_u8('"'));
    uint8x16_t backslashes = vceqq_u8(bytes, vdupq_n_u8('\\'));
    uint8x16_t unprintable = vcltq_s8(vreinterpretq_s8_u8(bytes), vdupq_n_s8(' ')); // signed
    return vorrq_u8(vorrq_u8(quotes, backslashes), unprintable);
}

VECTOR_INLINE uint32_t vector_string_stop_bits(const char *bytes) {
    return vector_gather_bits(vector_mark_string_stops(vector_load_half(bytes, 0)),
                              vector_mark_string_stops(vector_load_half(bytes, 1)));
}
