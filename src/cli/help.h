// What --help prints, and the parts of it that the man page repeats.
#pragma once

#include "cli/command.h"

#define HELP_USAGE "[COMMAND] [OPTION...] TRACE..."

extern const char help_introduction[], help_exit_statuses[];

// Such as "-o, --output FILE".
struct text help_term(const struct option_type *type);
struct text help_meaning(const struct option_type *type);
const char *help_operands(const struct usage *command);

// Without a command, the list of commands.
void help_print(FILE *file, const struct usage *command);
