// The form of a number: how many digits it has on each side of its point, and the byte after it.
//
// Measuring a value holds up the scanner, which cannot look at what follows until it has the
// length. But times and ids keep their form for thousands of records. Once a form is known, the
// processor goes on to the next value while it is still checking this one.
#pragma once

#include "io/json/value.h"
#include "io/json/vector.h"

enum {
    // Numbers of one length in a row before their form is learnt. A wrong guess costs more than a
    // right one saves, so those that often change, as durations do, should seldom get this far.
    FORM_STREAK = 16
};

// A zeroed form is not yet known.
struct form {
    char lowest[VECTOR_SIZE], spread[VECTOR_SIZE]; // a byte may be from lowest to lowest + spread
    struct json_value value;                       // the latest number
    uint32_t streak;
};

VECTOR_INLINE bool form_fits(const struct form *form, const char *at) {
    return form->streak == FORM_STREAK && vector_is_within(at, form->lowest, form->spread);
}

static inline void form_learn(struct form *form, const struct json_value *number) {
    for (uint32_t index = 0; index < VECTOR_SIZE; index++) {
        bool is_digit = index < number->length && index != number->whole_digits;
        form->lowest[index] = is_digit ? '0' : number->bytes[index];
        form->spread[index] = (char)(is_digit ? 9 : index <= number->length ? 0 : UINT8_MAX);
    }
    if (number->whole_digits > 1) { // JSON has no leading zeros
        form->lowest[0] = '1';
        form->spread[0] = 8;
    }
    form->value = *number;
}

// Takes note of a number that had to be measured. It is shorter than a vector.
static inline void form_observe(struct form *form, const struct json_value *number) {
    uint32_t is_alike = (number->length == form->value.length) & (form->streak < FORM_STREAK);
    form->streak = (form->streak + 1) * is_alike; // a branch here would be guessed badly
    form->value.length = number->length;
    if (form->streak == FORM_STREAK) {
        form_learn(form, number);
    }
}
