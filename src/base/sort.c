#include "base/sort.h"

#include "base/memory.h"

enum {
    DIGIT_BITS = 11,
    DIGIT_VALUES = 1 << DIGIT_BITS,
    FEWEST_FOR_RADIX = 256,
};

ORDER_IF(is_smaller, uint64_t, *left < *right)

static void distribute(const int64_t *from, int64_t *to, size_t count, int shift) {
    size_t places[DIGIT_VALUES] = {0};
    for (size_t index = 0; index < count; index++) {
        places[(uint64_t)from[index] >> shift & (DIGIT_VALUES - 1)]++;
    }
    for (size_t digit = 0, place = 0; digit < DIGIT_VALUES; digit++) {
        size_t taken = places[digit];
        places[digit] = place;
        place += taken;
    }
    for (size_t index = 0; index < count; index++) {
        to[places[(uint64_t)from[index] >> shift & (DIGIT_VALUES - 1)]++] = from[index];
    }
}

void sort_integers(int64_t *values, size_t count) {
    if (count < FEWEST_FOR_RADIX) {
        sort_stable(values, count, sizeof *values, is_smaller);
        return;
    }
    uint64_t used_bits = 0;
    for (size_t index = 0; index < count; index++) {
        used_bits |= (uint64_t)values[index];
    }
    int64_t *spare = memory_resize(NULL, count, sizeof *spare);
    int64_t *sorted = values;
    for (int shift = 0; shift < 64 && used_bits >> shift; shift += DIGIT_BITS) {
        int64_t *target = sorted == values ? spare : values;
        distribute(sorted, target, count, shift);
        sorted = target;
    }
    if (sorted != values) {
        memcpy(values, sorted, count * sizeof *values);
    }
    memory_free(spare);
}
