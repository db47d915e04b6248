#include "base/demangle.h"

#include <stdlib.h>

#include "base/decimal.h"
#include "base/memory.h"

// A few bytes of back references can stand for a name of any length.
#define LONGEST_SYMBOL 1024
#define MOST_REFERENCES 12
#define LONGEST_REFERENCE 2 // digits

#define DEMANGLER_OUT_OF_MEMORY (-1)

// From the C++ runtime, whose header is not C.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
char *__cxa_demangle(const char *symbol, char *buffer, size_t *length, int *status);

static struct text cut_parameters(struct text name) {
    const char *end = text_find_last(name, ')');
    size_t depth = 0;
    for (const char *at = end; at && at > name.bytes; at--) {
        depth += *at == ')';
        if (*at == '(' && --depth == 0) {
            return text_between(name.bytes, at);
        }
    }
    return name;
}

void demangle_without_parameters(struct buffer *out, struct text symbol) {
    bool is_mangled = text_starts_with(symbol, TEXT("_Z")) && symbol.length <= LONGEST_SYMBOL;
    struct handle *name = handle_create(free);
    int status = 0;
    name->object = is_mangled ? __cxa_demangle(symbol.bytes, NULL, NULL, &status) : NULL;
    if (status == DEMANGLER_OUT_OF_MEMORY) {
        memory_exhausted();
    }
    buffer_append(out, name->object ? cut_parameters(text_of(name->object)) : symbol);
    handle_close(name);
}

// The length of a reference to an earlier part, such as S1A_ or T_, or 0.
static size_t measure_reference(struct text rest) {
    if (rest.bytes[0] != 'S' && rest.bytes[0] != 'T') {
        return 0;
    }
    size_t length = 1;
    while (length < rest.length && length <= LONGEST_REFERENCE &&
           (is_digit(rest.bytes[length]) ||
            (rest.bytes[length] >= 'A' && rest.bytes[length] <= 'Z'))) {
        length++;
    }
    return length < rest.length && rest.bytes[length] == '_' ? length + 1 : 0;
}

// Each reference can double the length of the demangled name.
static bool is_safe_to_demangle(struct text symbol) {
    size_t references = 0;
    for (size_t offset = 0; offset < symbol.length; offset++) {
        references += measure_reference(text_from(symbol, offset)) > 0;
    }
    return symbol.length <= LONGEST_SYMBOL && references <= MOST_REFERENCES;
}

// Takes an identifier and the length before it, or else one code. Returns the identifier, or the
// name of a half-precision type, or nothing.
static struct text take_mangled_part(struct text *rest) {
    size_t digits = 0, length = 0;
    for (; digits < rest->length && is_digit(rest->bytes[digits]) && length <= rest->length;
         digits++) {
        length = length * 10 + (size_t)(rest->bytes[digits] - '0');
    }
    struct text part = {rest->bytes + digits, digits + length <= rest->length ? length : 0};
    size_t taken = digits > 0 ? digits + part.length : measure_reference(*rest);
    if (text_starts_with(*rest, TEXT("DF16b")) || text_starts_with(*rest, TEXT("DF16_"))) {
        part = rest->bytes[strlen("DF16")] == 'b' ? TEXT("__bf16") : TEXT("_Float16");
        taken = strlen("DF16b");
    } else if (rest->length > 1 && rest->bytes[0] == 'L' && !is_digit(rest->bytes[1])) {
        const char *end = text_find(*rest, TEXT("E")); // a literal, whose digits are no length
        taken = end ? (size_t)(end - rest->bytes) : rest->length;
    } else if (rest->length > 1 && rest->bytes[0] == 'E' && is_digit(rest->bytes[1])) {
        // This may be the value of an enumeration, whose type has just ended.
        size_t end = 1;
        while (end < rest->length && is_digit(rest->bytes[end])) {
            end++;
        }
        taken = end < rest->length && rest->bytes[end] == 'E' ? end : 1;
    }
    *rest = text_from(*rest, taken > 0 ? taken : 1);
    return part;
}

// The function's own name, and the names after it as if each were an argument of the one before.
static bool append_outline(struct buffer *out, struct text rest) {
    size_t count = 0;
    bool is_nested = text_starts_with(rest, TEXT("_ZN"));
    while (rest.length > 0) {
        struct text part = take_mangled_part(&rest);
        bool is_namespace = rest.length > 0 && is_digit(rest.bytes[0]) && (is_nested || count > 0);
        if (part.length == 0 || (is_namespace && count == 0)) {
            continue;
        }
        is_namespace &= part.bytes[0] != '_'; // such as a half-precision type
        buffer_append(out, count == 0 ? TEXT("void ") : TEXT(""));
        buffer_append(out, part);
        if (count++ == 0 && !text_starts_with(rest, TEXT("I"))) {
            buffer_append(out, TEXT("()"));
            return true;
        }
        buffer_append(out, is_namespace ? TEXT("::") : TEXT("<"));
    }
    buffer_append(out, count > 0 ? TEXT("<") : TEXT(""));
    return count > 0;
}

bool demangle_for_display(struct buffer *out, struct text symbol) {
    if (!text_starts_with(symbol, TEXT("_Z")) || text_find_last(symbol, ' ')) {
        return false;
    }
    struct buffer terminated = {0};
    const char *suffix = text_find(symbol, TEXT(".")); // such as .kd or .cold
    buffer_append(&terminated, suffix ? text_between(symbol.bytes, suffix) : symbol);
    struct handle *name = handle_create(free);
    int status = 0;
    if (is_safe_to_demangle(buffer_text(&terminated))) {
        name->object = __cxa_demangle(terminated.bytes, NULL, NULL, &status);
    }
    if (status == DEMANGLER_OUT_OF_MEMORY) {
        memory_exhausted();
    }
    buffer_append(out, text_of(name->object ? name->object : ""));
    bool is_mangled = name->object || append_outline(out, buffer_text(&terminated));
    handle_close(name);
    buffer_free(&terminated);
    return is_mangled;
}
