// Completion for fish.
#include "cli/manual/manual.h"

static void print_description(const char *description) {
    printf(" -d '");
    manual_print_escaped(description, "'\\");
    puts("'");
}

static void print_value(const struct option_type *type) {
    static const char *const actions[] = {[OFFER_NOTHING] = " -x",
                                          [OFFER_FILES] = " -r",
                                          [OFFER_FOLDERS] =
                                              " -x -a '(__fish_complete_directories)'"};
    enum value_kind kind = manual_value_kind(type);
    if (kind == OFFER_WORDS) {
        printf(" %s -a '", type->kind == TAKES_ITS_WORD ? "-f" : "-x");
        manual_print_words(type, ":");
        putchar('\'');
    } else {
        printf("%s", actions[kind]);
    }
}

static void print_option(const struct usage *command, const struct option_type *type) {
    printf("complete -c weft -n '__weft_runs %s' -l %s", command->name, type->name);
    if (type->letter) {
        printf(" -s %c", type->letter);
    }
    if (type->kind != TAKES_NOTHING) {
        print_value(type);
    }
    print_description(type->help);
}

static void print_command(const struct usage *command) {
    printf("\ncomplete -c weft -n 'test (count (commandline -opc)) = 1' -a %s", command->name);
    print_description(command->purpose);
    for (const struct option_type *type = command->options; type->name; type++) {
        print_option(command, type);
    }
}

void manual_write_fish(void) {
    printf("function __weft_runs\n"
           "    set -l word (commandline -opc)[2]\n"
           "    contains -- \"$word\"");
    for (const struct command *command = commands_list(); command->run; command++) {
        printf(" %s", command->usage.name);
    }
    printf("; or set word %s\n    test $word = $argv[1]\nend\n", commands_list()->usage.name);
    for (const struct command *command = commands_list(); command->run; command++) {
        print_command(&command->usage);
    }
}
