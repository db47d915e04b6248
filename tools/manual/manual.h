// The man page and the shells' completions, written at build time from the commands and options.
#pragma once

#include "cli/command.h"

void manual_write_page(void);
void manual_write_bash(void);
void manual_write_zsh(void);
void manual_write_fish(void);

// How a shell's script offers each kind of value for an option.
struct offers {
    const char *nothing, *files, *folders;
    const char *before_words, *colon, *after_words; // the words have spaces between them
};

// For an option that takes a value.
void manual_print_offer(const struct option_type *type, struct offers offers);

// Puts a backslash before each of the special characters.
void manual_print_escaped(const char *words, const char *special);

// Whether the operands are a command line of their own.
static inline bool manual_runs_program(const struct usage *command) {
    return command->operands && strstr(command->operands, "PROGRAM");
}
