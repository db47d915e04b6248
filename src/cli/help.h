// What --help prints, and the parts of it that the man page repeats.
#pragma once

#include "cli/command.h"

#define HELP_USAGE "[COMMAND] [OPTION...] TRACE..."

extern const char help_introduction[], help_exit_statuses[];

// Such as "-o, --output FILE".
void help_append_term(struct buffer *term, const struct option_type *type);
void help_append_meaning(struct buffer *meaning, const struct option_type *type);
const char *help_operands(const struct usage *command);

// Without a command, the list of commands.
void help_write(const struct terminal *terminal, const struct usage *command);
