// A value whose type is known only when it is read.
#pragma once

#include "base/numbers.h"
#include "base/text.h"

enum cell_type {
    CELL_NULL,
    CELL_INTEGER,
    CELL_UNSIGNED, // the integer's bits, read as unsigned
    CELL_FLAG,     // an integer that is 0 or 1
    CELL_REAL,
    CELL_TEXT,
};

// It is 16 bytes, so that it is returned in registers.
struct cell {
    enum cell_type type;
    uint32_t length; // of a text
    union {
        int64_t integer;
        double real;
        const char *bytes;
    };
};

#define NULL_CELL ((struct cell){.type = CELL_NULL})

static inline struct cell cell_of_integer(int64_t integer) {
    return (struct cell){.type = CELL_INTEGER, .integer = integer};
}

static inline struct cell cell_of_unsigned(uint64_t integer) {
    return (struct cell){.type = CELL_UNSIGNED, .integer = (int64_t)integer};
}

static inline struct cell cell_of_flag(bool flag) {
    return (struct cell){.type = CELL_FLAG, .integer = flag};
}

static inline struct cell cell_of_text(struct text text) {
    return (struct cell){.type = CELL_TEXT, .length = (uint32_t)text.length, .bytes = text.bytes};
}

// These five give a null cell for the ways in which the model says "unknown".
static inline struct cell cell_of_figure(int64_t figure) {
    return figure == UNKNOWN ? NULL_CELL : cell_of_integer(figure);
}

static inline struct cell cell_of_index(uint32_t index) {
    return index == UINT32_MAX ? NULL_CELL : cell_of_integer(index);
}

static inline struct cell cell_of_real(double real) {
    return isnan(real) ? NULL_CELL : (struct cell){.type = CELL_REAL, .real = real};
}

static inline struct cell cell_of_known_text(struct text text) {
    return text.length == 0 ? NULL_CELL : cell_of_text(text);
}

static inline struct cell cell_of_word(const char *word) {
    return word ? cell_of_text(text_of(word)) : NULL_CELL;
}

// UNKNOWN unless the cell holds an integer.
static inline int64_t cell_integer(struct cell cell) {
    return cell.type == CELL_INTEGER ? cell.integer : UNKNOWN;
}

// Empty unless the cell holds text.
static inline struct text cell_text(struct cell cell) {
    return cell.type == CELL_TEXT ? (struct text){cell.bytes, cell.length} : TEXT("");
}
