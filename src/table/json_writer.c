#include "table/json_writer.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/numbers.h"
#include "base/unicode.h"
#include "base/units.h"

static bool is_plain(char byte) {
    return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\' && byte != '<';
}

// Terminals obey the control characters after ASCII too, so those are escaped as well.
static void append_special(const struct json_writer *json, int32_t codepoint) {
    struct buffer *out = json->out;
    if (codepoint == '"' || codepoint == '\\') {
        buffer_printf(out, "\\%c", codepoint);
    } else if (codepoint == '\n' || codepoint == '\t') {
        buffer_append(out, codepoint == '\n' ? TEXT("\\n") : TEXT("\\t"));
    } else if ((codepoint == '<' && !json->keeps_markup) || unicode_is_control(codepoint)) {
        buffer_printf(out, "\\u%04x", (unsigned)codepoint);
    } else {
        unicode_append(out, codepoint);
    }
}

static void append_string(const struct json_writer *json, struct text text) {
    struct buffer *out = json->out;
    buffer_append_byte(out, '"');
    while (text.length > 0) {
        size_t plain = 0;
        while (plain < text.length && is_plain(text.bytes[plain])) {
            plain++;
        }
        buffer_append(out, (struct text){text.bytes, plain});
        text = text_from(text, plain);
        if (text.length > 0) {
            append_special(json, unicode_next(&text));
        }
    }
    buffer_append_byte(out, '"');
}

static void append_key(const struct json_writer *json, const char *key) {
    struct buffer renamed = {0};
    if (json->duration_unit == UNIT_INSTRUCTIONS) {
        units_append_key(&renamed, key, json->duration_unit);
    }
    append_string(json, renamed.length > 0 ? buffer_text(&renamed) : text_of(key));
    buffer_free(&renamed);
}

static void start_line(struct json_writer *json) {
    buffer_printf(json->out, "\n%*s", (int)(2 * json->depth), "");
}

static void start_item(struct json_writer *json, const char *key) {
    bool is_spaced = json->indented_levels > 0;
    if (json->has_items) {
        buffer_append_byte(json->out, ',');
    }
    if (json->depth > 0 && json->depth <= json->indented_levels) {
        start_line(json);
    } else if (json->has_items && is_spaced) {
        buffer_append_byte(json->out, ' ');
    }
    if (key) {
        append_key(json, key);
        buffer_append(json->out, is_spaced ? TEXT(": ") : TEXT(":"));
    }
    json->has_items = json->depth > 0;
}

static void open_container(struct json_writer *json, const char *key, char opener) {
    start_item(json, key);
    buffer_append_byte(json->out, opener);
    json->depth++;
    json->has_items = false;
}

static void close_container(struct json_writer *json, char closer) {
    bool had_lines = json->has_items && json->depth <= json->indented_levels;
    json->depth--;
    if (had_lines) {
        start_line(json);
    }
    buffer_append_byte(json->out, closer);
    if (json->depth == 0 && json->indented_levels > 0) {
        buffer_append_byte(json->out, '\n');
    }
    json->has_items = json->depth > 0;
}

void json_open_object(struct json_writer *json, const char *key) {
    open_container(json, key, '{');
}

void json_close_object(struct json_writer *json) {
    close_container(json, '}');
}

void json_open_array(struct json_writer *json, const char *key) {
    open_container(json, key, '[');
}

void json_close_array(struct json_writer *json) {
    close_container(json, ']');
}

void json_write_literal(struct json_writer *json, const char *key, const char *literal) {
    start_item(json, key);
    buffer_append(json->out, text_of(literal));
}

void json_write_text(struct json_writer *json, const char *key, struct text text) {
    start_item(json, key);
    append_string(json, text);
}

void json_write_string(struct json_writer *json, const char *key, const char *string) {
    if (string) {
        json_write_text(json, key, text_of(string));
    } else {
        json_write_literal(json, key, "null");
    }
}

void json_write_integer(struct json_writer *json, const char *key, int64_t value) {
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRId64, value);
    json_write_literal(json, key, value == UNKNOWN ? "null" : digits);
}

void json_write_unsigned(struct json_writer *json, const char *key, uint64_t value) {
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRIu64, value);
    json_write_literal(json, key, digits);
}

void json_write_double(struct json_writer *json, const char *key, double value) {
    char digits[32];
    // Fifteen digits keep 0.1 short, and seventeen are always enough.
    snprintf(digits, sizeof digits, "%.15g", value);
    if (strtod(digits, NULL) != value) {
        snprintf(digits, sizeof digits, "%.17g", value);
    }
    json_write_literal(json, key, isfinite(value) ? digits : "null");
}

void json_write_boolean(struct json_writer *json, const char *key, bool value) {
    json_write_literal(json, key, value ? "true" : "false");
}
