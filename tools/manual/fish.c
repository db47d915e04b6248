// Completion for fish.
#include "manual.h"

static void print_description(const char *description) {
    printf(" -d '");
    manual_print_escaped(description, "'\\");
    puts("'");
}

static void print_option(const struct usage *command, const struct option_type *type) {
    printf("complete -c weft -n '__weft_runs %s' -l %s", command->name, type->name);
    if (type->letter) {
        printf(" -s %c", type->letter);
    }
    if (type->kind != TAKES_NOTHING) {
        const char *before_words = type->kind == TAKES_ITS_WORD ? " -f -a '" : " -x -a '";
        manual_print_offer(type,
                           (struct offers){.nothing = " -x",
                                           .files = " -r",
                                           .folders = " -x -a '(__fish_complete_directories)'",
                                           .before_words = before_words,
                                           .colon = ":",
                                           .after_words = "'"});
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
