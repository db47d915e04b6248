// The one description of a table. Text, JSON, CSV, SQL, the columns of a .weft file, the page's
// types and the manual's lists of keys all come from it. A column points into the row's own struct,
// so nothing is copied to describe it.
#pragma once

#include "base/array.h"
#include "base/cell.h"
#include "base/units.h"

// How a member is stored.
enum column_type {
    COLUMN_INTEGER, // signed, of any width
    COLUMN_UNSIGNED,
    COLUMN_REAL,      // a double
    COLUMN_FLAG,      // a bool, or the bits of an integer that `mask` selects
    COLUMN_TEXT,      // a struct text, which a narrow terminal may shorten
    COLUMN_WORD,      // a const char *
    COLUMN_STRING,    // a string_id
    COLUMN_CHOICE,    // an enum, whose words are in `choices`
    COLUMN_CELL,      // a struct cell
    COLUMN_ROW,       // an index into the model's table `target`
    COLUMN_RUN,       // the same, but it may also be that table's end
    COLUMN_ARGUMENTS, // one of the model's lists of arguments
    COLUMN_EVENT,     // a span's 32-bit index, written as the report's page numbers that span
    // These hold rows that `row_type` describes.
    COLUMN_RECORD,  // one row, as a struct
    COLUMN_POINTER, // one row, as a pointer that may be NULL
    COLUMN_ARRAY,   // an ARRAY of rows
    COLUMN_TABLE,   // a struct table
};

struct table;

struct column {
    // The key in JSON, CSV and files. It never changes, since scripts and files outlive the
    // structs. Without one, a record's members are written among its parent's, the only column of a
    // row is written as a bare value, and any other column is for text alone.
    const char *name;
    size_t offset, size; // of the member in its row
    enum column_type type;
    enum unit unit;
    const char *meaning; // a line of documentation
    // It may be null: UNKNOWN, NaN, NULL, a text with no bytes, or NO_INDEX if it has 32 bits.
    bool is_optional;
    bool may_be_absent; // some tables lack it; and unless it is optional, JSON omits its nulls

    const char *heading;     // in text; NULL leaves it out
    unsigned dispensability; // a narrow terminal drops the highest first, and never 0

    int64_t least, most; // what a file may hold in an integer, unless both are 0
    uint32_t mask;
    unsigned target; // an enum table_id
    const char *const *choices;
    size_t choice_count;
    const struct table_type *row_type;
    // Gives the cell of a column that no member holds. `type` then says which kind of cell it is.
    struct cell (*compute)(const struct table *table, size_t row);

    // For the columns of a view, which is a table of the model as SQL shows it. See model/schema.h.
    const char *path; // the stored column that it shows: "name", or "label.name" in another row
    bool is_owner;    // it refers to the row of `target` whose run of rows holds this one
    bool is_ordered;  // it never falls among the rows of one owner
};

struct table_type {
    const char *name;    // in snake case; the page's type has it in Pascal case
    const char *meaning; // what one row is
    const struct column *columns;
    size_t column_count, row_size;
    bool is_mapping; // a row is a key and a value, and JSON has them all as one object
};

#define TABLE_TYPE(tag, type_name, column_array, type_meaning)                                     \
    {                                                                                              \
        .name = (type_name), .meaning = (type_meaning), .columns = (column_array),                 \
        .column_count = COUNT_OF(column_array), .row_size = sizeof(struct tag)                     \
    }

// The type of an array whose items are bare values. After its meaning comes an AS_ macro.
#define VALUE_TYPE(c_type, type_name, type_meaning, ...)                                           \
    {                                                                                              \
        .name = (type_name), .meaning = (type_meaning),                                            \
        .columns = &(const struct column){.size = sizeof(c_type), __VA_ARGS__}, .column_count = 1, \
        .row_size = sizeof(c_type)                                                                 \
    }

// A column for a member of `struct tag`. After its meaning come one AS_ macro and any other fields:
//     COLUMN_OF(top_row, self_ns, "time outside its children", AS_DURATION, HEADED("self", 0))
#define NAMED_COLUMN(key, tag, member, column_meaning, ...)                                        \
    {                                                                                              \
        .name = (key), .offset = offsetof(struct tag, member),                                     \
        .size = sizeof(((struct tag *)0)->member), .meaning = (column_meaning), __VA_ARGS__        \
    }

// The same, named after its member.
#define COLUMN_OF(tag, member, ...) NAMED_COLUMN(#member, tag, member, __VA_ARGS__)

#define COMPUTED_COLUMN(key, function, column_meaning, ...)                                        \
    { .name = (key), .compute = (function), .meaning = (column_meaning), __VA_ARGS__ }

// Writes the members of a struct, or of the one that a pointer leads to, among those of this row.
#define COLUMNS_OF(tag, member, kind) NAMED_COLUMN(NULL, tag, member, NULL, kind)

#define AS_NUMBER .type = COLUMN_INTEGER
#define AS_COUNT .type = COLUMN_INTEGER, .unit = UNIT_ITEMS
#define AS_DURATION .type = COLUMN_INTEGER, .unit = UNIT_DURATION
#define AS_WIDE_DURATION .type = COLUMN_UNSIGNED, .unit = UNIT_DURATION, .is_optional = true
#define AS_TIME .type = COLUMN_INTEGER, .unit = UNIT_TIME
#define AS_CYCLES .type = COLUMN_INTEGER, .unit = UNIT_CYCLES
#define AS_BYTES .type = COLUMN_INTEGER, .unit = UNIT_BYTES
#define AS_UNSIGNED .type = COLUMN_UNSIGNED
#define AS_REAL .type = COLUMN_REAL
#define AS_SHARE .type = COLUMN_REAL, .unit = UNIT_SHARE
#define AS_BIT(bit) .type = COLUMN_FLAG, .mask = (bit)
#define AS_FLAG AS_BIT(1)
#define AS_TEXT .type = COLUMN_TEXT
#define AS_WORD .type = COLUMN_WORD
#define AS_STRING .type = COLUMN_STRING
#define AS_CHOICE(words) .type = COLUMN_CHOICE, .choices = (words), .choice_count = COUNT_OF(words)
#define AS_CELL .type = COLUMN_CELL
#define AS_EVENT .type = COLUMN_EVENT, .is_optional = true
#define AS_RECORD(rows) .type = COLUMN_RECORD, .row_type = &(rows)
#define AS_POINTER(rows) .type = COLUMN_POINTER, .row_type = &(rows)
#define AS_ARRAY(rows) .type = COLUMN_ARRAY, .row_type = &(rows)
#define AS_TABLE(rows) .type = COLUMN_TABLE, .row_type = &(rows)

#define OR_NULL .is_optional = true
#define OR_ABSENT .may_be_absent = true
#define HEADED(text, dispensable) .heading = (text), .dispensability = (dispensable)

static inline bool column_holds_rows(const struct column *column) {
    return column->row_type != NULL;
}

static inline bool column_holds_text(const struct column *column) {
    return column->type == COLUMN_TEXT || column->type == COLUMN_WORD ||
           column->type == COLUMN_STRING || column->type == COLUMN_CHOICE;
}

// What stands for no value in an optional column, as column_get gives it.
static inline int64_t column_none(const struct column *column) {
    return column->size == sizeof(int64_t) ? UNKNOWN : -1;
}

static inline bool column_is_none(const struct column *column, int64_t value) {
    return column->is_optional && value == column_none(column);
}

// Any member of up to 64 bits, as an integer.
static inline int64_t column_get(const struct column *column, const void *row) {
    const unsigned char *member = (const unsigned char *)row + column->offset;
    int64_t value = *member;
    if (column->size == sizeof(int64_t)) {
        memcpy(&value, member, sizeof value);
    } else if (column->size == sizeof(uint32_t)) {
        uint32_t narrow;
        memcpy(&narrow, member, sizeof narrow);
        bool is_signed =
            column->type == COLUMN_INTEGER || (column->is_optional && narrow == NO_INDEX);
        value = is_signed ? (int64_t)(int32_t)narrow : (int64_t)narrow;
    }
    return column->type == COLUMN_FLAG ? (value & column->mask) != 0 : value;
}

// A flag can only be raised, so its row must have started as zeros.
static inline void column_set(const struct column *column, void *row, int64_t value) {
    unsigned char *member = (unsigned char *)row + column->offset;
    if (column->size == sizeof(int64_t)) {
        memcpy(member, &value, sizeof value);
        return;
    }
    uint32_t narrow = (uint32_t)value;
    if (column->type == COLUMN_FLAG) {
        *member |= (unsigned char)(value ? column->mask : 0);
    } else if (column->size == sizeof narrow) {
        memcpy(member, &narrow, sizeof narrow);
    } else {
        *member = (unsigned char)narrow;
    }
}

static inline double real_of_bits(int64_t bits) {
    double real;
    memcpy(&real, &bits, sizeof real);
    return real;
}
