#include "io/append.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define NUMBER_ROOM 32

// Up to here, every integer is a double.
#define EXACT_INTEGERS 0x1p53

// The three digits of each number below 1000, each padded to four bytes so that it is one load.
#define TEN(prefix)                                                                                \
    prefix "0", prefix "1", prefix "2", prefix "3", prefix "4", prefix "5", prefix "6",            \
        prefix "7", prefix "8", prefix "9"
#define HUNDRED(prefix)                                                                            \
    TEN(prefix "0"), TEN(prefix "1"), TEN(prefix "2"), TEN(prefix "3"), TEN(prefix "4"),           \
        TEN(prefix "5"), TEN(prefix "6"), TEN(prefix "7"), TEN(prefix "8"), TEN(prefix "9")
static const char triples[1001][4] = {HUNDRED("0"),
                                      HUNDRED("1"),
                                      HUNDRED("2"),
                                      HUNDRED("3"),
                                      HUNDRED("4"),
                                      HUNDRED("5"),
                                      HUNDRED("6"),
                                      HUNDRED("7"),
                                      HUNDRED("8"),
                                      HUNDRED("9"),
                                      ""};

static inline char *put_triple(char *at, uint64_t value) {
    memcpy(at, triples[value], 4);
    return at + 3;
}

static inline char *put_whole(char *at, uint64_t value) {
    uint16_t lower[6];
    size_t count = 0;
    for (; value >= 1000; value /= 1000) {
        lower[count++] = (uint16_t)(value % 1000);
    }
    size_t zeros = (size_t)(value < 100) + (size_t)(value < 10);
    memcpy(at, (const char *)triples + 4 * value + zeros, 4);
    at += 3 - zeros;
    while (count > 0) {
        at = put_triple(at, lower[--count]);
    }
    return at;
}

void append_integer(struct buffer *out, int64_t value) {
    char *at = append_room(out, NUMBER_ROOM);
    *at = '-';
    append_done(out, put_whole(at + (value < 0), value < 0 ? -(uint64_t)value : (uint64_t)value));
}

void append_thousandths(struct buffer *out, int64_t value) {
    char *at = put_whole(append_room(out, NUMBER_ROOM), (uint64_t)value / 1000);
    uint64_t fraction = (uint64_t)value % 1000;
    *at = '.';
    append_done(out, fraction == 0 ? at : put_triple(at + 1, fraction));
}

void append_millionths(struct buffer *out, int64_t value) {
    char *at = put_whole(append_room(out, NUMBER_ROOM), (uint64_t)value / 1000000);
    uint64_t fraction = (uint64_t)value % 1000000;
    *at = '.';
    append_done(
        out, fraction == 0 ? at : put_triple(put_triple(at + 1, fraction / 1000), fraction % 1000));
}

void append_double(struct buffer *out, double value) {
    if (fabs(value) < EXACT_INTEGERS && value == trunc(value)) {
        append_integer(out, (int64_t)value);
    } else {
        append_general(out, value);
    }
}

// Fifteen digits keep 0.1 short, and seventeen are always enough.
void append_general(struct buffer *out, double value) {
    char *at = append_room(out, NUMBER_ROOM);
    int length = snprintf(at, NUMBER_ROOM, "%.15g", value);
    if (strtod(at, NULL) != value) {
        length = snprintf(at, NUMBER_ROOM, "%.17g", value);
    }
    append_done(out, at + length);
}
