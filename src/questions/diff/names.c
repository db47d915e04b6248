// Names as they are matched from run to run.
#include <ctype.h>

#include "questions/diff/digest.h"
#include "read/vocabulary/inference.h"
#include "read/vocabulary/vocabulary.h"

#define LEAST_ADDRESS_DIGITS 4

static bool has_at(struct text name, size_t at, int (*is_kind)(int)) {
    return at < name.length && is_kind((unsigned char)name.bytes[at]);
}

static size_t skip_all(struct text name, size_t at, int (*is_kind)(int)) {
    while (has_at(name, at, is_kind)) {
        at++;
    }
    return at;
}

// A demangler numbers lambdas as "{lambda()#2}", and those are different code.
static bool is_counter(struct text name, size_t start, size_t end) {
    if (start == 0 || has_at(name, end, isalpha)) {
        return false;
    }
    return name.bytes[start - 1] == '#'
               ? end == name.length || name.bytes[end] != '}'
               : vocabulary_announces_counter((struct text){name.bytes, start});
}

// The end of the address that starts here, or the start if none does.
// Syntax: a hexadecimal number.
static size_t skip_address(struct text name, size_t start) {
    if (!text_starts_with(text_from(name, start), TEXT("0x")) ||
        (start > 0 && has_at(name, start - 1, isalpha))) {
        return start;
    }
    size_t end = skip_all(name, start + 2, isxdigit);
    return end - start - 2 >= LEAST_ADDRESS_DIGITS ? end : start;
}

void diff_append_stable_name(struct buffer *out, struct text name) {
    size_t copied = 0;
    bool is_batch = vocabulary_names_batch(name); // all its numbers change from step to step
    for (size_t at = 0, end; at < name.length; at = end) {
        end = skip_all(name, at, isdigit);
        if (end == at) {
            end++;
            continue;
        }
        bool is_address = skip_address(name, at) > at;
        if (is_address || is_batch || is_counter(name, at, end)) {
            buffer_append(out, text_between(name.bytes + copied, name.bytes + at));
            buffer_append(out, is_address ? TEXT("0xN") : TEXT("N"));
            copied = end = is_address ? skip_address(name, at) : end;
        }
    }
    buffer_append(out, text_from(name, copied));
}
