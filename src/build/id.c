#include "build/id.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/decimal.h"
#include "base/numbers.h"

event_id id_of_number(struct strings *texts, uint64_t number) {
    if (number < ID_TEXT_BIT) {
        return number;
    }
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRIu64, number);
    return ID_TEXT_BIT | strings_intern(texts, text_of(digits));
}

event_id id_of_text(struct strings *texts, struct text text) {
    uint64_t number;
    if (decimal_parse_unsigned(text, &number)) {
        return id_of_number(texts, number);
    }
    return ID_TEXT_BIT | strings_intern(texts, text);
}

void id_append(const struct strings *texts, event_id id, struct buffer *out) {
    if (id_is_text(id)) {
        buffer_append(out, strings_text(texts, (string_id)id));
    } else if (id != NO_ID) {
        buffer_printf(out, "%" PRIu64, id);
    }
}

int id_compare(const struct strings *texts, event_id left, event_id right) {
    if (id_is_text(left) && id_is_text(right)) {
        return text_compare(strings_text(texts, (string_id)left),
                            strings_text(texts, (string_id)right));
    }
    return COMPARE(left, right);
}
