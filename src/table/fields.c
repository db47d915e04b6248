#include "table/fields.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

struct fields fields_begin(struct buffer *out, bool is_json, const char *opening) {
    struct fields fields = {.json = {.out = out, .keeps_markup = true}, .is_json = is_json};
    if (is_json) {
        json_open_object(&fields.json, NULL);
    } else {
        buffer_append(out, text_of(opening));
    }
    return fields;
}

void fields_end(struct fields *fields) {
    if (fields->is_json) {
        json_close_object(&fields->json);
    }
    buffer_append_byte(fields->json.out, '\n');
}

// Writes the key if this is text, and returns the one that the JSON writer should be given.
static const char *begin_field(struct fields *fields, const char *key) {
    if (!fields->is_json) {
        buffer_printf(fields->json.out, " %s=", key);
    }
    return fields->is_json ? key : NULL;
}

void fields_cell(struct fields *fields, const char *key, struct cell cell) {
    json_write_cell(&fields->json, begin_field(fields, key), cell);
}

void fields_signed(struct fields *fields, const char *key, int64_t value) {
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRId64, value);
    json_write_literal(&fields->json, begin_field(fields, key), digits);
}

// The fewest decimal places that read back exactly, and never an exponent.
void fields_double(struct fields *fields, const char *key, double value) {
    if (fields->is_json || !isfinite(value)) {
        fields_cell(fields, key, cell_of_real(value));
        return;
    }
    struct buffer digits = {0};
    for (int places = 0; digits.length == 0 || strtod(digits.bytes, NULL) != value; places++) {
        digits.length = 0;
        buffer_printf(&digits, "%.*f", places, value);
    }
    json_write_literal(&fields->json, begin_field(fields, key), digits.bytes);
    buffer_free(&digits);
}

void fields_word(struct fields *fields, const char *key, const char *word) {
    if (fields->is_json) {
        json_write_string(&fields->json, key, word);
    } else {
        json_write_literal(&fields->json, begin_field(fields, key), word ? word : "none");
    }
}
