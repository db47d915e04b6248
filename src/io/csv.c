#include "io/csv.h"

#include <csv.h>
#include <ctype.h>

#include "base/array.h"
#include "base/decimal.h"
#include "base/numbers.h"

enum {
    CHUNK_BYTES = 256 << 10,
    MAX_TITLE_LINES = 20,
};

struct csv_scanner {
    struct handle *parser; // a struct csv_parser
    struct csv_schema schema;
    csv_visitor *visit; // may be NULL
    void *context;
    struct buffer bytes;            // of the row's fields, end to end
    index_array ends;               // of each field in them
    size_t places[CSV_MAX_COLUMNS]; // of each of the schema's columns among the fields
    size_t width;                   // of the header; 0 until there is one
    struct csv_row row;
    bool has_row_ended;
    int64_t offset, line; // after what the parser has been given
};

static struct text field_at(const struct csv_scanner *scanner, size_t place) {
    if (place >= scanner->ends.count) {
        return TEXT("");
    }
    const char *bytes = buffer_text(&scanner->bytes).bytes;
    return text_between(bytes + (place > 0 ? scanner->ends.items[place - 1] : 0),
                        bytes + scanner->ends.items[place]);
}

static bool is_separator(char byte) {
    return byte == ' ' || byte == '_' || byte == '-' || byte == '(' || byte == ')';
}

// `name` ends at a NUL or a bar.
static bool is_heading(struct text field, const char *name) {
    for (const char *byte = field.bytes;; byte++, name++) {
        while (byte < text_end(field) && is_separator(*byte)) {
            byte++;
        }
        while (is_separator(*name)) {
            name++;
        }
        bool has_name_ended = *name == '\0' || *name == '|';
        if (byte == text_end(field) || has_name_ended) {
            return byte == text_end(field) && has_name_ended;
        }
        if (tolower((unsigned char)*byte) != tolower((unsigned char)*name)) {
            return false;
        }
    }
}

static size_t find_column(const struct csv_scanner *scanner, const char *names) {
    for (const char *name = names; name; name = strchr(name, '|')) {
        name += *name == '|';
        for (size_t place = 0; place < scanner->ends.count; place++) {
            if (is_heading(field_at(scanner, place), name)) {
                return place;
            }
        }
    }
    return SIZE_MAX;
}

// Unnamed columns at the right are a spreadsheet's padding.
static size_t filled_width(const struct csv_scanner *scanner) {
    size_t width = scanner->ends.count;
    while (width > 0 && field_at(scanner, width - 1).length == 0) {
        width--;
    }
    return width;
}

static bool take_header(struct csv_scanner *scanner) {
    for (size_t column = 0; column < scanner->schema.required_count; column++) {
        if (find_column(scanner, scanner->schema.columns[column]) == SIZE_MAX) {
            return false;
        }
    }
    for (size_t column = 0; column < scanner->schema.count; column++) {
        scanner->places[column] = find_column(scanner, scanner->schema.columns[column]);
    }
    scanner->width = filled_width(scanner);
    return true;
}

static void visit_row(struct csv_scanner *scanner, enum csv_row_state state) {
    for (size_t column = 0; column < scanner->schema.count; column++) {
        scanner->row.cells[column] = field_at(scanner, scanner->places[column]);
    }
    scanner->row.state = state;
    if (scanner->visit) {
        scanner->visit(scanner->context, &scanner->row);
    }
}

// A stop must not jump over libcsv's frames. So its callbacks only fill room that was made for
// them.
static void make_room(struct csv_scanner *scanner, size_t input_length) {
    const struct csv_parser *parser = scanner->parser->object;
    buffer_reserve(&scanner->bytes, parser->entry_pos + input_length);
    array_reserve(scanner->ends, scanner->ends.count + input_length + 1);
}

static void end_field(void *bytes, size_t length, void *context) {
    struct csv_scanner *scanner = context;
    buffer_append(&scanner->bytes, length > 0 ? text_trim((struct text){bytes, length}) : TEXT(""));
    array_push(scanner->ends, (uint32_t)scanner->bytes.length);
}

static void end_row(int terminator, void *context) {
    (void)terminator;
    ((struct csv_scanner *)context)->has_row_ended = true;
}

static void take_ended_row(struct csv_scanner *scanner, bool is_last) {
    if (!scanner->has_row_ended) {
        return;
    }
    scanner->has_row_ended = false;
    if (scanner->bytes.length > 0 && !take_header(scanner) && scanner->width > 0) {
        bool is_short = scanner->ends.count < scanner->width;
        bool is_ragged = is_short || filled_width(scanner) > scanner->width;
        visit_row(scanner, is_short && is_last ? CSV_ROW_CUT
                           : is_ragged         ? CSV_ROW_RAGGED
                                               : CSV_ROW_WHOLE);
    }
    scanner->bytes.length = scanner->ends.count = 0;
    scanner->row.offset = scanner->offset;
    scanner->row.line = scanner->line;
}

static void free_parser(void *parser) {
    csv_free(parser);
    memory_free(parser);
}

static void begin(struct csv_scanner *scanner, char delimiter) {
    scanner->parser = handle_create(free_parser);
    struct csv_parser *parser = scanner->parser->object = memory_allocate(1, sizeof *parser);
    csv_init(parser, CSV_REPALL_NL);
    csv_set_delim(parser, (unsigned char)delimiter);
    csv_set_blk_size(parser, CHUNK_BYTES);
    scanner->line = scanner->row.line = 1;
}

// Takes the text up to and including the first such byte, or all of it.
static struct text take_through(struct text *text, char byte) {
    const char *found = memchr(text->bytes, byte, text->length);
    struct text taken = found ? text_between(text->bytes, found + 1) : *text;
    *text = text_from(*text, taken.length);
    return taken;
}

// The parser tells no places, so it is given a line at a time. A carriage return may end a row too.
static void scan_line(struct csv_scanner *scanner, struct text *text) {
    struct text line = take_through(text, '\n');
    scanner->offset += (int64_t)line.length;
    scanner->line += line.bytes[line.length - 1] == '\n';
    while (line.length > 0) {
        struct text part = take_through(&line, '\r');
        make_room(scanner, part.length);
        if (csv_parse(scanner->parser->object, part.bytes, part.length, end_field, end_row,
                      scanner) < part.length) {
            memory_exhausted();
        }
        take_ended_row(scanner, false);
    }
}

static void finish(struct csv_scanner *scanner) {
    handle_close(scanner->parser);
    buffer_free(&scanner->bytes);
    array_free(scanner->ends);
}

char csv_find_delimiter(struct text head, struct csv_schema schema) {
    for (const char *delimiter = ",;\t|"; *delimiter; delimiter++) {
        struct csv_scanner scanner = {.schema = schema};
        begin(&scanner, *delimiter);
        for (struct text rest = head;
             rest.length > 0 && scanner.width == 0 && scanner.line <= MAX_TITLE_LINES;) {
            scan_line(&scanner, &rest);
        }
        finish(&scanner);
        if (scanner.width > 0) {
            return *delimiter;
        }
    }
    return 0;
}

int64_t csv_read(struct stream *stream, char delimiter, struct csv_schema schema,
                 csv_visitor *visit, void *context) {
    struct csv_scanner scanner = {.schema = schema, .visit = visit, .context = context};
    begin(&scanner, delimiter);
    char *chunk = memory_allocate(CHUNK_BYTES, 1);
    bool is_endless = false;
    for (size_t length; !is_endless && (length = stream_read(stream, chunk, CHUNK_BYTES)) > 0;) {
        struct text rest = {chunk, length};
        if (scanner.offset == 0 && text_starts_with(rest, TEXT("\xEF\xBB\xBF"))) {
            rest = text_from(rest, 3);
            scanner.offset = 3;
        }
        while (rest.length > 0) {
            scan_line(&scanner, &rest);
        }
        is_endless = (size_t)(scanner.offset - scanner.row.offset) > CSV_MAX_ROW_BYTES;
    }
    if (is_endless) {
        visit_row(&scanner, CSV_ROW_ENDLESS);
    } else {
        make_room(&scanner, 0);
        csv_fini(scanner.parser->object, end_field, end_row, &scanner);
        take_ended_row(&scanner, true);
    }
    memory_free(chunk);
    finish(&scanner);
    return scanner.offset;
}

static bool is_mark(char byte) {
    return byte == '.' || byte == ',';
}

// Digits in groups of three. With only one mark, as in 1.200, a count's is no decimal point either.
static bool parse_grouped(struct text cell, int64_t *value) {
    char digits[32];
    size_t count = 0;
    if (cell.length < strlen("1,000") || cell.length > sizeof digits || cell.length % 4 == 0) {
        return false;
    }
    char mark = cell.bytes[cell.length - 4];
    for (size_t index = 0; index < cell.length; index++) {
        if ((cell.length - index) % 4 != 0) {
            digits[count++] = cell.bytes[index];
        } else if (cell.bytes[index] != mark) {
            return false;
        }
    }
    return (is_mark(mark) || mark == ' ' || mark == '\'') &&
           decimal_parse_integer((struct text){digits, count}, value);
}

// Such as 1,200.5 or 1.200,5. The fraction is rounded.
static bool parse_grouped_fraction(struct text cell, int64_t *value) {
    struct text whole = cell;
    while (whole.length > 0 && is_digit(whole.bytes[whole.length - 1])) {
        whole.length--;
    }
    if (whole.length <= strlen("1,000") || whole.length == cell.length) {
        return false;
    }
    const char *point = &whole.bytes[--whole.length];
    if (!is_mark(*point) || *point == point[-4] || !parse_grouped(whole, value)) {
        return false;
    }
    *value = add_saturating(*value, point[1] >= '5' && *value > 0);
    return true;
}

// Many languages group digits with a no-break space, which is one to three bytes by the encoding.
static struct text with_plain_spaces(struct text cell, char *spelling) {
    static const char *const spaces[] = {"\xC2\xA0", "\xE2\x80\xAF", "\xA0"};
    size_t length = 0;
    while (cell.length > 0) {
        size_t space = 0;
        while (space < COUNT_OF(spaces) && !text_starts_with(cell, text_of(spaces[space]))) {
            space++;
        }
        spelling[length++] = space < COUNT_OF(spaces) ? ' ' : cell.bytes[0];
        cell = text_from(cell, space < COUNT_OF(spaces) ? strlen(spaces[space]) : 1);
    }
    return (struct text){spelling, length};
}

enum csv_number csv_integer(struct text cell, int64_t *value) {
    if (decimal_parse_integer(cell, value)) {
        return CSV_NUMBER_EXACT;
    }
    char spelling[48];
    if (cell.length == 0 || cell.length > sizeof spelling) {
        return CSV_NUMBER_NONE;
    }
    cell = with_plain_spaces(cell, spelling);
    if (parse_grouped(cell, value) || parse_grouped_fraction(cell, value)) {
        return CSV_NUMBER_EXACT;
    }
    int given = 0; // the digits before any exponent
    bool is_exponent = false;
    for (size_t index = 0; index < cell.length; index++) {
        spelling[index] = is_mark(cell.bytes[index]) ? '.' : cell.bytes[index];
        is_exponent |= (cell.bytes[index] | 0x20) == 'e';
        given += !is_exponent && is_digit(cell.bytes[index]);
    }
    if (decimal_parse((struct text){spelling, cell.length}, 0, value) != DECIMAL_OK) {
        return CSV_NUMBER_NONE;
    }
    int needed = 0;
    for (int64_t rest = *value; rest != 0; rest /= 10) {
        needed++;
    }
    return given < needed ? CSV_NUMBER_ROUNDED : CSV_NUMBER_EXACT;
}
