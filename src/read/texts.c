#include "read/texts.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/unicode.h"

bool matches_any(struct text text, bool (*matches)(struct text, struct text),
                 const char *const *strings) {
    while (*strings && !matches(text, text_of(*strings))) {
        strings++;
    }
    return *strings != NULL;
}

static string_id repair_and_intern(struct builder *builder, struct text bytes) {
    struct buffer repaired = {0};
    unicode_append_repaired(&repaired, bytes);
    string_id id = builder_string(builder, buffer_text(&repaired));
    buffer_free(&repaired);
    return id;
}

string_id intern_repaired(struct builder *builder, struct text bytes, int64_t offset) {
    if (unicode_is_valid(bytes)) {
        return builder_string(builder, bytes);
    }
    builder_report(builder, ISSUE_INVALID_UTF8, 1, offset);
    return repair_and_intern(builder, bytes);
}

string_id intern_repaired_quietly(struct builder *builder, struct text bytes) {
    return (unicode_is_valid(bytes) ? builder_string : repair_and_intern)(builder, bytes);
}

void spell_real(struct buffer *out, double value) {
    if (!isfinite(value)) {
        buffer_append(out, text_of(isnan(value) ? "NaN" : value > 0 ? "Infinity" : "-Infinity"));
        return;
    }
    char digits[32];
    // With 16, no integer that a double holds exactly gets an exponent.
    int precision = value == trunc(value) && fabs(value) < 0x1p53 ? 16 : 15;
    do {
        snprintf(digits, sizeof digits, "%.*g", precision++, value);
    } while (precision <= 17 && strtod(digits, NULL) != value);
    buffer_append(out, text_of(digits));
}
