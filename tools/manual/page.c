// The man page, in roff.
#include "cli/help.h"
#include "manual.h"

// What is typed must come out as ASCII, to be copied. `code` is set in bold.
static void print_line(const char *words) {
    bool is_code = false;
    fputs("\\&", stdout); // a leading full stop or quote would start a request
    for (; *words; words++) {
        if (*words == '`') {
            is_code = !is_code;
            fputs(is_code ? "\\fB" : "\\fR", stdout);
        } else if (*words == '\\' || *words == '\'') {
            fputs(*words == '\\' ? "\\e" : "\\(aq", stdout);
        } else {
            printf("%s%c", *words == '-' ? "\\" : "", *words);
        }
    }
    putchar('\n');
}

static bool is_taken_by_all(const struct option_type *type) {
    const struct command *command = commands_list();
    while (command->run && usage_find_option(&command->usage, type->name)) {
        command++;
    }
    return !command->run;
}

static void print_options(const struct usage *command, bool are_taken_by_all) {
    for (const struct option_type *type = command->options; type->name; type++) {
        if (is_taken_by_all(type) == are_taken_by_all) {
            puts(".TP\n.B");
            print_line(help_term(type).bytes);
            print_line(help_meaning(type).bytes);
        }
    }
}

static void print_command(const struct usage *command) {
    printf(".SS weft %s\n.B weft %s\n[OPTION...]\n", command->name, command->name);
    print_line(help_operands(command));
    puts(".PP");
    print_line(command->description);
    print_options(command, false);
}

void manual_write_page(void) {
    puts(".TH WEFT 1 \"\" \"weft " WEFT_VERSION "\" \"User Commands\"\n.nh\n.ad l\n"
         ".SH NAME\nweft \\- a CPU and GPU trace profiler\n"
         ".SH SYNOPSIS\n.B weft\n" HELP_USAGE "\n.SH DESCRIPTION");
    print_line(help_introduction);
    printf(".PP\nWithout a command, weft runs\n.BR %s .\n", commands_list()->usage.name);
    for (const struct command *command = commands_list(); command->run; command++) {
        printf(".TP 10\n.B %s\n", command->usage.name);
        print_line(command->usage.purpose);
    }
    puts(".SH OPTIONS\nEvery command takes these.");
    print_options(&commands_list()->usage, true);
    puts(".SH COMMANDS");
    for (const struct command *command = commands_list(); command->run; command++) {
        print_command(&command->usage);
    }
    puts(".SH EXIT STATUS");
    print_line(help_exit_statuses);
    puts(".SH SEE ALSO\nThe manual, in\n.I share/doc/weft\nunder the prefix that weft is in.");
}
