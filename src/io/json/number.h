// JSON values as numbers. Producers also write numbers in quotes, so strings are read too.
// Where the vector scanner has measured a number, its digits are converted eight at a time;
// base/decimal.h is the plain twin.
#pragma once

#include "base/decimal.h"
#include "io/json/value.h"

// The most digits before the point that `whole_digits` may claim.
#define JSON_FAST_DIGITS 16

// Converts 1 to 8 digits. It reads eight bytes, which the padding of a chunk allows.
static inline uint64_t json_convert_eight_digits(const char *digits, unsigned count) {
    uint64_t lanes;
    memcpy(&lanes, digits, sizeof lanes);
    lanes = (lanes << (8 * (8 - count))) & 0x0F0F0F0F0F0F0F0FU;
    lanes = (lanes * 10 + (lanes >> 8)) & 0x00FF00FF00FF00FFU;
    lanes = (lanes * 100 + (lanes >> 16)) & 0x0000FFFF0000FFFFU;
    return (lanes * 10000 + (lanes >> 32)) & 0xFFFFFFFFU;
}

static inline uint64_t json_convert_whole_digits(const struct json_value *value) {
    unsigned count = value->whole_digits;
    if (count <= 8) {
        return json_convert_eight_digits(value->bytes, count);
    }
    return json_convert_eight_digits(value->bytes, count - 8) * 100000000 +
           json_convert_eight_digits(value->bytes + count - 8, 8);
}

static inline bool json_is_measured_integer(const struct json_value *value) {
    return value->whole_digits != 0 && value->whole_digits == value->length;
}

static inline bool json_unsigned(const struct json_value *value, uint64_t *result) {
    if (json_is_measured_integer(value)) {
        *result = json_convert_whole_digits(value);
        return true;
    }
    return decimal_parse_unsigned(json_source_text(value), result);
}

static inline bool json_integer(const struct json_value *value, int64_t *result) {
    if (json_is_measured_integer(value)) {
        *result = (int64_t)json_convert_whole_digits(value);
        return true;
    }
    return decimal_parse_integer(json_source_text(value), result);
}

// Converts the digits after a point, of which there is at least one.
static inline unsigned json_convert_thousandths(const char *digits, unsigned count) {
    unsigned thousandths = 100U * (digits[0] & 0x0F);
    thousandths += count > 1 ? 10U * (digits[1] & 0x0F) : 0;
    thousandths += count > 2 ? digits[2] & 0x0F : 0;
    return thousandths + (count > 3 && digits[3] >= '5');
}

// The value times 1000, rounded half up: microseconds as nanoseconds.
static inline enum decimal_status json_thousandths(const struct json_value *value,
                                                   int64_t *result) {
    if (value->whole_digits == 0) {
        return decimal_parse(json_source_text(value), 3, result);
    }
    uint64_t scaled = json_convert_whole_digits(value) * 1000;
    if (value->length > value->whole_digits) {
        scaled += json_convert_thousandths(value->bytes + value->whole_digits + 1,
                                           value->length - value->whole_digits - 1);
    }
    *result = scaled > INT64_MAX ? INT64_MAX : (int64_t)scaled;
    return scaled > INT64_MAX ? DECIMAL_TOO_LARGE : DECIMAL_OK;
}

// Fails unless the whole value is a number. The result may be NaN or infinite.
bool json_double(const struct json_value *value, double *result);
