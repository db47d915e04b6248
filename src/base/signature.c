#include "base/signature.h"

#include "base/array.h"
#include "base/decimal.h"
#include "base/words.h"

enum {
    LONGEST_BARE_CALL = 32, // such as cast(float), which is as likely to be a user's own words
    LONGEST_FLAT_LIST = 64,
    MOST_FLAT_ARGUMENTS = 3,
};

// Each list ends in NULL.
static const char *const integer_types[] = {"int", "long", "short", "char", "bool", NULL};
static const char *const type_starts[] = {"void",     "int",    "long",   "short",   "char",
                                          "bool",     "float",  "double", "const",   "auto",
                                          "unsigned", "signed", "static", "virtual", NULL};

// A name that has only such words is a wrapper or bookkeeping, and says nothing of the work.
static const char *const vague_words[] = {
    "a",          "alpha",    "anonymous", "array",  "aunary",  "binary",    "bunary",
    "calculator", "cast",     "complex",   "config", "const",   "constant",  "cuda",
    "default",    "false",    "float",     "func",   "functor", "gpu",       "impl",
    "index",      "integral", "kernel",    "list",   "load",    "matrix",    "metadata",
    "nocast",     "offset",   "op",        "opaque", "params",  "pointwise", "ptr",
    "reduce",     "scalar",   "sequence",  "shape",  "signed",  "store",     "t",
    "tensor",     "traits",   "trivial",   "true",   "tuple",   "type",      "unary",
    "unnamed",    "unsigned", "void",      "with",   "without", "wrapped",   "wrapper",
    NULL};

static bool is_among(struct text word, const char *const *list) {
    while (*list && !text_is(word, *list)) {
        list++;
    }
    return *list != NULL;
}

static bool is_letter(char byte) {
    return (byte | ' ') >= 'a' && (byte | ' ') <= 'z';
}

static char peek(struct text rest) {
    return rest.length > 0 ? rest.bytes[0] : (char)0;
}

static struct text take_identifier(struct text *rest) {
    const char *start = rest->bytes;
    while (is_letter(peek(*rest)) || is_digit(peek(*rest)) || peek(*rest) == '_') {
        *rest = text_from(*rest, 1);
    }
    return text_between(start, rest->bytes);
}

// Takes a bracket and all up to its partner, or to the end if the profiler cut the name short, and
// returns what lies between. Inside other brackets, < and > may be operators.
static struct text take_group(struct text *rest) {
    struct text inside = text_from(*rest, 1);
    size_t angles = 0, others = 0;
    do {
        char byte = peek(*rest);
        others += byte == '(' || byte == '[' || byte == '{';
        others -= others > 0 && (byte == ')' || byte == ']' || byte == '}');
        angles += others == 0 && byte == '<';
        angles -= others == 0 && byte == '>';
        *rest = text_from(*rest, 1);
    } while (rest->length > 0 && angles + others > 0);
    return angles + others > 0 ? inside : text_between(inside.bytes, rest->bytes - 1);
}

static bool is_vague(struct text name) {
    for (size_t offset = 0; offset < name.length; offset++) {
        if (!is_letter(name.bytes[offset]) || !words_break_at(name, offset)) {
            continue;
        }
        const char *const *word = vague_words;
        while (*word && !words_match_at(name, offset, *word)) {
            word++;
        }
        if (!*word) {
            return false;
        }
    }
    return true;
}

// A floating-point type under its usual name, or nothing if it is not one.
static struct text spell_real_type(struct text name) {
    static const char *const halves[] = {"Half", "half", "half_t", "__half", "_Float16", NULL};
    static const char *const brains[] = {
        "BFloat16",      "bfloat16_t",     "bfloat16",     "__bf16",
        "__nv_bfloat16", "__hip_bfloat16", "hip_bfloat16", NULL};
    static const char *const plain[] = {"float", "double", NULL};
    if (is_among(name, halves)) {
        return TEXT("f16");
    }
    if (is_among(name, brains)) {
        return TEXT("bf16");
    }
    bool is_byte = text_find(name, TEXT("_e4m3")) || text_find(name, TEXT("_e5m2"));
    if (is_byte && name.length <= TEXT("__hip_fp8_e4m3_fnuz").length) {
        return TEXT("fp8");
    }
    return is_among(name, plain) ? name : TEXT("");
}

// What a list of template arguments comes to: the first name that is not vague, and the type of
// the elements.
struct gist {
    struct text name, real_type, integer_type;
    size_t depth, name_depth;
    bool is_in_name; // the argument that has the name has not ended yet
};

static bool note_type(struct gist *gist, struct text word, struct text after, bool may_be_integer) {
    struct text real = spell_real_type(word);
    bool is_integer = is_among(word, integer_types);
    text_take(&after, " const");
    bool is_pointer = text_take(&after, "*") || text_take(&after, " *");
    if (gist->real_type.length == 0) {
        gist->real_type = real;
    }
    if (is_integer && may_be_integer && !is_pointer && gist->integer_type.length == 0) {
        gist->integer_type = word;
    }
    return real.length > 0 || is_integer;
}

// A lambda's parameters are often the only place that has the elements' type.
static void note_lambda(struct gist *gist, struct text lambda) {
    if (!gist->is_in_name || !text_take(&lambda, "lambda(")) {
        return;
    }
    for (bool is_first = true; lambda.length > 0; is_first = false) {
        struct text word = take_identifier(&lambda);
        note_type(gist, word, lambda, is_first);
        lambda = text_from(lambda, lambda.length > 0);
    }
}

static void note_identifier(struct gist *gist, struct text *rest) {
    struct text word = take_identifier(rest);
    // An unsigned int is nearly always an index.
    if (text_take(rest, "::") || (text_is(word, "unsigned") && text_take(rest, " int")) ||
        is_digit(word.bytes[0]) || note_type(gist, word, *rest, true)) {
        return;
    }
    if (gist->name.length == 0 && !text_is(word, "operator") && !is_vague(word)) {
        gist->name = word;
        gist->name_depth = gist->depth;
        gist->is_in_name = true;
    }
}

static struct gist find_gist(struct text rest) {
    struct gist gist = {0};
    while (rest.length > 0) {
        char byte = peek(rest);
        if (byte == '(' || byte == '{' || byte == '[') {
            note_lambda(&gist, take_group(&rest));
        } else if (is_letter(byte) || is_digit(byte) || byte == '_') {
            note_identifier(&gist, &rest);
        } else {
            gist.is_in_name &= !((byte == ',' || byte == '>') && gist.depth <= gist.name_depth);
            gist.depth += byte == '<';
            gist.depth -= byte == '>' && gist.depth > 0;
            rest = text_from(rest, 1);
        }
    }
    return gist;
}

static bool is_short_and_flat(struct text arguments) {
    size_t count = 1;
    for (size_t index = 0; index < arguments.length; index++) {
        char byte = arguments.bytes[index];
        if (byte == '<' || byte == '(' || index == LONGEST_FLAT_LIST) {
            return false;
        }
        count += byte == ',';
    }
    return count <= MOST_FLAT_ARGUMENTS;
}

static void append_without_namespaces(struct buffer *out, struct text rest) {
    while (rest.length > 0) {
        struct text word = take_identifier(&rest);
        if (word.length == 0) {
            buffer_append_byte(out, peek(rest));
            rest = text_from(rest, 1);
        } else if (!text_take(&rest, "::")) {
            struct text real = spell_real_type(word);
            buffer_append(out, real.length > 0 ? real : word);
        }
    }
}

// One of the names that :: joins.
struct component {
    struct text name, arguments;
};

static void append_component(struct buffer *out, struct component component) {
    buffer_append(out, component.name);
    if (component.arguments.length == 0) {
        return;
    }
    if (is_short_and_flat(component.arguments)) {
        buffer_append_byte(out, '<');
        append_without_namespaces(out, component.arguments);
        buffer_append_byte(out, '>');
        return;
    }
    struct gist gist = find_gist(component.arguments);
    struct text parts[] = {gist.name, gist.real_type.length ? gist.real_type : gist.integer_type};
    size_t opened = 0;
    for (size_t index = 0; index < COUNT_OF(parts); index++) {
        if (parts[index].length > 0) {
            buffer_append_byte(out, '<');
            buffer_append(out, parts[index]);
            opened++;
        }
    }
    buffer_append(out, (struct text){">>", opened});
}

struct qualified_name {
    struct component owner, own;
    bool is_qualified;
};

static struct component take_component(struct text *rest) {
    const char *start = rest->bytes;
    text_take(rest, "~");
    if (text_is(take_identifier(rest), "operator") && !text_take(rest, "()")) {
        while (peek(*rest) && strchr("<>=!+-*/%&|^~[]", peek(*rest))) {
            *rest = text_from(*rest, 1);
        }
    }
    struct component component = {.name = text_between(start, rest->bytes)};
    if (text_take(rest, "[abi:")) {
        take_identifier(rest);
        text_take(rest, "]");
    }
    if (component.name.length > 0 && peek(*rest) == '<') {
        component.arguments = take_group(rest);
    }
    return component;
}

static struct qualified_name take_qualified_name(struct text *rest) {
    struct qualified_name name = {0};
    for (;; name.is_qualified = true) {
        if (!text_take(rest, "(anonymous namespace)::") && !text_take(rest, "<unnamed>::")) {
            name.owner = name.own;
            name.own = take_component(rest);
            if (!text_take(rest, "::")) {
                return name;
            }
        }
    }
}

static bool has_types(struct text parameters) {
    struct text rest = parameters;
    struct text first = take_identifier(&rest);
    bool starts_well = first.length > 0 ? !is_digit(first.bytes[0]) : peek(rest) == '(';
    return starts_well && (is_among(first, type_starts) || text_find(rest, TEXT("::")) ||
                           text_find(rest, TEXT("*,")) || text_find(rest, TEXT("&,")) ||
                           text_ends_with(rest, TEXT("*")) || text_ends_with(rest, TEXT("&")) ||
                           text_ends_with(rest, TEXT(">")));
}

// What compilers put after a function's parameters.
static bool is_trailer(struct text rest) {
    text_take(&rest, " const");
    return rest.length == 0 || text_is(rest, ".kd") ||
           (text_ends_with(rest, TEXT("]")) &&
            (text_take(&rest, " [clone ") || text_take(&rest, " [with ")));
}

// Takes the return type, if there is one, and then the function's name.
static bool take_function(struct text *rest, struct qualified_name *name, bool *has_result) {
    for (;; *has_result = true) {
        *name = take_qualified_name(rest);
        if (name->own.name.length == 0 || is_digit(name->own.name.bytes[0])) {
            return false;
        }
        if (rest->length == 0 || peek(*rest) == '(') {
            return true;
        }
        bool is_type = name->is_qualified || name->own.arguments.length > 0 ||
                       is_among(name->own.name, type_starts);
        const char *end = rest->bytes;
        while (text_take(rest, " ") || text_take(rest, "*") || text_take(rest, "&")) {
        }
        if (!is_type || rest->bytes == end) {
            return false;
        }
    }
}

bool signature_append_brief(struct buffer *out, struct text signature) {
    struct text rest = signature;
    struct qualified_name name;
    bool has_result = false;
    if (!take_function(&rest, &name, &has_result)) {
        return false;
    }
    bool is_template = name.own.arguments.length > 0;
    bool is_void = text_starts_with(signature, TEXT("void "));
    bool is_function = is_void && (is_template || name.is_qualified);
    if (rest.length > 0) {
        struct text parameters = take_group(&rest);
        bool is_bare = !has_result && !name.is_qualified;
        is_function =
            is_void || is_template || (parameters.length == 0 ? !is_bare : has_types(parameters));
        is_function &= is_trailer(rest) && !(is_bare && signature.length <= LONGEST_BARE_CALL);
    }
    if (!is_function) {
        return false;
    }
    // A class is told from a namespace by its arguments, or by being written in Pascal case.
    struct text owner = name.owner.name;
    if (name.owner.arguments.length > 0 || (owner.length > 1 && owner.bytes[0] >= 'A' &&
                                            owner.bytes[0] <= 'Z' && !text_find_last(owner, '_'))) {
        append_component(out, name.owner);
        buffer_append(out, TEXT("::"));
    }
    append_component(out, name.own);
    return true;
}
