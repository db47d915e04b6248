#include "base/units.h"

#include <inttypes.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>

#include "base/numbers.h"

static const struct figure unknown = {"unknown"};

// `units` grow by a factor of 1000, and end with NULL.
static struct figure scale(int64_t amount, const char *const *units) {
    if (amount == UNKNOWN) {
        return unknown;
    }
    double value = (double)amount;
    const char *const *unit = units;
    for (; fabs(value) >= 999.5 && unit[1]; unit++) {
        value /= 1000;
    }
    int decimals = unit == units ? 0 : (fabs(value) < 99.95) + (fabs(value) < 9.995);
    struct figure figure;
    snprintf(figure.text, sizeof figure.text, "%.*f %s", decimals, value, *unit);
    return figure;
}

struct figure units_duration(int64_t ns) {
    static const char *const units[] = {"ns", "µs", "ms", "s", NULL};
    return scale(ns, units);
}

struct figure units_bytes(int64_t bytes) {
    static const char *const units[] = {"B", "kB", "MB", "GB", "TB", NULL};
    return scale(bytes, units);
}

struct figure units_exact_time(int64_t ns) {
    int places = ns >= SECOND ? 9 : ns >= MILLISECOND || ns == 0 ? 6 : 3;
    int64_t unit = places == 9 ? SECOND : places == 6 ? MILLISECOND : MICROSECOND;
    struct figure figure;
    int length = snprintf(figure.text, sizeof figure.text, "%" PRId64 ".%0*" PRId64, ns / unit,
                          places, ns % unit);
    while (figure.text[length - 1] == '0') {
        length--;
    }
    length -= figure.text[length - 1] == '.';
    snprintf(figure.text + length, sizeof figure.text - (size_t)length,
             places == 9   ? "s"
             : places == 6 ? "ms"
                           : "us");
    return figure;
}

struct figure units_count(int64_t count) {
    if (count == UNKNOWN) {
        return unknown;
    }
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRId64, count);
    struct figure figure = {0};
    char *next = figure.text;
    for (int index = 0; index < length; index++) {
        if (index > (count < 0) && (length - index) % 3 == 0) {
            *next++ = ',';
        }
        *next++ = digits[index];
    }
    return figure;
}

struct figure units_share(double share) {
    if (isnan(share)) {
        return unknown;
    }
    if (share > 0 && share < 0.0005) {
        return (struct figure){"<0.1%"};
    }
    struct figure figure;
    snprintf(figure.text, sizeof figure.text, "%.1f%%", share * 100);
    return figure;
}

struct figure units_spell(int64_t amount, enum unit unit) {
    static const char *const instructions[] = {"instr", "k instr", "M instr", "G instr", NULL};
    struct figure figure;
    switch (unit) {
    case UNIT_NUMBER:
        snprintf(figure.text, sizeof figure.text, "%" PRId64, amount);
        return figure;
    case UNIT_BYTES:
        return units_bytes(amount);
    case UNIT_DURATION:
        return units_duration(amount);
    case UNIT_TIME:
        return units_exact_time(amount);
    case UNIT_INSTRUCTIONS:
        return scale(amount, instructions);
    default:
        return units_count(amount);
    }
}

enum unit units_resolve(enum unit unit, enum unit duration_unit) {
    if (duration_unit != UNIT_INSTRUCTIONS) {
        return unit;
    }
    return unit == UNIT_DURATION ? UNIT_INSTRUCTIONS
           : unit == UNIT_TIME   ? UNIT_INSTRUCTIONS_FROM_START
                                 : unit;
}

void units_append_key(struct buffer *out, const char *key, enum unit duration_unit) {
    struct text name = text_of(key);
    bool is_renamed = duration_unit == UNIT_INSTRUCTIONS && text_ends_with(name, TEXT("_ns"));
    name.length -= is_renamed ? strlen("ns") : 0;
    buffer_append(out, name);
    buffer_append(out, is_renamed ? TEXT("instructions") : TEXT(""));
}
