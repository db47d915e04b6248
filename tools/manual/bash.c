// Completion for bash. The bash-completion package loads it, and supplies its helpers.
#include "manual.h"

static void print_value_case(const struct option_type *type) {
    printf("        --%s", type->name);
    if (type->letter) {
        printf("|-%c", type->letter);
    }
    // An optional value must follow an equals sign.
    printf(") %s", type->kind == TAKES_ITS_WORD ? "$split && " : "");
    manual_print_offer(type, (struct offers){.nothing = "",
                                             .files = "_filedir; ",
                                             .folders = "_filedir -d; ",
                                             .before_words = "_weft_offer '",
                                             .colon = ":",
                                             .after_words = "' && "});
    puts("return ;;");
}

static void print_command(const struct usage *command) {
    printf("_weft_command_%s() {\n", command->name);
    if (manual_runs_program(command)) {
        puts("    _weft_program && return");
    }
    puts("    case $prev in");
    for (const struct option_type *type = command->options; type->name; type++) {
        if (type->kind != TAKES_NOTHING) {
            print_value_case(type);
        }
    }
    printf("    esac\n    _weft_option_or_file '");
    for (const struct option_type *type = command->options; type->name; type++) {
        printf(" --%s", type->name);
    }
    puts("'\n}\n");
}

static const char helpers[] =
    "_weft_offer() {\n"
    "    COMPREPLY+=($(compgen -W \"$1\" -- \"$cur\"))\n"
    "    [[ ${COMPREPLY-} != *: ]] || compopt -o nospace\n"
    "    return 0\n"
    "}\n\n"
    "_weft_option_or_file() {\n"
    "    if [[ $cur == -* ]]; then _weft_offer \"$1\"; else _filedir; fi\n"
    "}\n\n"
    "_weft_program() {\n"
    "    local index\n"
    "    for ((index = 2; index < COMP_CWORD; index++)); do\n"
    "        [[ ${COMP_WORDS[index]} == -- ]] && { _command_offset $((index + 1)); return 0; }\n"
    "    done\n"
    "    return 1\n"
    "}\n";

void manual_write_bash(void) {
    puts(helpers);
    for (const struct command *command = commands_list(); command->run; command++) {
        print_command(&command->usage);
    }
    printf("_weft() {\n"
           "    local cur prev words cword split\n"
           "    _init_completion -s || return\n"
           "    if ((cword > 1)) && declare -F -- \"_weft_command_${words[1]}\" >/dev/null; then\n"
           "        \"_weft_command_${words[1]}\"\n"
           "        return\n"
           "    fi\n"
           "    _weft_command_%s\n"
           "    ((cword > 1)) || _weft_offer '",
           commands_list()->usage.name);
    for (const struct command *command = commands_list(); command->run; command++) {
        printf(" %s", command->usage.name);
    }
    puts("'\n}\n\ncomplete -F _weft weft");
}
