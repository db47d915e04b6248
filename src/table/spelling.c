#include "table/spelling.h"

#include <inttypes.h>

#include "base/display.h"
#include "io/append.h"
#include "table/json_writer.h"

// Nearly all text is printable ASCII, which needs no decoding. There is no early exit, so that the
// compiler can test many bytes at once.
static bool is_plain(struct text text, bool is_json) {
    enum {
        BLOCK = 16
    };
    unsigned char has_odd = 0, has_special = 0;
    for (size_t done = 0; done < text.length; done += BLOCK) {
        unsigned char block[BLOCK];
        if (text.length - done >= BLOCK) {
            memcpy(block, text.bytes + done, BLOCK);
        } else {
            memcpy(memset(block, ' ', BLOCK), text.bytes + done, text.length - done);
        }
        for (size_t index = 0; index < BLOCK; index++) {
            has_odd |= (unsigned char)(block[index] - ' ') > '~' - ' ';
            has_special |= (block[index] == '"') | (block[index] == '\\') | (block[index] == '<');
        }
    }
    return !has_odd && !(is_json && has_special);
}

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
        if (is_plain(cell_text(cell), false)) {
            append_text(out, cell_text(cell));
        } else {
            display_append(out, cell_text(cell), SIZE_MAX);
        }
    }
}

static bool is_unknown(struct cell cell) {
    return cell.type == CELL_NULL || (cell.type == CELL_REAL && !isfinite(cell.real));
}

void cell_append_json(struct buffer *out, struct cell cell) {
    if (is_unknown(cell)) {
        APPEND(out, "null");
    } else if (cell.type != CELL_TEXT) {
        cell_append_shown(out, cell);
    } else if (is_plain(cell_text(cell), true)) {
        APPEND(out, "\"");
        append_text(out, cell_text(cell));
        APPEND(out, "\"");
    } else {
        json_write_text(&(struct json_writer){out}, NULL, cell_text(cell));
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
