// The names of functions as Microsoft's ABI mangles them: the function's own name, the scopes
// around it from the inside out, and its type. Only the name is spelt. Types are read just to find
// where a template's arguments end.
#include "base/demangle.h"

#include "base/array.h"

// A digit stands for one of the first ten names of a symbol.
#define MOST_REMEMBERED 10
#define MOST_SCOPES 32
#define MOST_DEPTH 128

struct symbol_part {
    struct text mangled, name;
    enum {
        NAME_PLAIN,
        NAME_OPERATOR,
        NAME_CONSTRUCTOR,
        NAME_DESTRUCTOR
    } kind;
    bool is_template;
};

struct symbol_reader {
    struct text rest;
    bool has_failed;
    int depth; // within a template's arguments, whose names are neither kept nor remembered
    struct symbol_part parts[MOST_SCOPES], remembered[MOST_REMEMBERED];
    size_t part_count, remembered_count;
};

static const struct {
    const char *code, *name;
} operators[] = {
    {"2", " new"},       {"3", " delete"},
    {"4", "="},          {"5", ">>"},
    {"6", "<<"},         {"7", "!"},
    {"8", "=="},         {"9", "!="},
    {"A", "[]"},         {"B", " (conversion)"},
    {"C", "->"},         {"D", "*"},
    {"E", "++"},         {"F", "--"},
    {"G", "-"},          {"H", "+"},
    {"I", "&"},          {"J", "->*"},
    {"K", "/"},          {"L", "%"},
    {"M", "<"},          {"N", "<="},
    {"O", ">"},          {"P", ">="},
    {"Q", ","},          {"R", "()"},
    {"S", "~"},          {"T", "^"},
    {"U", "|"},          {"V", "&&"},
    {"W", "||"},         {"X", "*="},
    {"Y", "+="},         {"Z", "-="},
    {"_0", "/="},        {"_1", "%="},
    {"_2", ">>="},       {"_3", "<<="},
    {"_4", "&="},        {"_5", "|="},
    {"_6", "^="},        {"_U", " new[]"},
    {"_V", " delete[]"}, {"__L", " co_await"},
    {"__M", "<=>"},
};

static bool take(struct symbol_reader *reader, const char *code) {
    return !reader->has_failed && text_take(&reader->rest, code);
}

// Returns the byte taken, or 0.
static char take_any(struct symbol_reader *reader, const char *codes) {
    if (reader->has_failed || reader->rest.length == 0 || reader->rest.bytes[0] == 0 ||
        !strchr(codes, reader->rest.bytes[0])) {
        return 0;
    }
    reader->rest = text_from(reader->rest, 1);
    return reader->rest.bytes[-1];
}

#define DIGITS "0123456789"
#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

static void require(struct symbol_reader *reader, bool condition) {
    reader->has_failed |= !condition;
}

static bool is_before(struct symbol_reader *reader, const char *end) {
    require(reader, reader->rest.length > 0);
    return !reader->has_failed && !take(reader, end);
}

static struct text take_identifier(struct symbol_reader *reader) {
    const char *end = text_find(reader->rest, TEXT("@"));
    require(reader, end && end > reader->rest.bytes);
    if (reader->has_failed) {
        return TEXT("");
    }
    struct text name = text_between(reader->rest.bytes, end);
    reader->rest = text_from(reader->rest, name.length + 1);
    return name;
}

// A digit is one more than itself. Other numbers are hexadecimal, in the letters from A to P.
static uint64_t take_number(struct symbol_reader *reader) {
    take(reader, "?");
    char digit = take_any(reader, DIGITS);
    if (digit) {
        return (uint64_t)(digit - '0') + 1;
    }
    uint64_t number = 0;
    while ((digit = take_any(reader, "ABCDEFGHIJKLMNOP"))) {
        number = (number & UINT32_MAX) * 16 + (uint64_t)(digit - 'A');
    }
    require(reader, take(reader, "@"));
    return number;
}

// The grammar is recursive, and MOST_DEPTH bounds it.
// NOLINTBEGIN(misc-no-recursion)
static void skip_type(struct symbol_reader *reader);
static void take_name(struct symbol_reader *reader, bool is_symbol);

static void skip_pointer_modifiers(struct symbol_reader *reader) {
    while (take_any(reader, "EFGHI")) {
    }
}

static void skip_function_type(struct symbol_reader *reader, bool has_this) {
    if (has_this) {
        skip_pointer_modifiers(reader);
        require(reader, take_any(reader, "ABCD"));
    }
    require(reader, take_any(reader, LETTERS)); // the calling convention
    if (!take(reader, "@")) {
        skip_type(reader);
    }
    if (!take(reader, "X")) {
        while (!take(reader, "Z") && is_before(reader, "@")) {
            skip_type(reader);
        }
    }
    require(reader, take(reader, "Z") || take(reader, "_E"));
}

static void skip_symbol(struct symbol_reader *reader) {
    require(reader, take(reader, "?"));
    take_name(reader, true);
    if (take_any(reader, "01234")) { // a variable
        skip_type(reader);
        skip_pointer_modifiers(reader);
        require(reader, take_any(reader, "ABCD"));
    } else if (take_any(reader, "CDKLSTYZ")) {
        skip_function_type(reader, false);
    } else if (!take(reader, "9")) { // which is extern "C"
        require(reader, take_any(reader, LETTERS));
        skip_function_type(reader, true);
    }
}

static void skip_pointee(struct symbol_reader *reader) {
    if (take(reader, "6")) {
        skip_function_type(reader, false);
    } else if (take(reader, "8")) {
        take_name(reader, false);
        skip_function_type(reader, true);
    } else {
        skip_pointer_modifiers(reader);
        if (!take_any(reader, "ABCD")) { // a member of the class that is named next
            require(reader, take_any(reader, "QRST"));
            take_name(reader, false);
        }
        skip_type(reader);
    }
}

// A template's argument that is a number, or the address of a symbol with its offsets.
static void skip_value(struct symbol_reader *reader) {
    if (take(reader, "M")) {
        skip_type(reader);
    }
    char code = take_any(reader, "01EFGHIJ");
    require(reader, code);
    if (code != '0' && code != 'F' && code != 'G') {
        skip_symbol(reader);
    }
    int numbers = code == '0' || code == 'H'   ? 1
                  : code == 'F' || code == 'I' ? 2
                  : code == 'G' || code == 'J' ? 3
                                               : 0;
    for (; numbers > 0; numbers--) {
        take_number(reader);
    }
}

static void skip_type(struct symbol_reader *reader) {
    require(reader, ++reader->depth < MOST_DEPTH);
    if (reader->has_failed || take_any(reader, DIGITS "CDEFGHIJKMNOX") || take(reader, "$$T") ||
        take(reader, "$$V") || take(reader, "$$$V") || take(reader, "$$Z") || take(reader, "$S")) {
        // One code is all of a plain type, a repeated one or an empty pack.
    } else if (take(reader, "_")) {
        require(reader, take_any(reader, LETTERS));
    } else if (take(reader, "?A") || take(reader, "?B") || take(reader, "$$B") ||
               (take(reader, "$$C") && take_any(reader, "ABCD"))) {
        skip_type(reader);
    } else if (take_any(reader, "TUV?") || take(reader, "W4") || take(reader, "$$Y")) {
        take_name(reader, false);
    } else if (take(reader, "$$A8@@")) {
        skip_function_type(reader, true);
    } else if (take_any(reader, "ABPQRS") || take(reader, "$$Q") || take(reader, "$$R") ||
               take(reader, "$$A")) {
        skip_pointee(reader);
    } else if (take(reader, "Y")) {
        for (uint64_t sizes = take_number(reader); sizes > 0 && !reader->has_failed; sizes--) {
            take_number(reader);
        }
        skip_type(reader);
    } else {
        require(reader, take(reader, "$"));
        skip_value(reader);
    }
    reader->depth--;
}

static struct symbol_part take_special_name(struct symbol_reader *reader) {
    if (take(reader, "0")) {
        return (struct symbol_part){.kind = NAME_CONSTRUCTOR};
    }
    // The others are destructors that also free the object, or destroy its virtual bases.
    if (take(reader, "1") || take(reader, "_D") || take(reader, "_E") || take(reader, "_G")) {
        return (struct symbol_part){.kind = NAME_DESTRUCTOR};
    }
    for (size_t index = 0; index < COUNT_OF(operators); index++) {
        if (take(reader, operators[index].code)) {
            return (struct symbol_part){.name = text_of(operators[index].name),
                                        .kind = NAME_OPERATOR};
        }
    }
    reader->has_failed = true;
    return (struct symbol_part){0};
}

static void remember(struct symbol_reader *reader, struct symbol_part part) {
    for (size_t index = 0; index < reader->remembered_count; index++) {
        if (text_equal(reader->remembered[index].mangled, part.mangled)) {
            return;
        }
    }
    if (reader->depth == 0 && reader->remembered_count < MOST_REMEMBERED) {
        reader->remembered[reader->remembered_count++] = part;
    }
}

static struct symbol_part take_part(struct symbol_reader *reader, bool is_own_name) {
    char digit = take_any(reader, DIGITS);
    if (digit) {
        require(reader, reader->depth > 0 || (size_t)(digit - '0') < reader->remembered_count);
        return reader->remembered[digit - '0'];
    }
    const char *start = reader->rest.bytes;
    bool is_template = take(reader, "?$");
    struct symbol_part part = is_own_name && take(reader, "?")
                                  ? take_special_name(reader)
                                  : (struct symbol_part){.name = take_identifier(reader)};
    if (part.kind == NAME_PLAIN && !reader->has_failed && text_starts_with(part.name, TEXT("?A"))) {
        part.name = TEXT("(anonymous namespace)");
    }
    while (is_template && is_before(reader, "@")) {
        skip_type(reader);
    }
    part.is_template = is_template;
    part.mangled = text_between(start, reader->rest.bytes);
    if (part.kind == NAME_PLAIN && !(is_own_name && is_template)) {
        remember(reader, part);
    }
    return part;
}

// A block of a function is a scope too: its number between question marks, and the function.
static bool take_block(struct symbol_reader *reader) {
    struct text before = reader->rest;
    if (!take(reader, "?") || take_any(reader, "$A")) {
        reader->rest = before;
        return false;
    }
    take_number(reader);
    require(reader, take(reader, "?"));
    return true;
}

static void take_name(struct symbol_reader *reader, bool is_symbol) {
    do {
        if (!is_symbol && take_block(reader)) {
            if (reader->depth > 0) {
                require(reader, ++reader->depth < MOST_DEPTH);
                skip_symbol(reader);
                reader->depth--;
                continue;
            }
            // The function's name ends the one that is spelt, so its type need not be read.
            is_symbol = take(reader, "?");
        }
        struct symbol_part part = take_part(reader, is_symbol);
        is_symbol = false;
        require(reader, reader->part_count < MOST_SCOPES);
        if (reader->depth == 0 && !reader->has_failed) {
            reader->parts[reader->part_count++] = part;
        }
    } while (is_before(reader, "@"));
}
// NOLINTEND(misc-no-recursion)

bool demangle_msvc_name(struct buffer *out, struct text symbol) {
    struct symbol_reader reader = {.rest = symbol};
    if (!take(&reader, "?")) {
        return false;
    }
    take_name(&reader, true);
    for (size_t index = 0; index < reader.part_count; index++) {
        if (reader.parts[index].kind >= NAME_CONSTRUCTOR) {
            require(&reader,
                    index + 1 < reader.part_count && reader.parts[index + 1].kind == NAME_PLAIN);
        }
    }
    for (size_t index = reader.part_count; index-- > 0 && !reader.has_failed;) {
        const struct symbol_part *part = &reader.parts[index];
        buffer_append(out, part->kind == NAME_OPERATOR     ? TEXT("operator")
                           : part->kind == NAME_DESTRUCTOR ? TEXT("~")
                                                           : TEXT(""));
        buffer_append(out, part->kind >= NAME_CONSTRUCTOR ? part[1].name : part->name);
        buffer_append(out, part->is_template ? TEXT("<>") : TEXT(""));
        buffer_append(out, index > 0 ? TEXT("::") : TEXT(""));
    }
    return !reader.has_failed;
}
