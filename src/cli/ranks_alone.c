// `weft` answers every question in this one process.
#include "cli/command.h"

int command_ask(struct request *request, struct error *error) {
    return command_ask_with(request, NULL, error);
}
