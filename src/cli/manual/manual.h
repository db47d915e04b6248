// The man page and the shells' completions, written at build time from the commands and options.
#pragma once

#include "cli/command.h"

void manual_write_page(void);
void manual_write_bash(void);
void manual_write_zsh(void);
void manual_write_fish(void);

// What a shell can offer as an option's value.
enum value_kind {
    OFFER_NOTHING,
    OFFER_WORDS,
    OFFER_FILES,
    OFFER_FOLDERS,
};

enum value_kind manual_value_kind(const struct option_type *type);

// Prints the words of OFFER_WORDS, with spaces between them. `colon` is how the shell spells one.
void manual_print_words(const struct option_type *type, const char *colon);

// Puts a backslash before each of the special characters.
void manual_print_escaped(const char *words, const char *special);

// Whether the operands are a command line of their own.
static inline bool manual_runs_program(const struct usage *command) {
    return command->operands && strstr(command->operands, "PROGRAM");
}
