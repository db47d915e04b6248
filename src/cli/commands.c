#include "cli/command.h"
#include "session/session.h"

static const struct option_type *add_program_options(const struct option_type *own) {
    static const struct option_type added[] = {PROGRAM_OPTIONS, {0}};
    ARRAY(struct option_type) all = {0};
    for (; own->name; own++) {
        array_push(all, *own);
    }
    array_append(all, added, COUNT_OF(added));
    return all.items;
}

const struct command *commands_list(void) {
    ARRAY(struct command) commands = {0};
    for (const struct question *const *question = questions; *question; question++) {
        struct command command = {.usage = (*question)->usage, .run = command_ask};
        command.usage.options = add_program_options(command.usage.options);
        array_push(commands, command);
    }
    array_push(commands, view_command);
    array_push(commands, serve_command);
    array_push(commands, convert_command);
    array_push(commands, record_command);
    array_push(commands, (struct command){0});
    return commands.items;
}
