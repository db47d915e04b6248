// Completion for zsh, through its _arguments.
#include "manual.h"

// Within double quotes, and then within _arguments' brackets.
#define SPECIAL "\"$`\\[]"

static const struct offers offers = {.nothing = " ",
                                     .files = "_files",
                                     .folders = "_files -/",
                                     .before_words = "(",
                                     .colon = "\\:",
                                     .after_words = ")"};

// Any option may be given again, so each starts with a star.
static void print_option(const struct option_type *type) {
    const char *joint = type->kind == TAKES_NOTHING    ? ""
                        : type->kind == TAKES_ITS_WORD ? "=-"
                                                       : "=";
    if (type->letter) {
        printf("        '*'{-%c%s,--%s%s}\"[", type->letter, type->kind == TAKES_NOTHING ? "" : "+",
               type->name, joint);
    } else {
        printf("        \"*--%s%s[", type->name, joint);
    }
    manual_print_escaped(type->help, SPECIAL);
    putchar(']');
    if (type->kind != TAKES_NOTHING) {
        printf("%s%s:", type->kind == TAKES_ITS_WORD ? "::" : ":", type->placeholder);
        manual_print_offer(type, offers);
    }
    puts("\" \\");
}

static void print_command(const struct usage *command) {
    printf("_weft_command_%s() {\n    _arguments -S \\\n", command->name);
    for (const struct option_type *type = command->options; type->name; type++) {
        print_option(type);
    }
    printf("        '%s'\n}\n\n",
           manual_runs_program(command) ? "*::program:_normal" : "*:trace:_files");
}

void manual_write_zsh(void) {
    puts("#compdef weft\n");
    for (const struct command *command = commands_list(); command->run; command++) {
        print_command(&command->usage);
    }
    puts("local -a weft_commands=(");
    for (const struct command *command = commands_list(); command->run; command++) {
        printf("    \"%s:", command->usage.name);
        manual_print_escaped(command->usage.purpose, SPECIAL);
        puts("\"");
    }
    printf(")\n"
           "if ((CURRENT > 2 && $+functions[_weft_command_$words[2]])); then\n"
           "    shift words\n"
           "    ((CURRENT--))\n"
           "    _weft_command_$words[1]\n"
           "else\n"
           "    local described=1\n"
           "    ((CURRENT == 2)) && _describe command weft_commands && described=0\n"
           "    _weft_command_%s || return described\n"
           "fi\n",
           commands_list()->usage.name);
}
