#include "base/secret_text.h"

#include <ctype.h>

#include "base/words.h"

enum {
    LONGEST_KEY = 128,
    LONGEST_ENTRY = 512,
    LONGEST_USER = 19,  // of an address; what is longer is a token in a user's place
    SHORTEST_TOKEN = 8, // in prose, where "token: the" is likelier to be a model's
};

// As Java's writers of JSON spell it.
#define ESCAPED_EQUALS TEXT("\\u003d")

// How a key is joined to its value.
enum joint {
    JOINT_MEMBER, // "key": value
    JOINT_EQUALS, // key=value
    JOINT_COLON,  // key: value
    JOINT_FLAG,   // --key value
};

struct pair {
    struct text key;
    struct text quote; // that ends the key, with any backslashes before it; may be empty
    enum joint joint;
    const char *value;
};

struct search {
    const char *start, *end;
    const char *copied; // what lies before this is in `clean`
    struct buffer *clean;
};

// Outside the text there is white space.
static char byte_at(const struct search *search, const char *at) {
    return at >= search->start && at < search->end ? *at : ' ';
}

static bool is_among(char byte, const char *bytes) {
    return byte != '\0' && strchr(bytes, byte);
}

static bool is_space(char byte) {
    return (unsigned char)byte <= ' ';
}

static bool is_key_byte(char byte) {
    return isalnum((unsigned char)byte) || byte == '_' || byte == '-' || byte == '.';
}

// Those of a text inside JSON may be escaped.
static const char *skip_spaces(const struct search *search, const char *at) {
    for (; at < search->end; at++) {
        if (*at == '\\' && byte_at(search, at + 1) == 'n') {
            at++;
        } else if (!is_space(*at)) {
            break;
        }
    }
    return at;
}

// The quote that starts here with its backslashes, or an empty text.
static struct text quote_at(const struct search *search, const char *at) {
    const char *mark = at;
    while (byte_at(search, mark) == '\\' && mark - at < LONGEST_KEY) {
        mark++;
    }
    return text_between(at, is_among(byte_at(search, mark), "\"'") ? mark + 1 : at);
}

// Each level of escaping doubles the backslashes and adds one, so their number tells a quote that
// closes this string from one inside it.
static const char *find_closing_quote(const struct search *search, const char *at,
                                      struct text quote) {
    for (size_t backslashes = 0; at < search->end; at++) {
        if (*at == text_end(quote)[-1] && backslashes % (2 * quote.length) == quote.length - 1) {
            return at - (quote.length - 1);
        }
        backslashes = *at == '\\' ? backslashes + 1 : 0;
    }
    return at;
}

static const char *skip_string(const struct search *search, struct text quote) {
    const char *closing = find_closing_quote(search, text_end(quote), quote);
    return closing < search->end ? closing + quote.length : closing;
}

static const char *skip_brackets(const struct search *search, const char *at) {
    size_t depth = 0;
    do {
        struct text quote = quote_at(search, at);
        depth += (size_t)(is_among(*at, "{[(") - is_among(*at, "}])"));
        at = quote.length > 0 ? skip_string(search, quote) : at + 1;
    } while (depth > 0 && at < search->end);
    return at;
}

// A word ends at white space, at one of `stops`, or where the string around it does.
static const char *skip_word(const struct search *search, const char *at, const char *stops) {
    const char *start = at;
    while (at < search->end && !is_space(*at) && !is_among(*at, stops)) {
        struct text quote = quote_at(search, at);
        char next = byte_at(search, text_end(quote));
        if (quote.length > 0 && at > start && at[-1] == '=' && !is_among(next, ",]} ")) {
            at = skip_string(search, quote);
        } else if (quote.length > 0 && (is_space(next) || is_among(next, ",:]})\\\""))) {
            break;
        } else {
            at += *at == '\\' && at + 1 < search->end ? 2 : 1;
        }
    }
    while (at > start && is_among(at[-1], ",;)") &&
           !text_ends_with(text_between(start, at), TEXT(WITHHELD))) {
        at--;
    }
    return at;
}

// Such as A=1 B=2.
static const char *skip_assignments(const struct search *search, const char *at) {
    for (const char *next = at;; next = skip_spaces(search, at + (*at != ' '))) {
        const char *equals = next;
        while (is_key_byte(byte_at(search, equals))) {
            equals++;
        }
        if (equals == next || *next == '-' || byte_at(search, equals) != '=') {
            return at;
        }
        at = skip_word(search, next, "");
        if (at == search->end || quote_at(search, at).length > 0) {
            return at;
        }
    }
}

static const char *skip_bare_value(const struct search *search, const struct pair *pair,
                                   struct secret_name name) {
    static const char *const schemes[] = {"Bearer ", "Basic ", "Token ", "bearer ", "token "};
    const char *at = pair->value;
    struct text rest = text_between(at, search->end);
    char before = byte_at(search, pair->key.bytes - 1);
    if (text_starts_with(rest, TEXT(WITHHELD))) {
        return at + strlen(WITHHELD);
    }
    if (is_among(byte_at(search, at), "{[(")) {
        const char *end = skip_brackets(search, at);
        return isalnum((unsigned char)byte_at(search, end)) ? skip_word(search, end, "") : end;
    }
    if (pair->joint == JOINT_MEMBER) {
        return skip_word(search, at, ",}]");
    }
    if (name.is_environment) {
        return skip_assignments(search, at);
    }
    // One argument of a command, or one header, may have spaces in it.
    bool is_alone =
        pair->joint == JOINT_COLON ||
        (pair->joint == JOINT_EQUALS && pair->key.bytes[0] == '-' &&
         !text_starts_with(text_between(skip_word(search, at, ""), search->end), TEXT(" -")));
    if (is_alone && is_among(before, "\"'")) {
        const char *opening = pair->key.bytes - 1;
        while (byte_at(search, opening - 1) == '\\') {
            opening--;
        }
        return find_closing_quote(search, at, text_between(opening, pair->key.bytes));
    }
    for (size_t index = 0; index < sizeof schemes / sizeof *schemes; index++) {
        at += text_starts_with(rest, text_of(schemes[index])) ? strlen(schemes[index]) : 0;
    }
    return skip_word(search, at, is_among(before, "?&") ? "&" : "");
}

static void replace(struct search *search, struct text secret, struct text quote) {
    if (search->copied == search->start) {
        search->clean->length = 0;
    }
    buffer_append(search->clean, text_between(search->copied, secret.bytes));
    buffer_append(search->clean, quote);
    buffer_append(search->clean, TEXT(WITHHELD));
    buffer_append(search->clean, quote);
    search->copied = text_end(secret);
}

static void withhold_value(struct search *search, const struct pair *pair) {
    struct secret_name name = secret_name_of(pair->key);
    // Before a bare colon, a dot is likelier to start a file's extension than a member's name.
    if (name.length == 0 || (pair->joint == JOINT_COLON && name.length < pair->key.length)) {
        return;
    }
    struct text quote = quote_at(search, pair->value);
    bool is_quoted = quote.length > 0;
    if (is_quoted && pair->joint != JOINT_MEMBER &&
        is_among(byte_at(search, text_end(quote)), ",]}")) {
        return; // the value is empty, and the quote ends the string around it
    }
    struct text value = is_quoted ? text_between(text_end(quote),
                                                 find_closing_quote(search, text_end(quote), quote))
                                  : text_between(pair->value, skip_bare_value(search, pair, name));
    bool is_prose = pair->joint == JOINT_COLON && name.is_ambiguous && !name.is_environment;
    bool is_flag = pair->joint == JOINT_FLAG && text_starts_with(value, TEXT("--"));
    if (secret_name_covers(name, value) && !is_flag &&
        !(is_prose && value.length < SHORTEST_TOKEN)) {
        replace(search, value, is_quoted || pair->joint != JOINT_MEMBER ? TEXT("") : pair->quote);
    }
}

static struct text key_before(const struct search *search, const char *end, bool is_quoted) {
    const char *start = end;
    while (start > search->copied && end - start < LONGEST_KEY &&
           (is_key_byte(start[-1]) || (is_quoted && start[-1] == ' '))) {
        start--;
    }
    // The n of an escaped newline is no part of the key.
    start += start < end && byte_at(search, start - 1) == '\\' && is_among(*start, "nt");
    return text_between(start, end);
}

// In {"name": "HF_TOKEN", "value": ...}, the key is the text of another member, on either side.
static struct text key_of_entry(const struct search *search, const struct pair *pair) {
    const char *at = pair->key.bytes;
    while (at > search->start && pair->key.bytes - at < LONGEST_ENTRY && at[-1] != '{') {
        at--;
    }
    enum entry_part before = ENTRY_NONE;
    while (at < search->end && at - pair->value < LONGEST_ENTRY && *at != '}') {
        struct text quote = quote_at(search, at), parent;
        if (quote.length == 0) {
            before = *at == ',' ? ENTRY_NONE : before;
            at = *at == '{' ? skip_brackets(search, at) : at + 1;
            continue;
        }
        struct text word =
            text_between(text_end(quote), find_closing_quote(search, text_end(quote), quote));
        if (before == ENTRY_NAME && secret_name_of(word).length > 0) {
            return word;
        }
        before = secret_entry_part(word, &parent);
        at = skip_string(search, quote);
    }
    return TEXT("");
}

static void try_joint(struct search *search, const char *joint, size_t length) {
    const char *end = joint;
    while (end > search->copied && end[-1] == ' ') {
        end--;
    }
    bool is_spaced = end < joint;
    const char *quote_end = end;
    if (end > search->copied && is_among(end[-1], "\"'")) {
        for (end--; end > search->copied && end[-1] == '\\';) {
            end--;
        }
    }
    struct pair pair = {.key = key_before(search, end, end < quote_end),
                        .quote = text_between(end, quote_end),
                        .joint = end < quote_end ? JOINT_MEMBER
                                 : *joint != ':' ? JOINT_EQUALS
                                                 : JOINT_COLON,
                        .value = joint + length};
    if (pair.joint != JOINT_EQUALS || is_spaced) {
        pair.value = skip_spaces(search, pair.value);
    }
    struct text parent;
    if (pair.joint == JOINT_MEMBER && secret_entry_part(pair.key, &parent) == ENTRY_VALUE &&
        parent.length == 0) {
        pair.key = key_of_entry(search, &pair);
    }
    // These are a build's target, such as //base/secrets:all, and a statement of a program.
    bool is_target = pair.joint == JOINT_COLON && byte_at(search, pair.key.bytes - 1) == '/';
    bool is_code = pair.joint != JOINT_MEMBER && is_spaced &&
                   islower((unsigned char)byte_at(search, pair.value)) &&
                   secret_name_of(pair.key).is_ambiguous;
    if (pair.key.length > 0 && !is_target && !is_code) {
        withhold_value(search, &pair);
    }
}

// A flag's value is the next word, or the next element of a list.
static void try_flag(struct search *search, const char *dash) {
    static const char *const switches[] = {"no", "use", "skip", "with", "ask", "enable", "disable"};
    const char *end = dash;
    while (is_key_byte(byte_at(search, end))) {
        end++;
    }
    struct pair pair = {.key = text_between(dash, end), .joint = JOINT_FLAG};
    const char *after = text_end(quote_at(search, end));
    after += after > end && byte_at(search, after) == ',';
    pair.value = skip_spaces(search, after);
    bool is_switch = pair.value == end;
    for (size_t index = 0; index < sizeof switches / sizeof *switches; index++) {
        is_switch |=
            words_match_at(pair.key, 1 + (byte_at(search, dash + 1) == '-'), switches[index]);
    }
    if (!is_switch && !is_among(byte_at(search, pair.value), "]}=:") &&
        (after == end || after[-1] == ',' || pair.value > after)) {
        withhold_value(search, &pair);
    }
}

// The password of scheme://user:password@host.
static void try_address(struct search *search, const char *authority) {
    const char *colon = NULL, *mark = NULL;
    for (const char *at = authority; at < search->end && !is_space(*at) && !is_among(*at, "/\"'");
         at++) {
        colon = !colon && *at == ':' ? at : colon;
        mark = *at == '@' ? at : mark;
    }
    if (mark && colon && mark > colon + 1) {
        replace(search, text_between(colon + 1, mark), TEXT(""));
    } else if (mark && mark - authority > LONGEST_USER) {
        replace(search, text_between(authority, mark), TEXT(""));
    }
}

// Python prints its environment as environ({...}).
static void try_call(struct search *search, const char *bracket) {
    struct pair pair = {
        .key = key_before(search, bracket, false), .joint = JOINT_EQUALS, .value = bracket + 1};
    if (text_ends_with(pair.key, TEXT("environ"))) {
        withhold_value(search, &pair);
    }
}

// A list of two, such as ["HF_TOKEN", "..."], is a key and its value.
static void try_couple(struct search *search, const char *bracket) {
    struct text opening = quote_at(search, bracket + 1);
    const char *end = text_end(opening);
    while (opening.length > 0 && is_key_byte(byte_at(search, end))) {
        end++;
    }
    struct pair pair = {.key = text_between(text_end(opening), end),
                        .quote = quote_at(search, end),
                        .joint = JOINT_MEMBER};
    if (pair.key.length == 0 || byte_at(search, text_end(pair.quote)) != ',') {
        return;
    }
    pair.value = skip_spaces(search, text_end(pair.quote) + 1);
    struct text quote = quote_at(search, pair.value);
    if (quote.length > 0 && is_among(byte_at(search, skip_string(search, quote)), "])") &&
        !secret_name_of(pair.key).is_environment) {
        withhold_value(search, &pair);
    }
}

static void try_mark(struct search *search, const char *at) {
    char before = byte_at(search, at - 1), after = byte_at(search, at + 1);
    if (*at == '-') {
        if (is_space(before) || is_among(before, "\"'[")) {
            try_flag(search, at);
        }
    } else if (*at == '(' && before == 'n' && after == '{') {
        try_call(search, at);
    } else if (*at == '(' || *at == '[') {
        try_couple(search, at);
    } else if (*at == '\\') {
        if (text_starts_with(text_between(at, search->end), ESCAPED_EQUALS)) {
            try_joint(search, at, ESCAPED_EQUALS.length);
        }
    } else if (text_starts_with(text_between(at, search->end), TEXT("://"))) {
        try_address(search, at + strlen("://"));
    } else if (before != *at && after != *at) {
        try_joint(search, at, 1);
    }
}

bool secret_may_be_in(struct text text) {
    return secret_name_may_be_in(text) ||
           (memchr(text.bytes, '@', text.length) && text_find(text, TEXT("://")));
}

bool secret_text_withhold(struct text text, struct buffer *clean) {
    static const bool is_mark[256] = {
        ['='] = true, [':'] = true, ['-'] = true, ['('] = true, ['['] = true, ['\\'] = true};
    if (!secret_may_be_in(text)) {
        return false;
    }
    struct search search = {
        .start = text.bytes, .end = text_end(text), .copied = text.bytes, .clean = clean};
    for (const char *at = search.start; at < search.end; at++) {
        if (is_mark[(unsigned char)*at] && at >= search.copied) {
            try_mark(&search, at);
        }
    }
    if (search.copied == search.start) {
        return false;
    }
    buffer_append(clean, text_between(search.copied, search.end));
    return true;
}
