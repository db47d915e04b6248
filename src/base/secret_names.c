#include "base/secret_names.h"

#include <ctype.h>
#include <stdint.h>
#include <strings.h>

#include "base/words.h"

enum {
    LONGEST_NAME = 128, // of a key's part; only its end is looked at
    LONGEST_FIGURE = 9, // in digits before any point
};

// Each list is of phrases, as words.h spells them.
static const char *const environments[] = {"env",         "envp",         "environ",
                                           "environment", "env var*",     "environment var*",
                                           "setenv",      "environments", NULL};

static const char *const credentials[] = {
    "password",          "passwords",   "passwd",      "pass phrase",   "secret",
    "secrets",           "credential",  "credentials", "creds",         "api key",
    "api keys",          "access key",  "private key", "account key",   "signing key",
    "license key",       "master key",  "ssh key",     "auth key",      "encryption key",
    "app key",           "session key", "client key",  "openai key",    "anthropic key",
    "wandb key",         "aws key",     "hf key",      "service key",   "authorization",
    "subscription key",  "api token*",  "auth token*", "access token*", "refresh token*",
    "hf token*",         "db pass",     "db pwd",      "bearer",        "jwt",
    "connection string", NULL};

// These count even if joined to the word before, as in PGPASSWORD.
static const char *const joined_endings[] = {"password", "passwd", "secret", "apikey", NULL};

// These count only as the last word, as "token" does.
static const char *const ambiguous_endings[] = {"auth", "oauth", "cookie", "cookies", NULL};

// These may follow an ending, and change nothing.
static const char *const wrappers[] = {"value", "str", "string", "header", NULL};

// In the capitals of an environment variable these mean a credential, and elsewhere seldom.
static const char *const variable_endings[] = {"key", "pass", "pwd", "pat", NULL};

// A name that ends in one of these says something about a secret, and does not hold it.
static const char *const attributes[] = {
    "file",  "path",    "dir",  "name", "type",   "kind",   "mode",     "id",      "ids",
    "index", "count",   "size", "len",  "length", "limit",  "budget",   "time",    "timeout",
    "ms",    "us",      "ns",   "url",  "stdin",  "helper", "provider", "version", "step",
    "steps", "latency", "rate", "map",  "light",  NULL};

// These make an ending mean something else: a model's token, or the key of a table.
static const char *const qualifiers[] = {
    "num",      "max",          "min",  "per",   "first",   "last",    "next",      "new",
    "eos",      "bos",          "eot",  "pad",   "unk",     "sep",     "cls",       "mask",
    "stop",     "start",        "end",  "image", "special", "frame",   "input",     "output",
    "draft",    "cancellation", "sort", "cache", "public",  "primary", "partition", "forward",
    "backward", "render",       "hash", "llvm",  NULL};

static bool has_any(struct text name, const char *const *phrases) {
    while (*phrases && !words_contain(name, *phrases)) {
        phrases++;
    }
    return *phrases != NULL;
}

static struct text without_trailing_marks(struct text name) {
    while (name.length > 0 && !isalpha((unsigned char)name.bytes[name.length - 1])) {
        name.length--;
    }
    return name;
}

// Where the last word starts. The name ends in a letter, or is empty.
static size_t find_last_word(struct text name) {
    size_t offset = name.length - (name.length > 0);
    while (!words_break_at(name, offset)) {
        offset--;
    }
    return offset;
}

static struct text before_last_word(struct text name) {
    return without_trailing_marks((struct text){name.bytes, find_last_word(name)});
}

static bool last_word_is(struct text name, const char *const *words) {
    return has_any(text_from(name, find_last_word(name)), words);
}

static bool ends_in_letters(struct text name, const char *letters) {
    size_t length = strlen(letters);
    return name.length >= length && strncasecmp(text_end(name) - length, letters, length) == 0;
}

static bool is_word(struct text name, const char *letters) {
    return name.length == strlen(letters) && ends_in_letters(name, letters);
}

static bool is_in_capitals(struct text name) {
    for (size_t index = 0; index < name.length; index++) {
        if (islower((unsigned char)name.bytes[index])) {
            return false;
        }
    }
    return true;
}

static bool ends_in_credential(struct text name, struct text part) {
    for (const char *const *ending = joined_endings; *ending; ending++) {
        if (ends_in_letters(part, *ending)) {
            return true;
        }
    }
    // Its last two words may lie on either side of a dot, as in api.key.
    if (has_any(text_from(name, find_last_word(before_last_word(name))), credentials) &&
        (has_any(part, credentials) || ends_in_letters(part, "key"))) {
        return true;
    }
    struct text before = before_last_word(part);
    return is_in_capitals(part) && !last_word_is(before, qualifiers) &&
           (ends_in_letters(part, "token") ||
            (before.length > 0 && last_word_is(part, variable_endings)));
}

static bool may_be_credential(struct text part) {
    if (last_word_is(part, wrappers)) {
        part = before_last_word(part);
    }
    bool has_word = last_word_is(part, ambiguous_endings) || ends_in_letters(part, "token") ||
                    (is_in_capitals(part) && words_contain(part, "token"));
    return has_any(part, credentials) ||
           (has_word && !last_word_is(before_last_word(part), qualifiers));
}

// `part` is what follows the name's last dot.
static struct secret_name judge(struct text name, struct text part) {
    struct secret_name found = {.length = name.length};
    part = without_trailing_marks(part);
    part = text_from(part, part.length > LONGEST_NAME ? part.length - LONGEST_NAME : 0);
    name = text_between(name.bytes, text_end(part));
    name = text_from(name, name.length > LONGEST_NAME ? name.length - LONGEST_NAME : 0);
    if (part.length == 0 || (last_word_is(part, attributes) && !words_contain(part, "key id"))) {
        return (struct secret_name){0};
    }
    if (ends_in_credential(name, part)) {
        return found;
    }
    found.is_ambiguous = true;
    if (may_be_credential(part)) {
        return found;
    }
    found.is_environment = true;
    found.is_ambiguous = !last_word_is(part, environments) && !words_contain(part, "var*");
    return has_any(part, environments) || words_contain(part, "envs") ? found
                                                                      : (struct secret_name){0};
}

// Letters are told apart by their lowest five bits, which ignores their case.
#define LETTER(byte) ((byte)&31)
#define ONLY(byte) (1U << LETTER(byte))

// "Concrete Inputs", which every operator of PyTorch has, would otherwise pass for "credential".
static bool starts_with_stem(struct text text) {
    static const char *const stems[] = {"env", "pass",  "pat",  "pwd",    "secr", "cred",  "cook",
                                        "key", "token", "auth", "bearer", "jwt",  "nnect", NULL};
    for (const char *const *stem = stems; *stem; stem++) {
        if (LETTER(**stem) == LETTER(text.bytes[0]) && text.length >= strlen(*stem) &&
            strncasecmp(text.bytes, *stem, strlen(*stem)) == 0) {
            return true;
        }
    }
    return false;
}

bool secret_name_may_be_in(struct text text) {
    // For the second letter of each stem, these are the letters that may stand before it and after
    // it.
    static const uint32_t around[32][2] = {
        [LETTER('a')] = {ONLY('p'), ONLY('s') | ONLY('t')},
        [LETTER('e')] = {ONLY('s') | ONLY('k') | ONLY('b'), ONLY('c') | ONLY('y') | ONLY('a')},
        [LETTER('n')] = {ONLY('e') | ONLY('n'), ONLY('v') | ONLY('e')},
        [LETTER('o')] = {ONLY('c') | ONLY('t'), ONLY('o') | ONLY('k')},
        [LETTER('r')] = {ONLY('c'), ONLY('e')},
        [LETTER('u')] = {ONLY('a'), ONLY('t')},
        [LETTER('w')] = {ONLY('p') | ONLY('j'), ONLY('d') | ONLY('t')},
    };
    for (size_t index = 1; index + 1 < text.length; index++) {
        const uint32_t *sides = around[LETTER(text.bytes[index])];
        if (sides[0] >> LETTER(text.bytes[index - 1]) & sides[1] >> LETTER(text.bytes[index + 1]) &
                1 &&
            starts_with_stem(text_from(text, index - 1))) {
            return true;
        }
    }
    return false;
}

struct secret_name secret_name_of(struct text key) {
    struct secret_name first = {0};
    if (!secret_name_may_be_in(key)) {
        return first;
    }
    for (size_t start = 0, end = 0; end <= key.length; end++) {
        if (end < key.length && key.bytes[end] != '.') {
            continue;
        }
        struct secret_name name =
            judge((struct text){key.bytes, end}, text_between(key.bytes + start, key.bytes + end));
        if (name.length > 0 && !name.is_ambiguous) {
            return name;
        }
        first = first.length > 0 ? first : name;
        start = end + 1;
    }
    return first;
}

enum entry_part secret_entry_part(struct text key, struct text *parent) {
    const char *dot = text_find_last(key, '.');
    struct text last = text_between(dot ? dot + 1 : key.bytes, text_end(key));
    *parent = text_between(key.bytes, last.bytes);
    if (is_word(last, "value")) {
        return ENTRY_VALUE;
    }
    return is_word(last, "name") || is_word(last, "key") ? ENTRY_NAME : ENTRY_NONE;
}

// A number, or a list of them.
static bool is_figure(struct text value) {
    size_t digits = 0;
    bool is_fraction = false;
    for (const char *byte = value.bytes; byte < text_end(value); byte++) {
        bool is_digit = isdigit((unsigned char)*byte);
        digits = is_digit ? digits + !is_fraction : 0;
        is_fraction = *byte == '.' || (is_fraction && is_digit);
        if (digits > LONGEST_FIGURE || (!is_digit && !strchr(".,-+e[] ", *byte))) {
            return false;
        }
    }
    return true;
}

bool secret_name_covers(struct secret_name name, struct text value) {
    static const char *const blanks[] = {"", "true", "false", "null", "none", "{}", "[]", NULL};
    for (const char *const *blank = blanks; *blank; blank++) {
        if (is_word(value, *blank)) {
            return false;
        }
    }
    return name.length > 0 && !(name.is_ambiguous && is_figure(value));
}
