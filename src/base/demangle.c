#include "base/demangle.h"

#include <stdlib.h>

#include "base/memory.h"

// A few bytes of back references can stand for a name of any length.
#define LONGEST_SYMBOL 1024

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
