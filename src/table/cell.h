// A value whose type is known only when it is read, and its spelling in each format.
#pragma once

#include "base/numbers.h"
#include "base/text.h"

enum cell_type {
    CELL_NULL,
    CELL_INTEGER,
    CELL_FLAG, // an integer that is 0 or 1
    CELL_REAL,
    CELL_TEXT,
};

// It is 16 bytes, so that it is returned in registers.
struct cell {
    enum cell_type type;
    uint32_t length;
    union {
        int64_t integer;
        double real;
        const char *bytes; // valid UTF-8
    };
};

#define NULL_CELL ((struct cell){CELL_NULL})

static inline struct cell cell_of_integer(int64_t integer) {
    return (struct cell){CELL_INTEGER, .integer = integer};
}

static inline struct cell cell_of_flag(bool flag) {
    return (struct cell){CELL_FLAG, .integer = flag};
}

static inline struct cell cell_of_text(struct text text) {
    return (struct cell){CELL_TEXT, (uint32_t)text.length, .bytes = text.bytes};
}

// These four give NULL for the model's ways of saying unknown.
static inline struct cell cell_of_figure(int64_t figure) {
    return figure == UNKNOWN ? NULL_CELL : cell_of_integer(figure);
}

static inline struct cell cell_of_index(uint32_t index) {
    return index == UINT32_MAX ? NULL_CELL : cell_of_integer(index);
}

static inline struct cell cell_of_real(double real) {
    return isnan(real) ? NULL_CELL : (struct cell){CELL_REAL, .real = real};
}

static inline struct cell cell_of_known_text(struct text text) {
    return text.length == 0 ? NULL_CELL : cell_of_text(text);
}

static inline struct text cell_text(struct cell cell) {
    return (struct text){cell.bytes, cell.length};
}

// Like those of io/append.h, these leave no NUL after the bytes.
void cell_append_json(struct buffer *out, struct cell cell);

// `is_shown` escapes control characters, for when a terminal is reading.
void cell_append_csv(struct buffer *out, struct cell cell, bool is_shown);

// For a terminal: escaped, and never cut.
void cell_append_shown(struct buffer *out, struct cell cell);
