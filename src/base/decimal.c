#include "base/decimal.h"

#include <ctype.h>

// Any exponent beyond this overflows or vanishes, so larger ones need not be told apart.
#define LARGEST_EXPONENT ((int64_t)1 << 40)

struct decimal {
    bool is_negative;
    struct text whole, fraction;
    int64_t exponent;
};

static bool take_byte(struct text *text, char byte) {
    bool is_next = text->length && text->bytes[0] == byte;
    *text = text_from(*text, is_next);
    return is_next;
}

// Returns whether the sign, if any, is a minus.
static bool take_sign(struct text *text) {
    return !take_byte(text, '+') && take_byte(text, '-');
}

static struct text take_digits(struct text *text) {
    struct text digits = {text->bytes, 0};
    while (digits.length < text->length && is_digit(digits.bytes[digits.length])) {
        digits.length++;
    }
    *text = text_from(*text, digits.length);
    return digits;
}

static bool take_exponent(struct text *text, int64_t *exponent) {
    bool is_negative = take_sign(text);
    struct text digits = take_digits(text);
    for (size_t index = 0; index < digits.length && *exponent < LARGEST_EXPONENT; index++) {
        *exponent = *exponent * 10 + (digits.bytes[index] - '0');
    }
    *exponent = is_negative ? -*exponent : *exponent;
    return digits.length > 0;
}

static bool split(struct text text, struct decimal *decimal) {
    *decimal = (struct decimal){.is_negative = take_sign(&text)};
    decimal->whole = take_digits(&text);
    if (take_byte(&text, '.')) {
        decimal->fraction = take_digits(&text);
    }
    if ((take_byte(&text, 'e') || take_byte(&text, 'E')) &&
        !take_exponent(&text, &decimal->exponent)) {
        return false;
    }
    return text.length == 0 && decimal->whole.length + decimal->fraction.length > 0;
}

// Digits are numbered from the first, ignoring the point. Beyond either end they are zero.
static int digit_at(const struct decimal *decimal, int64_t position) {
    size_t index = (size_t)position;
    if (position < 0 || index >= decimal->whole.length + decimal->fraction.length) {
        return 0;
    }
    return index < decimal->whole.length
               ? decimal->whole.bytes[index] - '0'
               : decimal->fraction.bytes[index - decimal->whole.length] - '0';
}

// Half up means towards positive infinity, so that shifting a trace never changes its durations.
static bool rounds_away_from_zero(const struct decimal *decimal, int64_t kept, int64_t count) {
    int first_dropped = digit_at(decimal, kept);
    if (first_dropped != 5 || !decimal->is_negative) {
        return first_dropped >= 5;
    }
    for (int64_t position = kept + 1; position < count; position++) {
        if (digit_at(decimal, position) != 0) {
            return true;
        }
    }
    return false;
}

enum decimal_status decimal_parse(struct text text, int scale, int64_t *result) {
    struct decimal decimal;
    if (!split(text, &decimal)) {
        return DECIMAL_NOT_A_NUMBER;
    }
    int64_t count = (int64_t)(decimal.whole.length + decimal.fraction.length);
    int64_t kept = (int64_t)decimal.whole.length + decimal.exponent + scale;
    int64_t magnitude = 0;
    bool overflows = false;
    for (int64_t position = 0; position < kept && !overflows && (position < count || magnitude);
         position++) {
        overflows = __builtin_mul_overflow(magnitude, 10, &magnitude) ||
                    __builtin_add_overflow(magnitude, digit_at(&decimal, position), &magnitude);
    }
    if (overflows ||
        __builtin_add_overflow(magnitude, (int)rounds_away_from_zero(&decimal, kept, count),
                               &magnitude)) {
        *result = decimal.is_negative ? -INT64_MAX : INT64_MAX;
        return DECIMAL_TOO_LARGE;
    }
    *result = decimal.is_negative ? -magnitude : magnitude;
    return DECIMAL_OK;
}

static inline bool parse_in_base(struct text digits, int base, uint64_t *result) {
    uint64_t sum = 0;
    *result = 0;
    for (size_t index = 0; index < digits.length; index++) {
        char byte = digits.bytes[index];
        if (!is_digit(byte) && !(base == 16 && isxdigit((unsigned char)byte))) {
            return false;
        }
        int digit = is_digit(byte) ? byte - '0' : tolower(byte) - 'a' + 10;
        if (__builtin_mul_overflow(sum, base, &sum) || __builtin_add_overflow(sum, digit, &sum)) {
            return false;
        }
    }
    *result = sum;
    return digits.length > 0;
}

bool decimal_parse_unsigned(struct text text, uint64_t *result) {
    return text_starts_with(text, TEXT("0x")) || text_starts_with(text, TEXT("0X"))
               ? parse_in_base(text_from(text, 2), 16, result)
               : parse_in_base(text, 10, result);
}

bool decimal_parse_integer(struct text text, int64_t *result) {
    bool is_negative = take_byte(&text, '-');
    uint64_t magnitude;
    return parse_in_base(text, 10, &magnitude) &&
           !__builtin_mul_overflow(magnitude, is_negative ? -1 : 1, result);
}
