#include "io/json/scan_string.h"

#include "base/unicode.h"

// How far the looser rules look for a string's end. It bounds the cost of a hopeless search.
enum {
    LONGEST_REPAIRED_STRING = 16 << 10,
    LONGEST_PLAUSIBLE_KEY = 128,
};

// Passes eight bytes at a time while none is a quote, a backslash, a control byte or beyond ASCII.
// A subtraction sets the top bit of a byte that was smaller.
static const char *skip_simple_words(const char *at, const char *end) {
    const uint64_t each = 0x0101010101010101U;
    for (uint64_t word; end - at > (ptrdiff_t)sizeof word; at += sizeof word) {
        memcpy(&word, at, sizeof word);
        uint64_t quotes = (word ^ each * '"') - each;
        uint64_t backslashes = (word ^ each * '\\') - each;
        if ((quotes | backslashes | (word - each * ' ') | word) & each * 0x80) {
            break;
        }
    }
    return at;
}

// `*is_simple` says that the string is printable ASCII without escapes, as nearly all are.
static const char *find_strict_end(struct json_scanner *scanner, bool *is_simple) {
    *is_simple = true;
    for (const char *at = skip_simple_words(scanner->at + 1, scanner->end); at < scanner->end;
         at++) {
        unsigned char byte = (unsigned char)*at;
        if (byte == '"') {
            return at;
        }
        if (byte == '\\' || byte < 0x20 || byte >= 0x80) {
            *is_simple = false;
            at += byte == '\\' && at + 1 < scanner->end;
        }
    }
    scanner->reached_end = true;
    return NULL;
}

static bool starts_key(struct json_scanner *ahead) {
    if (json_peek(ahead) != '"') {
        return false;
    }
    for (int length = 0; length < LONGEST_PLAUSIBLE_KEY; length++) {
        if (++ahead->at == ahead->end) {
            ahead->reached_end = true;
            return false;
        }
        if (*ahead->at == '"') {
            ahead->at++;
            return json_peek(ahead) == ':';
        }
    }
    return false;
}

static bool is_json_next(struct json_scanner *ahead, char closer) {
    int next = json_peek(ahead);
    if (next != closer && next != ',') {
        return false;
    }
    ahead->at++;
    if (next == ',' && closer == '}') {
        return starts_key(ahead) || json_peek(ahead) == '}';
    }
    int after = json_peek(ahead);
    const char *allowed = next == ',' ? "\"[{-0123456789tfn" : ",]}{";
    return after < 0 || (after != 0 && strchr(allowed, after));
}

// Whether what follows the quote reads as the rest of the container.
static bool json_follows(struct json_scanner *scanner, const char *quote, char closer) {
    struct json_scanner ahead = {.at = quote + 1, .end = scanner->end};
    bool follows = is_json_next(&ahead, closer);
    scanner->reached_end |= ahead.reached_end && !scanner->is_final;
    return follows;
}

// A repaired string stays on its line, so that a cut event cannot swallow the next one.
static const char *find_loose_end(struct json_scanner *scanner, char closer) {
    const char *start = scanner->at + 1;
    int open_brackets = 0;
    unsigned inner_quotes = 0;
    bool is_escaped = false;
    const char *at = start;
    for (; at < scanner->end && at - start < LONGEST_REPAIRED_STRING && *at != '\n'; at++) {
        if (*at == '"') {
            bool is_balanced = inner_quotes == 0 || (inner_quotes % 2 == 0 && open_brackets <= 0);
            bool may_end = is_balanced || scanner->quote_rule == JSON_QUOTES_ANY;
            bool ends = may_end && json_follows(scanner, at, closer);
            if (ends || scanner->reached_end) {
                return scanner->reached_end ? NULL : at;
            }
            inner_quotes += !is_escaped;
        }
        open_brackets += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
        is_escaped = *at == '\\' && !is_escaped;
    }
    scanner->reached_end |= at == scanner->end;
    return NULL;
}

// A producer that wrote one invalid escape was not escaping at all, so then no backslash in the
// string is an escape: app\nets\util.py has no newline in it.
static enum json_spelling examine(struct json_scanner *scanner, struct text content) {
    bool has_escape = false, has_bad_escape = false, has_quote = false, has_control = false;
    bool has_half_pair = false;
    for (struct text rest = content; rest.length;) {
        unsigned char byte = (unsigned char)rest.bytes[0];
        size_t length = 0;
        if (byte == '\\') {
            int32_t codepoint;
            length = json_read_escape(rest, &codepoint);
            has_escape = true;
            has_bad_escape |= length == 0;
            has_half_pair |= codepoint >= 0xD800 && codepoint <= 0xDFFF;
        }
        has_quote |= byte == '"';
        has_control |= byte < 0x20;
        rest = text_from(rest, length ? length : 1);
    }
    bool is_utf8 = unicode_is_valid(content);
    scanner->repairs[JSON_INVALID_UTF8] += !is_utf8 || (has_half_pair && !has_bad_escape);
    scanner->repairs[JSON_INVALID_ESCAPE] += has_bad_escape;
    scanner->repairs[JSON_UNESCAPED_QUOTE] += has_quote;
    scanner->repairs[JSON_CONTROL_CHARACTER] += has_control;
    if (has_escape) {
        return has_bad_escape ? JSON_RAW : JSON_ESCAPED;
    }
    return is_utf8 ? JSON_VERBATIM : JSON_RAW;
}

bool json_scan_string(struct json_scanner *scanner, char closer, struct json_value *value) {
    bool is_simple = false;
    const char *end = scanner->quote_rule == JSON_QUOTES_STRICT || closer == ':'
                          ? find_strict_end(scanner, &is_simple)
                          : find_loose_end(scanner, closer);
    if (!end) {
        return false;
    }
    struct text content = text_between(scanner->at + 1, end);
    *value = (struct json_value){
        content.bytes, (uint32_t)content.length, JSON_STRING,
        .spelling = (uint8_t)(is_simple ? JSON_VERBATIM : examine(scanner, content))};
    scanner->at = end + 1;
    return true;
}
