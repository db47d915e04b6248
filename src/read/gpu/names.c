#include "read/gpu/names.h"

#include "base/array.h"
#include "base/decimal.h"
#include "read/texts.h"

// Takes off a bracketed group that ends the text, if the brackets match.
static struct text without_group(struct text text, char opening, char closing) {
    if (text.length == 0 || text.bytes[text.length - 1] != closing) {
        return text;
    }
    size_t depth = 0;
    for (size_t length = text.length; length-- > 0;) {
        depth += text.bytes[length] == closing;
        if (text.bytes[length] == opening && --depth == 0) {
            return text_trim((struct text){text.bytes, length});
        }
    }
    return text;
}

static struct text without_descriptor(struct text name) {
    return without_suffix(without_suffix(name, TEXT(" [clone .kd]")), TEXT(".kd"));
}

static struct text without_lists(struct text name) {
    return without_group(without_group(name, '(', ')'), '<', '>');
}

struct text qualified_kernel_name(struct text name) {
    name = without_lists(without_descriptor(name));
    return text_from(name, text_starts_with(name, TEXT("void ")) ? strlen("void ") : 0);
}

struct text short_kernel_name(struct text name) {
    name = without_descriptor(name);
    struct text function = without_lists(name);
    // A name that is no signature, such as one that the user chose, stays whole.
    if (function.length == name.length) {
        return name;
    }
    const char *start = text_end(function);
    while (start > function.bytes && start[-1] != ':' && start[-1] != ' ') {
        start--;
    }
    bool is_signature =
        start == function.bytes || start[-1] == ':' || text_starts_with(function, TEXT("void "));
    return is_signature && start < text_end(function) ? text_between(start, text_end(function))
                                                      : name;
}

struct text unversioned_call_name(struct text name) {
    struct text stem = name;
    while (stem.length > 0 && is_digit(stem.bytes[stem.length - 1])) {
        stem.length--;
    }
    size_t digits = name.length - stem.length;
    bool has_version = (digits == 4 || digits == 5) && text_ends_with(stem, TEXT("_v"));
    return has_version ? without_suffix(stem, TEXT("_v")) : name;
}

// Where the first of PyTorch's fields starts, or the text's end.
static const char *find_field(struct text text) {
    static const struct text starts[] = {
        {", op_id = ", 10}, {", seq = ", 8}, {", sizes = [", 11}, {", input_op_ids = [", 18}};
    const char *end = text_end(text);
    for (const char *comma = text.bytes; (comma = memchr(comma, ',', (size_t)(end - comma)));
         comma++) {
        for (size_t index = 0; index < COUNT_OF(starts); index++) {
            if (text_starts_with(text_between(comma, end), starts[index])) {
                return comma;
            }
        }
    }
    return end;
}

struct text split_range_name(struct text text, struct text *fields) {
    *fields = text_between(find_field(text), text_end(text));
    return text_between(text.bytes, fields->bytes);
}

bool next_range_field(struct text *fields, struct text *key, struct text *value) {
    if (fields->length == 0) {
        return false;
    }
    *key = text_between(fields->bytes + strlen(", "), text_find(*fields, TEXT(" = ")));
    *value =
        split_range_name(text_between(text_end(*key) + strlen(" = "), text_end(*fields)), fields);
    return true;
}
