#include "table/cell.h"

#include "base/display.h"
#include "io/append.h"
#include "table/table.h"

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

void cell_append_csv(struct buffer *out, struct cell cell, bool is_shown) {
    if (cell.type == CELL_TEXT) {
        table_write_csv_text(out, cell_text(cell), is_shown);
    } else if (!is_unknown(cell)) {
        cell_append_shown(out, cell);
    }
}
