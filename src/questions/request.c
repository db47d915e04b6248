// From the command line to a request.
#include <ctype.h>
#include <getopt.h>
#include <strings.h>

#include "base/decimal.h"
#include "base/display.h"
#include "base/parallel.h"
#include "base/platform.h"
#include "cli/command.h"
#include "report/report.h"

enum {
    FIRST_LONG_CODE = 256,
    CODE_OF_OPERAND = 1,
    DEFAULT_MAX_JOBS = 16, // past this, the one thread that commits events is the limit
};

// Leading "-" has getopt take the arguments in order, and ":" has it report nothing itself.
static void describe_for_getopt(struct option *long_options, struct buffer *letters) {
    buffer_append(letters, TEXT("-:"));
    for (int id = 0; id < OPTION_COUNT; id++) {
        const struct option_type *type = &option_types[id];
        long_options[id] =
            (struct option){type->name, (int)type->value, NULL, FIRST_LONG_CODE + id};
        if (type->letter) {
            buffer_printf(letters, "%c%s", type->letter, type->value == VALUE_NONE ? "" : ":");
        }
    }
}

// Abbreviations are refused, since a later option could make one ambiguous.
static enum option_id identify(int code, const char *argument) {
    enum option_id id = 0;
    while (id < OPTION_COUNT && code != FIRST_LONG_CODE + (int)id &&
           code != option_types[id].letter) {
        id++;
    }
    bool is_abbreviated = id < OPTION_COUNT && code >= FIRST_LONG_CODE &&
                          strcspn(argument + 2, "=") != strlen(option_types[id].name);
    return is_abbreviated ? OPTION_COUNT : id;
}

static bool take_argument(struct request *request, int code, const char *argument,
                          struct error *error) {
    if (code == CODE_OF_OPERAND) {
        array_push(request->traces, argument);
        return true;
    }
    if (code == ':') {
        return error_set(error, "%s needs a value.", argument);
    }
    enum option_id id = identify(code, argument);
    const char *command = request->command->name;
    if (id == OPTION_COUNT || !(request->command->options & OPTION_BIT(id))) {
        return error_set(error, "%s has no option %s; see `weft %s --help`.", command, argument,
                         command);
    }
    request->values[id] = optarg ? optarg : "";
    if (id == OPTION_COMM) {
        array_push(request->communication, request->values[id]);
    }
    array_push(request->given, (struct given_option){id, request->traces.count});
    return true;
}

static bool take_arguments(struct request *request, int count, char **arguments,
                           struct error *error) {
    struct option long_options[OPTION_COUNT + 1] = {0};
    struct buffer letters = {0};
    describe_for_getopt(long_options, &letters);
    bool is_valid = true;
    for (int at = optind, code; is_valid && (code = getopt_long(count, arguments, letters.bytes,
                                                                long_options, NULL)) != -1;
         at = optind) {
        is_valid = take_argument(request, code, arguments[at], error);
    }
    for (int at = optind; at < count; at++) {
        array_push(request->traces, arguments[at]);
    }
    buffer_free(&letters);
    return is_valid;
}

// A choice such as "arg:KEY" stands for any value with its prefix.
static bool is_choice(const char *value, const char *choice) {
    size_t prefix = strcspn(choice, ":") + 1;
    return strchr(choice, ':') ? strncmp(value, choice, prefix) == 0 && value[prefix]
                               : strcmp(value, choice) == 0;
}

static bool parse_choice(struct request *request, enum option_id id, struct error *error) {
    const char *const *choices = request->command->choices[id];
    if (!choices || !request->values[id]) {
        return true;
    }
    struct buffer list = {0};
    unsigned index = 0;
    for (; choices[index] && !is_choice(request->values[id], choices[index]); index++) {
        buffer_printf(&list, "%s%s",
                      index == 0           ? ""
                      : choices[index + 1] ? ", "
                                           : " or ",
                      choices[index]);
    }
    request->choices[id] = index;
    if (!choices[index]) {
        error_set(error, "--%s takes %s, not \"%s\".", option_types[id].name, list.bytes,
                  request->values[id]);
    }
    buffer_free(&list);
    return choices[index] != NULL;
}

bool request_parse_whole(const struct request *request, enum option_id id, int64_t least,
                         int64_t *result, struct error *error) {
    const char *value = request->values[id];
    return !value || (decimal_parse_integer(text_of(value), result) && *result >= least) ||
           error_set(error, "--%s takes a whole number, %d or more, not \"%s\".",
                     option_types[id].name, (int)least, value);
}

static bool parse_time(const struct request *request, enum option_id id, int64_t *time_ns,
                       struct error *error) {
    static const struct {
        const char *suffix;
        int scale;
    } units[] = {{"ns", 0}, {"us", 3}, {"µs", 3}, {"ms", 6}, {"s", 9}, {"", 0}};
    if (!request->values[id]) {
        return true;
    }
    struct text value = text_of(request->values[id]);
    size_t unit = 0;
    while (!text_ends_with(value, text_of(units[unit].suffix))) {
        unit++;
    }
    value.length -= strlen(units[unit].suffix);
    bool is_time = decimal_parse(text_trim(value), units[unit].scale, time_ns) == DECIMAL_OK &&
                   (units[unit].suffix[0] ? *time_ns >= 0 : text_is(value, "0"));
    return is_time ||
           error_set(error, "--%s takes a time with its unit, such as 1.5s or 200ms, not \"%s\".",
                     option_types[id].name, request->values[id]);
}

static bool parse_bytes(const struct request *request, enum option_id id, int64_t *bytes,
                        struct error *error) {
    static const char prefixes[] = "KMGT";
    const char *value = request->values[id];
    if (!value) {
        return true;
    }
    struct text digits = {value, strspn(value, "0123456789.")};
    const char *unit = text_trim(text_from(text_of(value), digits.length)).bytes;
    const char *prefix = unit[0] ? strchr(prefixes, toupper((unsigned char)unit[0])) : NULL;
    bool is_size = prefix && (!unit[1] || strcasecmp(unit + 1, "B") == 0) &&
                   decimal_parse(digits, 3 * (int)(prefix - prefixes + 1), bytes) == DECIMAL_OK &&
                   *bytes > 0;
    return is_size ||
           error_set(error, "--%s takes a size in kB, MB, GB or TB, such as 32MB, not \"%s\".",
                     option_types[id].name, value);
}

static bool parse_filter(struct request *request, struct error *error) {
    struct filter *filter = &request->filter;
    *filter = NO_FILTER;
    filter->thread = request->values[OPTION_THREAD];
    filter->match = request->values[OPTION_MATCH];
    filter->ignore_case = request->values[OPTION_IGNORE_CASE];
    return parse_time(request, OPTION_SINCE, &filter->since_ns, error) &&
           parse_time(request, OPTION_UNTIL, &filter->until_ns, error) &&
           request_parse_whole(request, OPTION_STEP, 0, &filter->step, error) &&
           (filter->until_ns == UNKNOWN || filter->since_ns < filter->until_ns ||
            error_set(error, "--since must be earlier than --until."));
}

static bool parse_framing(struct request *request, struct error *error) {
    request->framing = (struct frame_options){request->values[OPTION_FRAME_SPAN], UNKNOWN};
    return parse_time(request, OPTION_BUDGET, &request->framing.budget_ns, error) &&
           (request->framing.budget_ns != 0 || error_set(error, "--budget must be more than 0."));
}

static bool parse_sizes(struct request *request, struct error *error) {
    int64_t limit = (int64_t)request->command->default_limit;
    int64_t depth = 0;
    int64_t jobs = smaller(platform_processor_count(), DEFAULT_MAX_JOBS);
    request->max_report_bytes = REPORT_DEFAULT_MAX_BYTES;
    if (!parse_bytes(request, OPTION_MAX_SIZE, &request->max_report_bytes, error) ||
        !parse_bytes(request, OPTION_MAX_MEMORY, &request->max_memory_bytes, error) ||
        !request_parse_whole(request, OPTION_TOP, 0, &limit, error) ||
        !request_parse_whole(request, OPTION_DEPTH, 1, &depth, error) ||
        !request_parse_whole(request, OPTION_JOBS, 1, &jobs, error)) {
        return false;
    }
    request->limit = request->values[OPTION_ALL] ? SIZE_MAX : (size_t)limit;
    request->depth = (size_t)depth;
    request->reading.scanning.jobs = (unsigned)smaller(jobs, PARALLEL_MAX_JOBS);
    return !request->values[OPTION_ALL] || !request->values[OPTION_TOP] ||
           error_set(error, "give --top or --all, not both.");
}

static bool parse_strictness(struct request *request, struct error *error) {
    const char *value = request->values[OPTION_STRICT];
    request->strictness = !value ? STRICT_NEVER : value[0] ? STRICT_ON_NOTES : STRICT_ON_LOSS;
    return request->strictness != STRICT_ON_NOTES || strcmp(value, "notes") == 0 ||
           error_set(error, "--strict stands alone or takes =notes, not \"%s\".", value);
}

static const struct command *find_command(const char *name) {
    const struct command *const *command = commands;
    while (*command && strcmp((*command)->name, name) != 0) {
        command++;
    }
    return *command;
}

bool request_parse(struct request *request, int count, char **arguments, struct error *error) {
    const struct command *named = count > 1 ? find_command(arguments[1]) : NULL;
    *request = (struct request){.command = named ? named : commands[0]};
    optind = named ? 2 : 1;
    if (!take_arguments(request, count, arguments, error)) {
        return false;
    }
    for (enum option_id id = 0; id < OPTION_COUNT; id++) {
        if (!parse_choice(request, id, error)) {
            return false;
        }
    }
    request->reading.source_root = request->values[OPTION_SOURCE_ROOT];
    return parse_filter(request, error) && parse_framing(request, error) &&
           parse_sizes(request, error) && parse_strictness(request, error);
}

const char *request_choice(const struct request *request, enum option_id id) {
    return request->command->choices[id][request->choices[id]];
}

struct gpu_filter request_gpu_filter(const struct request *request) {
    struct gpu_filter filter = NO_GPU_FILTER;
    filter.is_launched_only = request->values[OPTION_LAUNCHED_ONLY];
    filter.communication = request->communication.items;
    filter.communication_count = request->communication.count;
    return filter;
}

bool request_rejects_health(const struct request *request, const struct health *health) {
    return (request->strictness == STRICT_ON_LOSS && health_level(health) != LEVEL_COMPLETE) ||
           (request->strictness == STRICT_ON_NOTES && health_has_issues(health));
}

struct group_key request_group_key(const struct request *request) {
    struct group_key key = {.by = (enum group_by)request->choices[OPTION_GROUP]};
    if (key.by == GROUP_BY_ARGUMENT) {
        key.argument = request->values[OPTION_GROUP] + strlen("arg:");
    }
    return key;
}

void request_repeat_traces(const struct request *request, struct buffer *arguments) {
    for (size_t index = 0; index < request->traces.count; index++) {
        const char *path = request->traces.items[index];
        buffer_printf(arguments, "%s%s", index > 0 ? " " : "",
                      path[0] == '-' && path[1] ? "./" : "");
        display_append_shell_word(arguments, text_of(path));
    }
}

void request_free(struct request *request) {
    array_free(request->traces);
    array_free(request->given);
    array_free(request->communication);
    buffer_free(&request->default_output);
}
