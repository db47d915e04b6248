#include "questions/request.h"

#include <ctype.h>
#include <strings.h>

#include "base/decimal.h"
#include "base/display.h"

static bool is_choice(struct text value, const char *choice) {
    struct text prefix = {choice, strcspn(choice, ":") + 1};
    return strchr(choice, ':') ? text_starts_with(value, prefix) && value.length > prefix.length
                               : text_is(value, choice);
}

static bool add_choice(const struct option_type *type, struct text value, index_array *chosen,
                       struct error *error) {
    const char *const *choices = type->choices;
    struct buffer list = {0};
    for (uint32_t index = 0; choices[index]; index++) {
        if (is_choice(value, choices[index])) {
            array_push(*chosen, index);
            return true;
        }
        const char *separator = choices[index + 1] ? ", " : " or ";
        buffer_printf(&list, "%s%s", list.length > 0 ? separator : "", choices[index]);
    }
    return error_set(error, "--%s takes %s, not \"%.*s\".", type->name, list.bytes,
                     (int)value.length, value.bytes);
}

static bool parse_choices(const struct given_option *given, index_array *chosen,
                          struct error *error) {
    for (const char *rest = given->text;; rest++) {
        struct text value = {rest, strcspn(rest, given->type->is_list ? "," : "")};
        if (!add_choice(given->type, value, chosen, error)) {
            return false;
        }
        rest += value.length;
        if (!*rest) {
            return true;
        }
    }
}

static bool parse_choice(struct given_option *given, struct error *error) {
    index_array chosen = {0};
    bool is_sound = parse_choices(given, &chosen, error);
    given->number = chosen.count > 0 ? chosen.items[0] : 0;
    array_free(chosen);
    return is_sound;
}

// Syntax: a time in an option.
static bool parse_time(struct text value, int64_t *time_ns) {
    static const struct {
        const char *suffix;
        int scale;
    } units[] = {{"ns", 0}, {"us", 3}, {"µs", 3}, {"ms", 6}, {"s", 9}, {"", 0}};
    size_t unit = 0;
    while (!text_ends_with(value, text_of(units[unit].suffix))) {
        unit++;
    }
    value.length -= strlen(units[unit].suffix);
    return decimal_parse(text_trim(value), units[unit].scale, time_ns) == DECIMAL_OK &&
           (units[unit].suffix[0] ? *time_ns >= 0 : text_is(value, "0"));
}

// Syntax: a size in an option.
static bool parse_size(const char *value, int64_t *bytes) {
    static const char prefixes[] = "KMGT";
    struct text digits = {value, strspn(value, "0123456789.")};
    const char *unit = text_trim(text_from(text_of(value), digits.length)).bytes;
    const char *prefix = unit[0] ? strchr(prefixes, toupper((unsigned char)unit[0])) : NULL;
    return prefix && (!unit[1] || strcasecmp(unit + 1, "B") == 0) &&
           decimal_parse(digits, 3 * (int)(prefix - prefixes + 1), bytes) == DECIMAL_OK &&
           *bytes > 0;
}

static bool parse_value(struct given_option *given, struct error *error) {
    const struct option_type *type = given->type;
    const char *name = type->name, *text = given->text;
    switch (type->kind) {
    case TAKES_CHOICE:
        return parse_choice(given, error);
    case TAKES_WHOLE:
    case TAKES_UNSIGNED:
        return (type->kind == TAKES_WHOLE
                    ? decimal_parse_integer(text_of(text), &given->number) &&
                          given->number >= type->least
                    : decimal_parse_unsigned(text_of(text), (uint64_t *)&given->number)) ||
               error_set(error, "--%s takes a whole number, %d or more, not \"%s\".", name,
                         (int)type->least, text);
    case TAKES_TIME:
        return parse_time(text_of(text), &given->number) ||
               error_set(error,
                         "--%s takes a time with its unit, such as 1.5s or 200ms, not \"%s\".",
                         name, text);
    case TAKES_SIZE:
        return parse_size(text, &given->number) ||
               error_set(error, "--%s takes a size in kB, MB, GB or TB, such as 32MB, not \"%s\".",
                         name, text);
    case TAKES_ITS_WORD:
        return !text[0] || strcmp(text, type->placeholder) == 0 ||
               error_set(error, "--%s stands alone or takes =%s, not \"%s\".", name,
                         type->placeholder, text);
    default:
        return true;
    }
}

// By its name, or by its letter if it is not long. NULL if there is none.
static const struct option_type *find_option(const struct usage *usage, struct text key,
                                             bool is_long) {
    for (const struct option_type *type = usage->options; type->name; type++) {
        if (is_long ? text_is(key, type->name) : key.bytes[0] == type->letter) {
            return type;
        }
    }
    return NULL;
}

const struct option_type *usage_find_option(const struct usage *usage, const char *name) {
    return find_option(usage, text_of(name), true);
}

// Takes "--name", "--name=value" or a run of letters such as "-ij4", and then the next word if a
// value is still needed. Returns the last word that it took, or NULL on failure.
static const char *const *take_option(struct request *request, const char *const *word,
                                      struct error *error) {
    const char *command = request->usage->name, *first = *word;
    bool is_long = first[1] == '-';
    for (const char *rest = first + 1 + is_long; *rest;) {
        struct text key = {rest, is_long ? strcspn(rest, "=") : 1};
        const struct option_type *type = find_option(request->usage, key, is_long);
        rest += key.length;
        if (!type || (is_long && *rest && type->kind == TAKES_NOTHING)) {
            error_set(error, "%s has no option %s; see `weft %s --help`.", command, first, command);
            return NULL;
        }
        struct given_option given = {
            .type = type, .text = "", .traces_before = request->traces.count};
        if (type->kind != TAKES_NOTHING && *rest) {
            given.text = rest + is_long;
            rest = "";
        } else if (type->kind != TAKES_NOTHING && type->kind != TAKES_ITS_WORD) {
            given.text = *++word;
        }
        if (!(given.text ? parse_value(&given, error)
                         : error_set(error, "%s needs a value.", first))) {
            return NULL;
        }
        array_push(request->given, given);
    }
    return word;
}

static bool apply_shared_options(struct request *request, struct error *error) {
    const struct option_type *top = usage_find_option(request->usage, "top");
    request->format = request_choice(request, "format");
    request->limit = !top || request_has(request, "all")
                         ? SIZE_MAX
                         : (size_t)request_number(request, "top", top->preset);
    request->filter = (struct filter){.since_ns = request_number(request, "since", UNKNOWN),
                                      .until_ns = request_number(request, "until", UNKNOWN),
                                      .step = request_number(request, "step", UNKNOWN),
                                      .thread = request_text(request, "thread"),
                                      .match = request_text(request, "match"),
                                      .ignore_case = request_has(request, "ignore-case")};
    request->reading.scanning.jobs = request->jobs;
    request->reading.source_root = request_text(request, "source-root");
    request->shortens_names = request_has(request, "short-names");
    if (request->filter.until_ns != UNKNOWN &&
        request->filter.since_ns >= request->filter.until_ns) {
        return error_set(error, "--since must be earlier than --until.");
    }
    if (request_number(request, "budget", UNKNOWN) == 0) {
        return error_set(error, "--budget must be more than 0.");
    }
    return !request_has(request, "all") || !request_has(request, "top") ||
           error_set(error, "give --top or --all, not both.");
}

bool request_parse(struct request *request, const char *const *words, struct error *error) {
    bool has_only_operands = false;
    for (const char *const *word = words; *word; word++) {
        if (has_only_operands || (*word)[0] != '-' || !(*word)[1]) {
            array_push(request->traces, *word);
        } else if (strcmp(*word, "--") == 0) {
            has_only_operands = true;
        } else if (!(word = take_option(request, word, error))) {
            return false;
        }
    }
    return apply_shared_options(request, error);
}

static const struct given_option *find_given(const struct request *request, const char *name) {
    for (size_t index = request->given.count; index-- > 0;) {
        if (strcmp(request->given.items[index].type->name, name) == 0) {
            return &request->given.items[index];
        }
    }
    return NULL;
}

const char *request_text(const struct request *request, const char *name) {
    const struct given_option *given = find_given(request, name);
    return given ? given->text : NULL;
}

int64_t request_number(const struct request *request, const char *name, int64_t absent) {
    const struct given_option *given = find_given(request, name);
    return given ? given->number : absent;
}

index_array request_all_choices(const struct request *request, const char *name) {
    const struct given_option *given = find_given(request, name);
    index_array chosen = {0};
    if (given) {
        parse_choices(given, &chosen, &(struct error){0});
    }
    return chosen;
}

const char *request_chosen_word(const struct request *request, const char *name) {
    return usage_find_option(request->usage, name)->choices[request_choice(request, name)];
}

word_array request_all_texts(const struct request *request, const char *name) {
    word_array texts = {0};
    for (size_t index = 0; index < request->given.count; index++) {
        if (strcmp(request->given.items[index].type->name, name) == 0) {
            array_push(texts, request->given.items[index].text);
        }
    }
    return texts;
}

const char *request_repeat_traces(const struct request *request) {
    struct buffer words = {0};
    for (size_t index = 0; index < request->traces.count; index++) {
        const char *path = request->traces.items[index];
        buffer_printf(&words, "%s%s", index > 0 ? " " : "", path[0] == '-' && path[1] ? "./" : "");
        display_append_shell_word(&words, text_of(path));
    }
    return buffer_text(&words).bytes;
}
