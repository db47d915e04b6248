#include "table/spelling.h"

#include <inttypes.h>

#include "base/display.h"
#include "base/unicode.h"
#include "io/append.h"

void cell_append_shown(struct buffer *out, struct cell cell) {
    switch (cell.type) {
    case CELL_NULL:
        APPEND(out, "-");
        break;
    case CELL_INTEGER:
        append_integer(out, cell.integer);
        break;
    case CELL_UNSIGNED:
        buffer_printf(out, "%" PRIu64, (uint64_t)cell.integer);
        break;
    case CELL_FLAG:
        append_text(out, cell.integer ? TEXT("true") : TEXT("false"));
        break;
    case CELL_REAL:
        if (isfinite(cell.real)) {
            append_double(out, cell.real);
        } else {
            append_text(out, cell.real > 0 ? TEXT("Infinity") : TEXT("-Infinity"));
        }
        break;
    case CELL_TEXT:
        if (display_is_plain(cell_text(cell), false)) {
            append_text(out, cell_text(cell));
        } else {
            display_append(out, cell_text(cell), SIZE_MAX);
        }
    }
}

// Terminals obey the control characters after ASCII too, so those are escaped as well.
static void append_json_character(struct buffer *out, int32_t codepoint, bool keeps_markup) {
    if (codepoint == '"' || codepoint == '\\') {
        append_text(out, codepoint == '"' ? TEXT("\\\"") : TEXT("\\\\"));
    } else if (codepoint == '\n' || codepoint == '\t') {
        append_text(out, codepoint == '\n' ? TEXT("\\n") : TEXT("\\t"));
    } else if ((codepoint == '<' && !keeps_markup) || unicode_is_control(codepoint)) {
        buffer_printf(out, "\\u%04x", (unsigned)codepoint);
    } else {
        unicode_append(out, codepoint);
    }
}

static bool is_plain_in_json(char byte) {
    return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\' && byte != '<';
}

void append_json_string(struct buffer *out, struct text text, bool keeps_markup) {
    APPEND(out, "\"");
    for (size_t plain = display_is_plain(text, true) ? text.length : 0; text.length > 0;
         plain = 0) {
        while (plain < text.length && is_plain_in_json(text.bytes[plain])) {
            plain++;
        }
        append_text(out, (struct text){text.bytes, plain});
        text = text_from(text, plain);
        if (text.length > 0) {
            append_json_character(out, unicode_next(&text), keeps_markup);
        }
    }
    APPEND(out, "\"");
}

static bool is_unknown(struct cell cell) {
    return cell.type == CELL_NULL || (cell.type == CELL_REAL && !isfinite(cell.real));
}

void cell_append_json(struct buffer *out, struct cell cell) {
    if (is_unknown(cell)) {
        APPEND(out, "null");
    } else if (cell.type != CELL_TEXT) {
        cell_append_shown(out, cell);
    } else {
        append_json_string(out, cell_text(cell), false);
    }
}

static bool holds_any(struct text text, const char *bytes) {
    for (; *bytes; bytes++) {
        if (memchr(text.bytes, *bytes, text.length)) {
            return true;
        }
    }
    return false;
}

// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
static bool looks_like_formula(struct text text) {
    struct text trimmed = text_trim(text);
    return holds_any((struct text){text.bytes, 1}, "\t\r\n") ||
           (trimmed.length > 0 && holds_any((struct text){trimmed.bytes, 1}, "=+-@"));
}

static void write_csv_text(struct buffer *out, struct text text) {
    if (text.length == 0) {
        return;
    }
    // Some spreadsheets split at semicolons and tabs too.
    struct text quote = holds_any(text, "\",;\t\r\n") ? TEXT("\"") : TEXT("");
    buffer_append(out, quote);
    buffer_append(out, looks_like_formula(text) ? TEXT("'") : TEXT(""));
    for (const char *mark; (mark = memchr(text.bytes, '"', text.length));) {
        buffer_append(out, text_between(text.bytes, mark + 1));
        buffer_append_byte(out, '"');
        text = text_between(mark + 1, text_end(text));
    }
    buffer_append(out, text);
    buffer_append(out, quote);
}

void cell_append_csv(struct buffer *out, struct cell cell, bool is_shown) {
    if (cell.type == CELL_TEXT && is_shown) {
        struct buffer escaped = {0};
        display_append(&escaped, cell_text(cell), SIZE_MAX);
        write_csv_text(out, buffer_text(&escaped));
        buffer_free(&escaped);
    } else if (cell.type == CELL_TEXT) {
        write_csv_text(out, cell_text(cell));
    } else if (!is_unknown(cell)) {
        cell_append_shown(out, cell);
    }
}
