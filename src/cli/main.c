#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/console.h"
#include "cli/help.h"
#include "session/session.h"

static void stop_on_signal(int number) {
    static const char message[] = "weft: interrupted, so the output file was not written.\n";
    if (output_abandon()) {
        (void)!write(STDERR_FILENO, message, sizeof message - 1);
    }
    signal(number, SIG_DFL);
    raise(number);
}

// When some of its allocations fail libarchive calls exit(1), which would leave the output
// unfinished, with the status of a failed check. weft itself never exits from inside a scope.
static void catch_exit(void) {
    if (scope_current() && errno == ENOMEM) {
        output_abandon();
        fprintf(stderr, "weft: %s\n", session_explain_stop(STOP_OUT_OF_MEMORY).message);
        _exit(EXIT_UNUSABLE);
    }
}

static void handle_failures(void) {
    atexit(catch_exit);
    static const int stopping[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t index = 0; index < COUNT_OF(stopping); index++) {
        if (signal(stopping[index], stop_on_signal) == SIG_IGN) {
            signal(stopping[index], SIG_IGN); // as nohup asked
        }
    }
    signal(SIGXFSZ, SIG_IGN); // so that the write fails, and says why
}

// A first word that is neither a command nor a file is likelier to be a mistyped command.
static bool check_first_word(const char *word, struct error *error) {
    bool is_plain_word = word[0] != '-' && !strpbrk(word, "./");
    return !is_plain_word || access(word, F_OK) == 0 ||
           error_set(error, "\"%s\" is neither a command nor a file; see `weft --help`.", word);
}

struct invocation {
    const char *const *words; // after the program's name
    struct budget budget;     // of the commands that are not questions
    struct error error;
    int status;
};

static void report_progress(void *context, int64_t read_bytes, int64_t total_bytes) {
    progress_report(context,
                    (struct weft_progress){.read_bytes = read_bytes, .total_bytes = total_bytes});
}

static void obey(void *context) {
    struct invocation *invocation = context;
    const char *first_word = invocation->words[0];
    if (!first_word) {
        help_print(stderr, NULL);
        return;
    }
    const struct command *commands = commands_list(), *command = commands;
    while (command->usage.name && strcmp(command->usage.name, first_word) != 0) {
        command++;
    }
    bool is_named = command->usage.name != NULL;
    command = is_named ? command : commands;
    struct request request = {.usage = &command->usage};
    if ((!is_named && !check_first_word(first_word, &invocation->error)) ||
        !request_parse(&request, invocation->words + is_named, &invocation->error)) {
        return;
    }
    request.jobs = request.reading.scanning.jobs =
        session_choose_jobs(request_number(&request, "jobs", 0));
    invocation->budget.limit_bytes = request_number(&request, "max-memory", 0);
    invocation->status = EXIT_DONE;
    if (request_has(&request, "help")) {
        help_print(stdout, is_named ? request.usage : NULL);
    } else if (request_has(&request, "version")) {
        puts("weft " WEFT_VERSION);
    } else {
        invocation->status = command->run(&request, &invocation->error);
    }
}

int main(int count, char **arguments) {
    handle_failures();
    database_count_memory();
    struct invocation invocation = {.words = (const char *const *)arguments + (count > 0),
                                    .budget.report_progress = report_progress,
                                    .status = EXIT_UNUSABLE};
    struct scope *scope = scope_create(&invocation.budget);
    if (!scope || !scope_run(scope, obey, &invocation)) {
        output_abandon();
        progress_end();
        invocation.status = (int)command_fail(
            session_explain_stop(scope ? invocation.budget.stop : STOP_OUT_OF_MEMORY),
            &invocation.error);
    }
    scope_destroy(scope);
    if (invocation.error.message[0]) {
        console_say(text_of(invocation.error.message));
    }
    return invocation.status;
}
