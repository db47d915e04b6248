#include "cli/help.h"

#include "cli/console.h"

enum {
    HELP_COLUMN = 22,
    MAX_HELP_WIDTH = 100,
};

const char help_introduction[] =
    "weft says where the time went in a CPU or GPU trace, and how far that can "
    "be trusted. A TRACE is a file, a folder, an archive, or - for standard "
    "input; plain, gzip or zstd. weft reads the traces of PyTorch, JAX, Chrome, Perfetto, "
    "Nsight Systems, rocprof, clang, rustc, ninja, Tracy JSONL, kui and candle-graph, AMD "
    "thread traces, and its own recordings.";

const char help_exit_statuses[] =
    "The exit status is 0 when done, 1 when a check said no, 2 for bad usage or unusable input, "
    "and 3 when a gate could not decide.";

static void write_entry(const struct terminal *terminal, struct text term, struct text meaning) {
    buffer_append(terminal->out, TEXT("  "));
    size_t width = 2 + terminal_write(terminal, STYLE_BOLD, term);
    if (width >= HELP_COLUMN) {
        buffer_append_byte(terminal->out, '\n');
        width = 0;
    }
    buffer_printf(terminal->out, "%*s", (int)(HELP_COLUMN - width), "");
    terminal_wrap(terminal, HELP_COLUMN, meaning);
}

struct text help_term(const struct option_type *type) {
    struct buffer term = {0};
    if (type->letter) {
        buffer_printf(&term, "-%c, ", type->letter);
    }
    buffer_printf(&term, "--%s", type->name);
    if (type->placeholder) {
        buffer_printf(&term, type->kind == TAKES_ITS_WORD ? "[=%s]" : " %s", type->placeholder);
    }
    return buffer_text(&term);
}

struct text help_meaning(const struct option_type *type) {
    struct buffer meaning = {0};
    buffer_append(&meaning, text_of(type->help));
    for (size_t index = 0; type->choices && type->choices[index]; index++) {
        buffer_printf(&meaning, index == 0 ? ": %s (the default)" : ", %s", type->choices[index]);
    }
    if (type->preset != 0) {
        buffer_printf(&meaning, " (%lld by default)", (long long)type->preset);
    }
    return buffer_text(&meaning);
}

const char *help_operands(const struct usage *command) {
    return command->operands ? command->operands : "TRACE...";
}

static void write_overview(const struct terminal *terminal) {
    buffer_append(terminal->out, TEXT("Usage: weft " HELP_USAGE "\n\n"));
    terminal_wrap(terminal, 0, text_of(help_introduction));
    buffer_append(terminal->out, TEXT("\nCommands:\n"));
    for (const struct command *command = commands_list(); command->run; command++) {
        write_entry(terminal, text_of(command->usage.name), text_of(command->usage.purpose));
    }
    buffer_append_byte(terminal->out, '\n');
    terminal_wrap(terminal, 0,
                  TEXT("Without a command, weft prints the summary. `weft COMMAND --help` lists a "
                       "command's options."));
    terminal_wrap(terminal, 0, text_of(help_exit_statuses));
}

static void write_usage(const struct terminal *terminal, const struct usage *command) {
    buffer_printf(terminal->out, "Usage: weft %s [OPTION...] %s\n\n", command->name,
                  help_operands(command));
    terminal_wrap(terminal, 0, text_of(command->description));
    buffer_append(terminal->out, TEXT("\nOptions:\n"));
    for (const struct option_type *type = command->options; type->name; type++) {
        write_entry(terminal, help_term(type), help_meaning(type));
    }
}

void help_print(FILE *file, const struct usage *command) {
    struct buffer help = {0};
    struct terminal terminal = console_terminal(file, &help);
    terminal.width = terminal.width < MAX_HELP_WIDTH ? terminal.width : MAX_HELP_WIDTH;
    if (command) {
        write_usage(&terminal, command);
    } else {
        write_overview(&terminal);
    }
    fputs(help.bytes, file);
}
