// Runs a program with the environment that makes libweft record, and summarises what it wrote.
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/platform.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/record_files.h"

// As a shell gives them.
enum {
    EXIT_CANNOT_RUN = 126,
    EXIT_NOT_FOUND = 127,
    EXIT_AFTER_SIGNAL = 128,
};

// It lies beside the program in a build folder, and among the libraries once installed.
static bool offer_injection(struct error *error) {
    static const char *const folders[] = {".", WEFT_INJECTION_FOLDER};
    char program[PATH_MAX] = "", library[PATH_MAX];
    int folder_length =
        platform_program_path(program) ? (int)(path_base_name(program) - program) : 0;
    for (size_t index = 0; index < COUNT_OF(folders) && folder_length > 0; index++) {
        struct text path =
            text_printf("%.*s%s/libweft-cuda.so", folder_length, program, folders[index]);
        if (realpath(path.bytes, library)) {
            setenv("CUDA_INJECTION64_PATH", library, true);
            setenv("NVTX_INJECTION64_PATH", library, true);
            return true;
        }
    }
    return error_set(error, "--cuda needs libweft-cuda.so; build weft where the CUDA toolkit, "
                            "version 12 or later, is installed.");
}

static volatile sig_atomic_t child;

// A terminal sends its signals to the program too. weft outlives them all, to give the summary.
static void relay_signal(int number, siginfo_t *information, void *context) {
    (void)context;
    int error_number = errno;
    if (child > 0 && (information->si_code != SI_KERNEL || number == SIGHUP)) {
        kill(child, number);
    }
    errno = error_number;
}

// Returns 0 or why the program could not be started.
static int run_program(char *const *words, int *status) {
    static const int relayed[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP};
    struct sigaction before[COUNT_OF(relayed)];
    struct sigaction relay = {.sa_sigaction = relay_signal, .sa_flags = SA_SIGINFO | SA_RESTART};
    sigset_t held;
    sigset_t mask;
    sigemptyset(&held);
    for (size_t index = 0; index < COUNT_OF(relayed); index++) {
        sigaddset(&held, relayed[index]);
    }
    sigprocmask(SIG_BLOCK, &held, &mask);
    signal(SIGCHLD, SIG_DFL);

    sigset_t defaults;
    sigemptyset(&defaults);
    sigaddset(&defaults, SIGXFSZ); // which weft ignores
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &defaults);
    posix_spawnattr_setsigmask(&attributes, &mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
    pid_t process = 0;
    int failure = posix_spawnp(&process, words[0], NULL, &attributes, words, environ);
    posix_spawnattr_destroy(&attributes);

    child = failure ? 0 : process;
    for (size_t index = 0; index < COUNT_OF(relayed); index++) {
        sigaction(relayed[index], &relay, &before[index]);
    }
    sigprocmask(SIG_SETMASK, &mask, NULL);
    failure = failure || waitpid(process, status, 0) == process ? failure : errno;
    for (size_t index = 0; index < COUNT_OF(relayed); index++) {
        sigaction(relayed[index], &before[index], NULL);
    }
    return failure;
}

static void say_what_was_written(const char *program, int status, const struct file_list *files) {
    if (WIFSIGNALED(status)) {
        console_say(text_printf("%s was ended by signal %d (%s).", program, WTERMSIG(status),
                                strsignal(WTERMSIG(status))));
    }
    for (size_t index = 0; index < files->files.count; index++) {
        console_say(text_printf("wrote %s", files->files.items[index].path));
    }
}

// Standard output is the program's, so the summary goes to standard error.
static void summarise(const struct file_list *files, struct error *error) {
    const struct command *command = commands_list();
    struct request summary = {.usage = &command->usage};
    for (size_t index = 0; index < files->files.count; index++) {
        array_push(summary.traces, files->files.items[index].path);
    }
    if (dup2(STDERR_FILENO, STDOUT_FILENO) >= 0) {
        command->run(&summary, error);
    }
}

static int record(struct request *request, struct record_files *output, struct error *error) {
    const char *program = request->traces.items[0];
    array_push(request->traces, NULL);
    int status = 0;
    int failure = run_program((char *const *)request->traces.items, &status);
    if (failure) {
        error_set(error, "cannot run %s: %s.", program, strerror(failure));
        return failure == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
    }
    struct file_list files = record_files_find_new(output);
    say_what_was_written(program, status, &files);
    if (files.files.count == 0 && access(output->path.bytes, F_OK) == 0) {
        console_say(
            text_printf("%s is from before this run, and is unchanged.", output->path.bytes));
    }
    if (files.files.count > 0) {
        summarise(&files, error);
    } else if (request_has(request, "cuda")) {
        error_set(error,
                  "%s recorded nothing; check that it reaches a GPU, and that the disk has room.",
                  program);
    } else {
        error_set(error,
                  "%s recorded nothing; check that it is linked with libweft, that it reaches a "
                  "zone and that the disk has room, or for a CUDA program add --cuda.",
                  program);
    }
    return WIFSIGNALED(status) ? EXIT_AFTER_SIGNAL + WTERMSIG(status) : WEXITSTATUS(status);
}

static bool check_words(const struct request *request, const char *path, struct error *error) {
    if (request->traces.count == 0) {
        return error_set(error, "record needs a program: weft record -- PROGRAM [ARGUMENT...]");
    }
    return !path_is_same_file(request->traces.items[0], path) ||
           error_set(error, "%s is the program; choose another name with -o.", path);
}

static int run(struct request *request, struct error *error) {
    const char *path =
        request_text(request, "output") ? request_text(request, "output") : "run.weft";
    struct record_files output;
    if (!check_words(request, path, error) ||
        (request_has(request, "cuda") && !offer_injection(error)) ||
        !record_files_prepare(&output, path, error)) {
        return EXIT_UNUSABLE;
    }
    return record(request, &output, error);
}

const struct command record_command = {
    .usage =
        {
            .name = "record",
            .purpose = "run a program and record it",
            .description =
                "Runs a program that is linked with libweft, or with --cuda any CUDA program, "
                "and records it to run.weft. Each further process writes run.PID.weft, and "
                "the run before is kept as *.old. The "
                "summary goes to standard error, and the exit status is the program's.",
            .operands = "-- PROGRAM [ARGUMENT...]",
            .options =
                OPTIONS(FLAG_OPTION("cuda", "also record the CUDA work of an unmodified program"),
                        OUTPUT_OPTION, HELP_OPTION),
        },
    .run = run,
};
