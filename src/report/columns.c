// Encodes columns. Integers take as few bytes as they need, so that deflate has less to do.
#include "report/columns.h"

#include <assert.h>

#define LONGEST_INTEGER_BYTES 10

static uint64_t magnitude_of(int64_t value) {
    return value < 0 ? -(uint64_t)value : (uint64_t)value;
}

// Seven bits a byte, lowest first; the top bit says that more follow. The very first is the sign.
static char *put_integer(char *cursor, int64_t value) {
    uint64_t magnitude = magnitude_of(value);
    unsigned byte = (unsigned)(magnitude & 0x3F) << 1 | (value < 0);
    for (magnitude >>= 6; magnitude != 0; magnitude >>= 7) {
        *cursor++ = (char)(byte | 0x80);
        byte = magnitude & 0x7F;
    }
    *cursor++ = (char)byte;
    return cursor;
}

static void write_integer(struct buffer *block, int64_t value) {
    char bytes[LONGEST_INTEGER_BYTES];
    buffer_append(block, text_between(bytes, put_integer(bytes, value)));
}

static void write_text(struct buffer *block, struct text text) {
    write_integer(block, (int64_t)text.length);
    buffer_append(block, text);
}

// The length of the values lets a reader pass over a column that it does not need. Frees them.
static void write_column(struct buffer *block, const char *name, enum encoding encoding,
                         size_t count, struct buffer *values) {
    write_text(block, text_of(name));
    write_integer(block, encoding);
    write_integer(block, (int64_t)count);
    write_text(block, buffer_text(values));
    buffer_free(values);
}

static int bit_length(int64_t value) {
    return 64 - __builtin_clzll(magnitude_of(value) | 1);
}

// One huge value would spoil every sum after it, so a column that has one is never differenced.
static bool differences_are_better(const int64_t *values, size_t count) {
    int64_t saved_bits = 0;
    int64_t previous = 0;
    for (size_t index = 0; index < count; index++) {
        if (magnitude_of(values[index]) > (uint64_t)COLUMNS_EXACT_LIMIT) {
            return false;
        }
        saved_bits += bit_length(values[index]) - bit_length(values[index] - previous);
        previous = values[index];
    }
    // Plain values repeat more often, which deflate rewards, so a small saving is not one.
    return saved_bits > 3 * (int64_t)count;
}

void columns_write_integers(struct buffer *block, const char *name, const int64_t *values,
                            size_t count) {
    bool as_differences = differences_are_better(values, count);
    struct buffer encoded = {0};
    char *cursor = buffer_reserve(&encoded, count * LONGEST_INTEGER_BYTES);
    int64_t previous = 0;
    for (size_t index = 0; index < count; index++) {
        cursor = put_integer(cursor, values[index] - previous);
        previous = as_differences ? values[index] : 0;
    }
    encoded.length = (size_t)(cursor - encoded.bytes);
    write_column(block, name, as_differences ? ENCODING_DIFFERENCES : ENCODING_INTEGERS, count,
                 &encoded);
}

static bool is_small_integer(double value) {
    double limit = (double)COLUMNS_EXACT_LIMIT;
    return value >= -limit && value <= limit && value == (double)(int64_t)value;
}

void columns_write_doubles(struct buffer *block, const char *name, const double *values,
                           size_t count) {
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "doubles are written as they are");
    integer_array integers = {0};
    for (size_t index = 0; index < count && is_small_integer(values[index]); index++) {
        array_push(integers, (int64_t)values[index]);
    }
    if (integers.count == count) {
        columns_write_integers(block, name, integers.items, count);
    } else {
        struct buffer encoded = {0};
        buffer_append(&encoded, (struct text){(const char *)values, count * sizeof *values});
        write_column(block, name, ENCODING_DOUBLES, count, &encoded);
    }
}

void columns_write_strings(struct buffer *block, const char *name, const struct strings *strings) {
    struct buffer encoded = {0};
    for (string_id id = 0; id < strings_count(strings); id++) {
        write_text(&encoded, strings_text(strings, id));
    }
    write_column(block, name, ENCODING_STRINGS, strings_count(strings), &encoded);
}

static int64_t integer_of(const struct table *table, size_t row, const struct column *column,
                          struct strings *strings) {
    struct cell cell = table_cell(table, row, column);
    if (column_holds_text(column)) {
        return cell.type == CELL_NULL ? EMPTY_STRING : strings_intern(strings, cell_text(cell));
    }
    return cell.type != CELL_NULL ? cell.integer : column->type == COLUMN_EVENT ? -1 : UNKNOWN;
}

void columns_write_table(struct buffer *block, const struct table *table) {
    size_t count = table->row_count;
    int64_t *values = memory_allocate(count * table->column_count, sizeof *values);
    struct strings strings = {0};
    for (size_t row = 0; row < count; row++) {
        for (size_t index = 0; index < table->column_count; index++) {
            values[index * count + row] = integer_of(table, row, &table->columns[index], &strings);
        }
    }
    for (size_t index = 0; index < table->column_count; index++) {
        columns_write_integers(block, table->columns[index].name, values + index * count, count);
    }
    columns_write_strings(block, "strings", &strings);
    memory_free(values);
}

void records_add(struct records *records, const int64_t *values, size_t count) {
    array_append(records->values, values, count);
}

void records_finish(struct records *records, struct buffer *block) {
    size_t field_count = 1;
    for (const char *cursor = records->fields; *cursor; cursor++) {
        field_count += *cursor == ' ';
    }
    assert(records->values.count % field_count == 0);
    size_t count = records->values.count / field_count;
    int64_t *column = memory_allocate(count, sizeof *column);
    const char *field_name = records->fields;
    for (size_t field = 0; field < field_count; field++) {
        for (size_t index = 0; index < count; index++) {
            column[index] = records->values.items[index * field_count + field];
        }
        size_t length = strcspn(field_name, " ");
        struct text name =
            text_printf("%s%.*s", records->prefix ? records->prefix : "", (int)length, field_name);
        columns_write_integers(block, name.bytes, column, count);
        field_name += length + 1;
    }
    memory_free(column);
    array_free(records->values);
}
