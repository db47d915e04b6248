#include "questions/builds/names.h"

#include "base/demangle.h"
#include "model/trace.h"

// The length of an operator's name whose < or > is no bracket, or 0.
// Syntax: C++.
static size_t measure_operator(struct text name) {
    static const char *const operators[] = {"operator<=>", "operator<<", "operator>>",
                                            "operator->",  "operator<",  "operator>"};
    for (size_t index = 0; index < COUNT_OF(operators) && name.bytes[0] == 'o'; index++) {
        if (text_starts_with(name, text_of(operators[index]))) {
            return strlen(operators[index]);
        }
    }
    return 0;
}

// Syntax: C++.
void build_name_template(struct buffer *out, struct text name) {
    for (size_t depth = 0; name.length > 0;) {
        struct text token = {name.bytes, (size_t)larger((int64_t)measure_operator(name), 1)};
        const char *tag_end =
            text_starts_with(name, TEXT("[abi:")) ? text_find(name, TEXT("]")) : NULL;
        depth -= token.bytes[0] == '>' && depth > 0;
        // Only the demangler writes an ABI's tag, or a space after an operator.
        if (depth == 0 && !tag_end && !text_starts_with(name, TEXT(" <"))) {
            buffer_append(out, token);
        }
        depth += token.bytes[0] == '<';
        name = tag_end ? text_between(tag_end + 1, text_end(name)) : text_from(name, token.length);
    }
}

// The symbol of a function template has its return type too.
// Syntax: C++.
static struct text drop_return_type(struct text name) {
    size_t start = 0, depth = 0;
    for (size_t index = 0;
         index < name.length && !text_starts_with(text_from(name, index), TEXT("operator"));
         index++) {
        depth += name.bytes[index] == '(';
        depth -= name.bytes[index] == ')' && depth > 0;
        start = name.bytes[index] == ' ' && depth == 0 ? index + 1 : start;
    }
    return text_from(name, start);
}

void build_name_function(struct buffer *out, struct text name) {
    if (demangle_msvc_name(out, name)) {
        return;
    }
    struct buffer whole = {0}, bare = {0};
    demangle_without_parameters(&whole, name);
    build_name_template(&bare, buffer_text(&whole));
    struct text plain = buffer_text(&bare);
    buffer_append(out, text_ends_with(plain, TEXT("<>")) ? drop_return_type(plain) : plain);
    buffer_free(&whole);
    buffer_free(&bare);
}
